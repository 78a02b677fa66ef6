"""Album covers: where they may come from, fetching them, and the cache that pictures are drawn from."""
