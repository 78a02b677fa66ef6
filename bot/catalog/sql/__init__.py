"""The SQL of `bot.catalog`. Functions take a connection, so that callers decide what one transaction holds."""
