"""The taste map, and the curves behind its number of clusters."""
