"""The SQL of `bot.servers`."""
