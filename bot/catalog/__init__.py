"""Songs: their names, facts about them, search, and the operator's corrections."""
