"""The web front: health, metrics and the upload page."""
