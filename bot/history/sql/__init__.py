"""The SQL of `bot.history`. Functions take a connection, so that callers decide what one transaction holds."""
