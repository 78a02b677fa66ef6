"""What the benchmarks share."""

import os
import time

import polars as pl


def size(full, tiny):
    """`full`, unless `python -m benchmarks` is only checking that the benchmark runs."""
    return tiny if os.environ.get("BENCHMARK_TINY") else full


def cpu(call, *arguments):
    """The call's result and the CPU seconds that it took, which other work on the machine hardly changes."""
    start = time.process_time()
    result = call(*arguments)
    return result, time.process_time() - start


def number_songs(rows, tables=()):
    """Rows that name an artist and a title, with song ids, and their songs with what the Parquet tables add.

    A table is matched by artist and title, or by artist alone if it has no titles.
    """
    songs = rows.select("artist", "title").unique(maintain_order=True).with_row_index("song")
    rows = rows.join(songs, on=["artist", "title"], maintain_order="left")
    for table in map(pl.read_parquet, tables):
        names = [name for name in ("artist", "title") if name in table.columns]
        key = pl.concat_str(names, separator="|").str.to_lowercase().alias("key")
        facts = table.with_columns(key).drop(names).unique("key", keep="first", maintain_order=True)
        songs = songs.with_columns(key).join(facts, on="key", how="left", maintain_order="left").drop("key")
    return rows, songs
