"""Every module here has a Typer named `commands`, and imports slow modules only inside its functions."""
