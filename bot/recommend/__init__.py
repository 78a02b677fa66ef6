"""Recommendations and discoveries for one member."""
