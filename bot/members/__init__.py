"""Members: consent, preferences, likes and blocks, export and erasure."""
