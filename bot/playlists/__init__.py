"""Playlists: `selecting` chooses the songs, `delivery` writes them to Spotify, `schedules` repeats that."""
