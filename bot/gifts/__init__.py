"""Songs that one member picks for another, and what became of them."""
