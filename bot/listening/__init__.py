"""Discord presence in, plays and skips out."""
