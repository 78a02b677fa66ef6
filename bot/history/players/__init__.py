"""Players that send their listens straight to Auxcord, in ListenBrainz's submission format."""
