"""Running an installation: background jobs, worker processes, health, restores and maintenance."""
