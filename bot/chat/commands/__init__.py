"""Slash commands. The client calls `setup(bot)` in every module here."""
