"""Turns Discord statuses into plays and skips."""
