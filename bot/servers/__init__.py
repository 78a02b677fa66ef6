"""The options that a server's managers set."""
