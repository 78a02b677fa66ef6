"""Imported files. `reading` parses a file with no database, and `storing` writes what it read."""
