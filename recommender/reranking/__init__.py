"""Stage 4: feedback, quotas and diversity rules turn a ranking into the final list."""
