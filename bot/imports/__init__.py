"""Files in, and a member's data out. `reading` needs no database; `storing` writes what it read."""
