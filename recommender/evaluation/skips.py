"""Measures skip risk on the last part of each member's history."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from recommender.data.corpus import Corpus
from recommender.skips.examples import example_plays, queries_at
from recommender.skips.learners import sigmoid
from recommender.skips.model import MAX_MEMBERS, PARTS, SkipModel
from recommender.skips.outlook import WARNING_RISK, records, too_thin
from recommender.skips.rolling import PriorPlays
from recommender.skips.timeline import SkipTimeline

TEST_SHARE = 0.15  # of each history; the 70% before it trains the parts, and the next 15% fits the blend
MAX_TESTS = 5_000  # of each member
MODELS = ("song skip rate", *PARTS, "blend")
COLUMNS = {"when": pl.String, "model": pl.String, "plays": pl.Int64} | dict.fromkeys(
    ("auc", "member_auc", "brier", "rmse", "mae", "warned", "warnings_right"), pl.Float64
)


def evaluate_skips(corpus: Corpus) -> pl.DataFrame:
    """A row of COLUMNS for each model, in a session and ahead of one. A figure that the plays cannot give is null."""
    tested = {member: int(len(history) * TEST_SHARE) for member, history in corpus.histories.items()}
    model = SkipModel(corpus, {m: history[: len(history) - tested[m]] for m, history in corpus.histories.items()})
    members = sorted(tested, key=lambda member: -tested[member])[:MAX_MEMBERS]
    rows = []
    for in_session, when in ((True, "in a session"), (False, "ahead")):
        parts = [part for m in members if (part := _predictions(model, corpus, m, tested[m], in_session)) is not None]
        if parts:
            tests = pl.concat(parts)
            rows += [{"when": when, "model": name} | figures(tests, name) for name in MODELS if name in tests.columns]
    return pl.DataFrame(rows, COLUMNS)


def _predictions(model: SkipModel, corpus: Corpus, member: int, tested: int, in_session: bool) -> pl.DataFrame | None:
    timeline = SkipTimeline(corpus, member, corpus.history(member))
    plays = example_plays(timeline, in_session)
    plays = plays[plays >= len(timeline) - tested][:MAX_TESTS]
    if not len(plays):
        return None
    queries = queries_at(timeline, plays, in_session)
    inputs = model.inputs(timeline, queries, in_session)
    known, skips, _ = PriorPlays.find(timeline.history.songs, timeline.outcomes, queries.songs, queries.cuts).sums()
    older = len(corpus.history(member)) - len(timeline)
    _, song_plays, _, artist_plays, in_all = records(corpus, member, queries.songs, queries.cuts + older)
    columns: dict[str, NDArray[Any]] = {
        "member": np.full(len(plays), member),
        "skipped": timeline.skipped[plays],
        "thin": too_thin(song_plays, artist_plays, in_all),
        "song skip rate": (skips + 3 * timeline.usual[queries.cuts]) / (known + 3),
        "SVD++": sigmoid(inputs.svd),
        "rule of thumb": sigmoid(inputs.rule_of_thumb),
        "blend": model.blended(inputs, in_session),
    }
    if in_session in model.blends:
        columns |= dict(zip(PARTS, sigmoid(model.blends[in_session].parts(inputs)).T, strict=True))
    return pl.DataFrame(columns)


def figures(tests: pl.DataFrame, model: str) -> dict[str, Any]:
    risk, skipped = pl.col(model), pl.col("skipped").cast(pl.Float64)
    skips, keeps = skipped.sum(), (1 - skipped).sum()
    auc = ((risk.rank() * skipped).sum() - skips * (skips + 1) / 2) / (skips * keeps)  # Mann and Whitney's U
    each = tests.group_by("member").agg(auc=auc, plays=pl.len(), mixed=(skips >= 5) & (keeps >= 5)).filter("mixed")
    error, warned = risk - skipped, (risk >= WARNING_RISK) & ~pl.col("thin")
    row = tests.select(
        plays=pl.len(),
        auc=auc,
        member_auc=each.select((pl.col("auc") * pl.col("plays")).sum() / pl.col("plays").sum()).item(),
        brier=(error**2).mean(),
        rmse=(error**2).mean().sqrt(),
        mae=error.abs().mean(),
        warned=warned.mean(),
        warnings_right=skipped.filter(warned).mean(),
    )
    return row.fill_nan(None).row(0, named=True)
