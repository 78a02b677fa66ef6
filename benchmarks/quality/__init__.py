"""How good Auxcord's answers are, beside well-known methods. docs/quality.md has the data's format and the results."""
