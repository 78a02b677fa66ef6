"""A limit on the numerical libraries' own threads. It stands alone so that it can be imported before them."""

import os


def keep_to_one_thread() -> None:
    """Call before numpy is imported. Its libraries' threads spin while they wait, and would starve the event loop."""
    for library in ("OMP", "OPENBLAS"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
