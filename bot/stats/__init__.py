"""Listening statistics: now playing, recent plays, top lists and who knows an artist."""
