"""The house account: the operator's one Spotify sign-in, which writes every member's playlists."""
