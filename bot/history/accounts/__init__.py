"""Linked Last.fm and ListenBrainz accounts."""
