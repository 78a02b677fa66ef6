"""Playlists that Auxcord makes: `sources` chooses the songs, `delivery` takes them to Spotify."""
