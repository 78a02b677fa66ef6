"""Taste clusters and unique songs."""
