"""What is counted as it happens, for Prometheus. Nothing here may name a member or a server."""

from prometheus_client import Counter, Histogram

SECONDS = (0.01, 0.03, 0.1, 0.3, 1, 3)

ACKNOWLEDGEMENTS = Histogram("auxcord_acknowledge_seconds", "Acknowledging a command or press", buckets=SECONDS)
LOOP_DELAY = Histogram("auxcord_loop_delay_seconds", "How late the event loop gets to its work", buckets=SECONDS)
SURPRISES = Counter("auxcord_interaction_errors", "Commands and presses that failed through no fault of the member's")
RECORDED_PLAYS = Counter("auxcord_recorded_plays", "Plays written from presence")
