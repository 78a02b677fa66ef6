"""Offline evaluation: fits on the earlier plays and most playlists, then tests every method on the rest."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from statistics import fmean

import numpy as np
import polars as pl

from recommender.arrays import Bools, distinct, isin
from recommender.data.baskets import all_baskets
from recommender.data.corpus import Corpus
from recommender.evaluation.metrics import PAGE, clicks, ndcg, precision
from recommender.evaluation.skips import evaluate_skips
from recommender.model import Recommender
from recommender.options import Method
from recommender.pipeline import make_picks
from recommender.query import END_OF_TIME
from recommender.ranking.examples import (
    Example,
    discovery_examples,
    next_track_examples,
    playlist_examples,
    split_lists,
    time_quantiles,
)

TEST_SHARE = 0.15
NEXT, DISCOVERIES, CONTINUATION = 10, 20, 500  # lengths of list
COLUMNS = {"task": pl.String, "method": pl.String, "metric": pl.String, "value": pl.Float64, "cases": pl.Int64}

Row = tuple[str, str, str, float, int]
Metrics = Callable[[Bools, int], dict[str, float]]


def evaluate(
    songs: pl.DataFrame,
    plays: pl.DataFrame | None = None,
    playlists: pl.DataFrame | None = None,
    related: pl.DataFrame | None = None,
    time_zones: Mapping[int, str] | None = None,
    *,
    cases: int = 300,
    seed: int = 0,
) -> pl.DataFrame:
    """A row of COLUMNS for each metric, from up to `cases` examples per task. A task with no examples is absent."""
    corpus, rng = Corpus.read(songs, plays, playlists, related, time_zones), np.random.default_rng(seed)
    cut = time_quantiles(corpus, [1 - TEST_SHARE])[0] if corpus.histories else END_OF_TIME
    tested_playlists, other_playlists = split_lists(corpus.playlists, TEST_SHARE, cases, rng)
    past = corpus.before(cut, other_playlists)
    later = {member: history[len(past.history(member)) :] for member, history in corpus.histories.items()}
    sessions, _ = split_lists(all_baskets(later, []), 1, cases, rng)

    model = Recommender(past)
    rows = [
        *_measure(model, "playlists", playlist_examples(past, tested_playlists, rng), CONTINUATION, _playlist_metrics),
        *_measure(model, "sessions", playlist_examples(past, sessions, rng), CONTINUATION, _playlist_metrics),
    ]
    if corpus.histories:
        discoveries = discovery_examples(corpus, past, cut, cases, rng)
        rows += _measure(model, "discovery", discoveries, DISCOVERIES, _discovery_metrics)
        # Last, because these examples make songs from after the cut visible to the audience.
        next_tracks = next_track_examples(corpus, past, END_OF_TIME, cases, rng)
        rows += _measure(model, "next songs", next_tracks, NEXT, _next_track_metrics)
        rows += _skip_rows(corpus)
    return pl.DataFrame(rows, COLUMNS, orient="row")


def _playlist_metrics(hits: Bools, relevant: int) -> dict[str, float]:
    return {
        "r_precision": precision(hits, relevant),
        "ndcg": ndcg(hits, relevant, CONTINUATION),
        "clicks": clicks(hits, CONTINUATION),
    }


def _discovery_metrics(hits: Bools, relevant: int) -> dict[str, float]:
    return {"precision": precision(hits, DISCOVERIES)}


def _next_track_metrics(hits: Bools, relevant: int) -> dict[str, float]:
    return {"ndcg": ndcg(hits, relevant, NEXT), "hit_rate": float(hits.any())}


def _measure(model: Recommender, task: str, examples: Iterator[Example], n: int, metrics: Metrics) -> Iterator[Row]:
    """Coverage is the share of the catalog on any first page; variety is a first page's artists per song."""
    catalog = model.corpus.catalog
    figures: dict[Method, list[dict[str, float]]] = defaultdict(list)
    shown: dict[Method, set[int]] = defaultdict(set)
    for example, relevant in examples:
        for method in Method:
            if method is Method.LEAST_SKIPPED and example.member is None:
                continue
            query = replace(example, options=replace(example.options, method=method))
            rows = catalog.rows(pick.song for pick in make_picks(query, model.rank(query, n), n))
            variety = len(distinct(catalog.artist[rows[:PAGE]])) / max(len(rows[:PAGE]), 1)
            figures[method].append(metrics(isin(rows, relevant), len(relevant)) | {"variety": variety})
            shown[method].update(rows[:PAGE].tolist())
    for method, lists in figures.items():
        means = {name: fmean(own[name] for own in lists) for name in lists[0]}
        for name, value in (means | {"coverage": len(shown[method]) / len(catalog)}).items():
            yield task, method.value, name, value, len(lists)


def _skip_rows(corpus: Corpus) -> Iterator[Row]:
    for row in evaluate_skips(corpus).iter_rows(named=True):
        when, model, plays = row.pop("when"), row.pop("model"), row.pop("plays")
        yield from ((f"skips {when}", model, name, value, plays) for name, value in row.items() if value is not None)
