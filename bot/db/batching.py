"""Long writes as short transactions, so that live recording gets its turn."""

import time
from collections.abc import Iterator

import polars as pl

TURN_S = 0.5
FIRST_SIZE = 8_000
SIZES = (2_000, 100_000)  # below that, a batch's fixed cost takes most of its time, and shrinking it only adds more


class Batcher:
    """Sizes each batch by how long the last one took, so that slow disks and large tables mean smaller ones."""

    def __init__(self) -> None:
        self.size = FIRST_SIZE
        self._began = time.monotonic()

    def resize(self) -> None:
        """Call between two transactions."""
        took = max(time.monotonic() - self._began, 1e-3)
        self.size = min(max(int(self.size * min(TURN_S / took, 4)), SIZES[0]), SIZES[1])
        self._began = time.monotonic()

    def batches(self, rows: pl.DataFrame) -> Iterator[pl.DataFrame]:
        done = 0
        while done < rows.height:
            if done:
                self.resize()
            batch = rows.slice(done, self.size)
            yield batch
            done += batch.height
