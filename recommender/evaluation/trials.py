"""Fits on the earlier plays and most playlists, then asks every method about the rest."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from statistics import fmean

import numpy as np
import polars as pl

from recommender.answer import answer
from recommender.arrays import Bools, distinct, within
from recommender.baskets import all_baskets
from recommender.corpus import Corpus
from recommender.evaluation.metrics import PAGE, clicks, ndcg, precision
from recommender.model import Recommender
from recommender.options import Method
from recommender.query import END_OF_TIME
from recommender.questions import Question, discovery_questions, held_out, list_questions, moment_questions, times_at
from recommender.ranker.model import Ranker
from recommender.skips.evaluation import evaluate_skips

TESTED = 0.15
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
    """A row of COLUMNS for each figure, from up to `cases` questions a task. A task without any is absent."""
    corpus, rng = Corpus.read(songs, plays, playlists, related, time_zones), np.random.default_rng(seed)
    cut = times_at(corpus, [1 - TESTED])[0] if corpus.histories else END_OF_TIME
    tested_playlists, other_playlists = held_out(corpus.playlists, TESTED, cases, rng)
    past = corpus.before(cut, other_playlists)
    later = {member: history[len(past.history(member)) :] for member, history in corpus.histories.items()}
    sessions, _ = held_out(all_baskets(later, []), 1, cases, rng)

    model = Recommender(past)
    rankers = model.rankers
    rows = [
        *_trial(
            model, "playlists", list_questions(past, tested_playlists, rng), rankers.playlist, CONTINUATION, _of_list
        ),
        *_trial(model, "sessions", list_questions(past, sessions, rng), rankers.playlist, CONTINUATION, _of_list),
    ]
    if corpus.histories:
        discoveries = discovery_questions(corpus, past, cut, cases, rng)
        rows += _trial(model, "discovery", discoveries, rankers.discovery, DISCOVERIES, _of_discoveries)
        # Last, because these questions show the audience songs from after the cut.
        moments = moment_questions(corpus, past, END_OF_TIME, cases, rng)
        rows += _trial(model, "next songs", moments, rankers.moment, NEXT, _of_next_songs)
        rows += _skip_rows(corpus)
    return pl.DataFrame(rows, COLUMNS, orient="row")


def _of_list(hits: Bools, relevant: int) -> dict[str, float]:
    return {
        "r_precision": precision(hits, relevant),
        "ndcg": ndcg(hits, relevant, CONTINUATION),
        "clicks": clicks(hits, CONTINUATION),
    }


def _of_discoveries(hits: Bools, relevant: int) -> dict[str, float]:
    return {"precision": precision(hits, DISCOVERIES)}


def _of_next_songs(hits: Bools, relevant: int) -> dict[str, float]:
    return {"ndcg": ndcg(hits, relevant, NEXT), "hit_rate": float(hits.any())}


def _trial(
    model: Recommender, task: str, questions: Iterator[Question], ranker: Ranker, n: int, metrics: Metrics
) -> Iterator[Row]:
    """Coverage is the share of the catalog on any first page; variety is a first page's artists per song."""
    catalog = model.corpus.catalog
    figures: dict[Method, list[dict[str, float]]] = defaultdict(list)
    shown: dict[Method, set[int]] = defaultdict(set)
    for query, answers in questions:
        for method in Method:
            if method is Method.LEAST_SKIPPED and query.member is None:
                continue
            query.options = replace(query.options, method=method)
            rows = catalog.rows(pick.song for pick in answer(query, model.rank(query, ranker, n), n))
            variety = len(distinct(catalog.artist[rows[:PAGE]])) / max(len(rows[:PAGE]), 1)
            figures[method].append(metrics(within(rows, answers), len(answers)) | {"variety": variety})
            shown[method].update(rows[:PAGE].tolist())
    for method, lists in figures.items():
        means = {name: fmean(own[name] for own in lists) for name in lists[0]}
        for name, value in (means | {"coverage": len(shown[method]) / len(catalog)}).items():
            yield task, method.value, name, value, len(lists)


def _skip_rows(corpus: Corpus) -> Iterator[Row]:
    for row in evaluate_skips(corpus).iter_rows(named=True):
        when, model, plays = row.pop("when"), row.pop("model"), row.pop("plays")
        yield from ((f"skips {when}", model, name, value, plays) for name, value in row.items() if value is not None)
