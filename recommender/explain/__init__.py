"""Stage 5: each pick gets a reason, chosen by the ranker's attributions and counted from the data."""
