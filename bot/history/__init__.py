"""Listening history, and the ways in which plays arrive: presence, files and linked accounts."""
