"""The SQL of `bot.playlists`. Functions take a connection, so that callers decide what one transaction holds."""
