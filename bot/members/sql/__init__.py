"""The SQL of `bot.members`. Functions take a connection, so that callers decide what one transaction holds."""
