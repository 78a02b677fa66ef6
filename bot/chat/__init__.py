"""The Discord front, and the only package that imports discord."""
