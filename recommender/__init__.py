"""Auxcord's mathematics: frames in, picks out."""
