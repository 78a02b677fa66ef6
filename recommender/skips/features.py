"""Skip features, from what is known before a play. Training and serving both call these functions."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Floats, Ints
from recommender.data.history import DAY
from recommender.skips.community import CommunityResiduals
from recommender.skips.rolling import PriorPlays, prefix_sums, window_sums
from recommender.skips.timeline import ABSENCES, TYPICAL_RATE, SkipQueries, SkipTimeline, lagged, part_of_week, weekday

Columns = Iterator[tuple[str, NDArray[Any]]]
FINISHED = 0.95  # of a song's length


def features(
    timeline: SkipTimeline, queries: SkipQueries, community: CommunityResiduals, in_session: bool
) -> dict[str, NDArray[Any]]:
    """Named columns with a value for each query. `in_session` adds features of the current session."""
    songs, artists = timeline.history.songs, timeline.corpus.catalog.artist[queries.songs]
    quantities = np.vstack(
        [
            timeline.outcomes,
            timeline.log_played,
            timeline.known & timeline.after_skip,
            timeline.skipped & timeline.after_skip,
        ]
    )
    of_song = PriorPlays.find(songs, quantities, queries.songs, queries.cuts)
    of_artist = PriorPlays.find(timeline.artists, quantities, np.where(artists > 0, artists, -1), queries.cuts)
    columns = chain(
        _member(timeline, queries),
        _clock(timeline, queries),
        _song(timeline, queries, of_song),
        ((f"song {what}", column) for what, column in _record(timeline, queries, of_song)),
        ((f"artist {what}", column) for what, column in _record(timeline, queries, of_artist)),
        community.features(timeline.member, queries, artists).items(),
        chain(_session(timeline, queries), _transition(timeline, queries, of_song))
        if in_session
        else _ahead(timeline, queries, of_song),
    )
    named = {name: column.astype(np.float16) for name, column in columns}
    named["rule of thumb"] = _rule_of_thumb(timeline, queries, of_song, of_artist, named["others on song"], in_session)
    return named


def _rule_of_thumb(
    timeline: SkipTimeline,
    queries: SkipQueries,
    of_song: PriorPlays,
    of_artist: PriorPlays,
    others: Floats,
    in_session: bool,
) -> Floats:
    """A logit that needs no training: the song's recent skip rate, shrunk towards the artist's and the member's."""
    usual = timeline.usual[queries.cuts]
    rate = usual + 2 * usual * (1 - usual) * others.clip(-0.4, 0.4)
    for prior, plays, weight in ((of_artist, 30, 10), (of_song, 10, 4)):
        known, skips = prior.sums(plays)[:2]
        rate = (skips + weight * rate) / (known + weight)
    return logit(rate) + logit(timeline.expected[queries.cuts]) - logit(usual) if in_session else logit(rate)


def logit(chance: Floats) -> Floats:
    chance = chance.clip(0.02, 0.98)
    return np.log(chance / (1 - chance))


def _log_minutes(seconds: Ints) -> Floats:
    return np.log1p(seconds / 60)


def _context_rates(
    timeline: SkipTimeline, queries: SkipQueries, name: str, play_keys: Ints, keys: Ints, plays: int
) -> Columns:
    """The skip rate and mean residual of the member's last `plays` plays whose key equals the query's."""
    known, skips, residual = PriorPlays.find(play_keys, timeline.outcomes, keys, queries.cuts, plays).sums()
    yield f"rate by {name}", (skips + 3 * timeline.usual[queries.cuts]) / (known + 3)
    yield f"residual by {name}", residual / (known + 5)


def _member(timeline: SkipTimeline, queries: SkipQueries) -> Columns:
    cuts = queries.cuts
    yield "usual rate", timeline.usual[cuts]
    yield "rate of 100", timeline.lately[cuts]
    yield "rate of 20", timeline.rate(cuts, 20, timeline.lately[cuts], 1)
    yield "known plays", np.log1p(timeline.known_sums[cuts].clip(max=1000))
    early = np.arange(len(timeline)) - timeline.session_start < 15
    yield from _context_rates(timeline, queries, "early in session", early.view(np.int8), np.ones_like(cuts), 200)


def _clock(timeline: SkipTimeline, queries: SkipQueries) -> Columns:
    local = timeline.local(queries.at)
    for name, period in (("hour", DAY), ("season", 365.25 * DAY)):
        yield f"{name} sine", np.sin(2 * np.pi * local / period)
        yield f"{name} cosine", np.cos(2 * np.pi * local / period)
    yield "weekday", weekday(local)
    yield from _context_rates(timeline, queries, "part of week", timeline.week_parts, part_of_week(local), 300)


def _record(timeline: SkipTimeline, queries: SkipQueries, prior: PriorPlays) -> Columns:
    """The member's history with a song, or with its artist."""
    usual = timeline.usual[queries.cuts]
    known, skips, residual, log_played, after_skip, skips_after_skip = prior.sums()
    yield "plays", np.log1p(prior.count)
    yield "rate", (skips + 2 * usual) / (known + 2)
    yield "residual", residual / (known + 3)
    yield "time played", (log_played + 4) / (prior.count + 1)
    yield "rate after a skip", (skips_after_skip + 0.65) / (after_skip + 1)
    yield "rate after a kept song", (skips - skips_after_skip + 0.2) / (known - after_skip + 1)
    for plays in (3, 10):
        known, skips, residual = prior.sums(plays)[:3]
        yield f"rate of {plays}", (skips + usual) / (known + 1)
    yield "residual of 10", residual / (known + 1)
    latest = prior.latest()
    yield "plays ago", np.where(latest >= 0, np.log1p(queries.cuts - latest), 12)
    yield "last time played", np.append(timeline.log_played, np.float32(-1))[latest]
    for back in (1, 5):
        yield f"since hearing {back}", _log_minutes(timeline.since(prior.latest(back), queries.at))


def _song(timeline: SkipTimeline, queries: SkipQueries, prior: PriorPlays) -> Columns:
    catalog, songs, latest = timeline.corpus.catalog, timeline.history.songs, prior.latest()
    yield "since first heard", _log_minutes(timeline.since(prior.earliest(), queries.at))
    kept = PriorPlays.find(np.where(timeline.skipped, -1, songs), timeline.outcomes[:0], queries.songs, queries.cuts)
    yield "since last kept", _log_minutes(timeline.since(kept.latest(), queries.at))
    yield "longest play", np.log1p(np.append(timeline.longest_ms, 0)[latest] / 1000)
    yield "length", np.fmin(np.fmax(catalog.duration_ms[queries.songs] / 60_000, 0), 10)
    absence = ABSENCES.searchsorted(timeline.since(latest, queries.at))
    yield from _context_rates(timeline, queries, "absence", timeline.absences, absence, 100)
    yield from _context_rates(
        timeline, queries, "genre", catalog.genres[:, 0].take(songs), catalog.genres[queries.songs, 0], 50
    )


def _ahead(timeline: SkipTimeline, queries: SkipQueries, prior: PriorPlays) -> Columns:
    """Long-term features, for when there is no current session."""
    yield "since last play", _log_minutes(timeline.since(queries.cuts - 1, queries.at))
    edges = np.append(np.flatnonzero(timeline.opens), len(timeline))
    rates = (np.diff(timeline.skip_sums[edges]) + TYPICAL_RATE) / (np.diff(timeline.known_sums[edges]) + 1)
    done = edges[1:].searchsorted(queries.cuts, "right")
    for sessions in (1, 4, 20):
        for name, values in (("rate", rates), ("length", np.log(np.diff(edges)))):
            yield (
                f"{name} of {sessions} sessions",
                window_sums(prefix_sums(values), done, sessions) / done.clip(1, sessions),
            )

    outcome, previous = np.append(timeline.history.skipped, np.int8(-1)), np.append(timeline.previous_hearing, -1)
    last_two = 3 * outcome[previous] + outcome[previous[previous]]
    asked = 3 * outcome[prior.latest()] + outcome[prior.latest(2)]
    yield from _context_rates(timeline, queries, "last two outcomes", last_two[:-1], asked, 100)
    hearings, first = timeline.hearings
    yield from _context_rates(timeline, queries, "familiarity", np.frexp(hearings)[1], np.frexp(prior.count)[1], 100)
    # A member tends to tire at the same time of songs first heard in one session, such as an album.
    met = np.append(timeline.session_start, -1)
    yield from _context_rates(
        timeline, queries, "cohort", np.where(hearings, met[first], -2), met[prior.earliest()], 30
    )


def _session(timeline: SkipTimeline, queries: SkipQueries) -> Columns:
    cuts, history = queries.cuts, timeline.history
    for plays in (1, 2, 5, 10):
        yield f"rate of {plays}", timeline.rate(cuts, plays, timeline.lately[cuts], 0.1 * plays)
    for back in (1, 2, 3):
        yield f"time played {back} back", timeline.log_played.take(cuts - back, mode="clip")
        yield f"share played {back} back", timeline.share_played.take(cuts - back, mode="clip")
    finished = timeline.share_played > FINISHED
    finished_sums = prefix_sums(finished)
    for plays in (5, 20):
        yield f"finished of {plays}", window_sums(finished_sums, cuts, plays)

    start = timeline.session_start[cuts - 1]
    skips, known = (sums[cuts] - sums[start] for sums in (timeline.skip_sums, timeline.known_sums))
    yield "session rate", (skips + timeline.usual[cuts]) / (known + 1)
    yield "session plays", np.log1p(cuts - start)
    yield "session time", _log_minutes(history.ended[cuts - 1] - history.ended[start])
    changes = np.flatnonzero(np.r_[True, timeline.skipped[1:] != timeline.skipped[:-1]])
    yield "run length", np.log1p(cuts - changes[changes.searchsorted(cuts) - 1])
    gap = history.ended[cuts - 1] - history.ended.take(cuts - 2, mode="clip")
    yield "pause", _log_minutes(np.maximum(gap - timeline.played_ms[cuts - 1] // 1000 - 60, 0))

    # How the last play ended, in five grades, and whether the two before it were skipped.
    grade = sum(timeline.played_ms > edge for edge in (3_000, 10_000, 60_000)) + (finished & ~timeline.skipped)
    state = 4 * lagged(np.asarray(grade)) + 2 * lagged(timeline.skipped, 2) + lagged(timeline.skipped, 3)
    yield from _context_rates(
        timeline, queries, "last three", np.where(timeline.opens, -1, state[:-1]), state[cuts], 100
    )


def _transition(timeline: SkipTimeline, queries: SkipQueries, of_song: PriorPlays) -> Columns:
    """How the song relates to the one just played."""
    cuts, songs, catalog = queries.cuts, timeline.history.songs, timeline.corpus.catalog
    before, last, after_skip = lagged(songs, fill=-1)[:-1].astype(np.int64), songs[cuts - 1], timeline.skipped[cuts - 1]
    yield from _context_rates(timeline, queries, "last song", before, last, 10)
    pairs = PriorPlays.find(
        before * len(catalog) + songs, timeline.outcomes, last * np.int64(len(catalog)) + queries.songs, cuts
    )
    known, _, residual = pairs.sums()
    yield "times in this order", np.log1p(pairs.count)
    yield "residual in this order", residual / (known + 1)
    ours, theirs = of_song.latest(), timeline.previous_hearing[cuts - 1]
    yield "places apart last time", np.where((ours >= 0) & (theirs >= 0), np.arcsinh(ours - theirs), 12)

    stayed, stays = (
        timeline.artists == lagged(timeline.artists)[:-1],
        catalog.artist[queries.songs] == timeline.artists[cuts - 1],
    )
    yield "same artist", stays
    yield from _context_rates(
        timeline, queries, "same artist", 2 * stayed + timeline.after_skip, 2 * stays + after_skip, 50
    )
    absence = ABSENCES.searchsorted(timeline.since(ours, queries.at))
    yield from _context_rates(
        timeline, queries, "absence and skip", 2 * timeline.absences + timeline.after_skip, 2 * absence + after_skip, 50
    )
