"""The SQL of `bot.ops`. Functions take a connection, so that callers decide what one transaction holds."""
