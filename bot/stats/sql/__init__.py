"""The SQL of `bot.stats`. Functions take a connection, so that callers decide what one transaction holds."""
