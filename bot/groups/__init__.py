"""Group mixes, votes on them, and how alike members' tastes are."""
