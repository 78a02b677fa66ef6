"""The Auxcord service: everything around the mathematics in `recommender`."""
