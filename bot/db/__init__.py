"""The database itself: connections, tables, schema versions and backups."""
