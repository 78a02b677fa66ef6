"""What is known before a play. Training and serving both call these functions."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Floats, Ints
from recommender.history import DAY
from recommender.skips.crowd import Crowd
from recommender.skips.ledger import Earlier, running, trailing
from recommender.skips.timeline import ABSENCES, TYPICAL_RATE, Moments, Timeline, lagged, part_of_week, weekday

Columns = Iterator[tuple[str, NDArray[Any]]]
FINISHED = 0.95  # of a song's length


def features(line: Timeline, moments: Moments, crowd: Crowd, live: bool) -> dict[str, NDArray[Any]]:
    """Named columns with a value for each moment. `live` adds the session under way."""
    songs, artists = line.history.songs, line.corpus.catalog.artist[moments.songs]
    quantities = np.vstack(
        [line.outcomes, line.log_played, line.known & line.after_skip, line.skipped & line.after_skip]
    )
    of_song = Earlier.find(songs, quantities, moments.songs, moments.cuts)
    of_artist = Earlier.find(line.artists, quantities, np.where(artists > 0, artists, -1), moments.cuts)
    columns = dict(_member(line, moments)) | dict(_clock(line, moments)) | dict(_song(line, moments, of_song))
    for name, earlier in (("song", of_song), ("artist", of_artist)):
        columns |= {f"{name} {what}": column for what, column in _record(line, moments, earlier)}
    columns |= crowd.opinions(line.member, moments, artists)
    if live:
        columns |= dict(_session(line, moments)) | dict(_transition(line, moments, of_song))
    else:
        columns |= dict(_ahead(line, moments, of_song))
    columns["rule of thumb"] = _rule_of_thumb(line, moments, of_song, of_artist, columns["others on song"], live)
    return columns


def _rule_of_thumb(
    line: Timeline, moments: Moments, of_song: Earlier, of_artist: Earlier, others: Floats, live: bool
) -> Floats:
    """A risk that needs no training: the song's recent skip rate, drawn towards the artist's, then the member's."""
    usual = line.usual[moments.cuts]
    rate = usual + 2 * usual * (1 - usual) * others.clip(-0.4, 0.4)
    for earlier, plays, weight in ((of_artist, 30, 10), (of_song, 10, 4)):
        known, skips = earlier.sums(plays)[:2]
        rate = (skips + weight * rate) / (known + weight)
    return logit(rate) + logit(line.expected[moments.cuts]) - logit(usual) if live else logit(rate)


def logit(chance: Floats) -> Floats:
    chance = chance.clip(0.02, 0.98)
    return np.log(chance / (1 - chance))


def _log_minutes(seconds: Ints) -> Floats:
    return np.log1p(seconds / 60)


def _alike(line: Timeline, moments: Moments, name: str, play_keys: Ints, keys: Ints, plays: int) -> Columns:
    """How the member's last few plays in the same circumstances went."""
    known, skips, surprise = Earlier.find(play_keys, line.outcomes, keys, moments.cuts, plays).sums()
    yield f"rate by {name}", (skips + 3 * line.usual[moments.cuts]) / (known + 3)
    yield f"surprise by {name}", surprise / (known + 5)


def _member(line: Timeline, moments: Moments) -> Columns:
    cuts = moments.cuts
    yield "usual rate", line.usual[cuts]
    yield "rate of 100", line.lately[cuts]
    yield "rate of 20", line.rate(cuts, 20, line.lately[cuts], 1)
    yield "known plays", np.log1p(line.known_sums[cuts].clip(max=1000))
    early = np.arange(len(line)) - line.session_start < 15
    yield from _alike(line, moments, "early in session", early.view(np.int8), np.ones_like(cuts), 200)


def _clock(line: Timeline, moments: Moments) -> Columns:
    local = line.local(moments.at)
    for name, period in (("hour", DAY), ("season", 365.25 * DAY)):
        yield f"{name} sine", np.sin(2 * np.pi * local / period)
        yield f"{name} cosine", np.cos(2 * np.pi * local / period)
    yield "weekday", weekday(local)
    yield from _alike(line, moments, "part of week", line.week_parts, part_of_week(local), 300)


def _record(line: Timeline, moments: Moments, earlier: Earlier) -> Columns:
    """The member's record with a song or with its artist."""
    usual = line.usual[moments.cuts]
    known, skips, surprise, log_played, after_skip, skips_after_skip = earlier.sums()
    yield "plays", np.log1p(earlier.count)
    yield "rate", (skips + 2 * usual) / (known + 2)
    yield "surprise", surprise / (known + 3)
    yield "time played", (log_played + 4) / (earlier.count + 1)
    yield "rate after a skip", (skips_after_skip + 0.65) / (after_skip + 1)
    yield "rate after a kept song", (skips - skips_after_skip + 0.2) / (known - after_skip + 1)
    for plays in (3, 10):
        known, skips, surprise = earlier.sums(plays)[:3]
        yield f"rate of {plays}", (skips + usual) / (known + 1)
    yield "surprise of 10", surprise / (known + 1)
    latest = earlier.latest()
    yield "plays ago", np.where(latest >= 0, np.log1p(moments.cuts - latest), 12)
    yield "last time played", np.append(line.log_played, np.float32(-1))[latest]
    for back in (1, 5):
        yield f"since hearing {back}", _log_minutes(line.since(earlier.latest(back), moments.at))


def _song(line: Timeline, moments: Moments, earlier: Earlier) -> Columns:
    catalog, songs, latest = line.corpus.catalog, line.history.songs, earlier.latest()
    yield "since first heard", _log_minutes(line.since(earlier.earliest(), moments.at))
    kept = Earlier.find(np.where(line.skipped, -1, songs), line.outcomes[:0], moments.songs, moments.cuts)
    yield "since last kept", _log_minutes(line.since(kept.latest(), moments.at))
    yield "longest play", np.log1p(np.append(line.longest_ms, 0)[latest] / 1000)
    yield "length", np.fmin(np.fmax(catalog.duration_ms[moments.songs] / 60_000, 0), 10)
    absence = ABSENCES.searchsorted(line.since(latest, moments.at))
    yield from _alike(line, moments, "absence", line.absences, absence, 100)
    yield from _alike(line, moments, "genre", catalog.genres[:, 0].take(songs), catalog.genres[moments.songs, 0], 50)


def _ahead(line: Timeline, moments: Moments, earlier: Earlier) -> Columns:
    """Slower habits, which matter when there is no session to go by."""
    yield "since last play", _log_minutes(line.since(moments.cuts - 1, moments.at))
    edges = np.append(np.flatnonzero(line.opens), len(line))
    rates = (np.diff(line.skip_sums[edges]) + TYPICAL_RATE) / (np.diff(line.known_sums[edges]) + 1)
    done = edges[1:].searchsorted(moments.cuts, "right")
    for sessions in (1, 4, 20):
        for name, values in (("rate", rates), ("length", np.log(np.diff(edges)))):
            yield f"{name} of {sessions} sessions", trailing(running(values), done, sessions) / done.clip(1, sessions)

    outcome, previous = np.append(line.history.skipped, np.int8(-1)), np.append(line.previous_hearing, -1)
    last_two = 3 * outcome[previous] + outcome[previous[previous]]
    asked = 3 * outcome[earlier.latest()] + outcome[earlier.latest(2)]
    yield from _alike(line, moments, "last two outcomes", last_two[:-1], asked, 100)
    hearings, first = line.hearings
    yield from _alike(line, moments, "familiarity", np.frexp(hearings)[1], np.frexp(earlier.count)[1], 100)
    # Songs first heard in one session, such as an album, tend to wear out together.
    met = np.append(line.session_start, -1)
    yield from _alike(line, moments, "cohort", np.where(hearings, met[first], -2), met[earlier.earliest()], 30)


def _session(line: Timeline, moments: Moments) -> Columns:
    cuts, history = moments.cuts, line.history
    for plays in (1, 2, 5, 10):
        yield f"rate of {plays}", line.rate(cuts, plays, line.lately[cuts], 0.1 * plays)
    for back in (1, 2, 3):
        yield f"time played {back} back", line.log_played.take(cuts - back, mode="clip")
        yield f"share played {back} back", line.share_played.take(cuts - back, mode="clip")
    finished = line.share_played > FINISHED
    finished_sums = running(finished)
    for plays in (5, 20):
        yield f"finished of {plays}", trailing(finished_sums, cuts, plays)

    start = line.session_start[cuts - 1]
    skips, known = (sums[cuts] - sums[start] for sums in (line.skip_sums, line.known_sums))
    yield "session rate", (skips + line.usual[cuts]) / (known + 1)
    yield "session plays", np.log1p(cuts - start)
    yield "session time", _log_minutes(history.ended[cuts - 1] - history.ended[start])
    changes = np.flatnonzero(np.r_[True, line.skipped[1:] != line.skipped[:-1]])
    yield "run length", np.log1p(cuts - changes[changes.searchsorted(cuts) - 1])
    gap = history.ended[cuts - 1] - history.ended.take(cuts - 2, mode="clip")
    yield "pause", _log_minutes(np.maximum(gap - line.played_ms[cuts - 1] // 1000 - 60, 0))

    # How the last play ended, in five grades, and whether the two before it were skipped.
    grade = sum(line.played_ms > edge for edge in (3_000, 10_000, 60_000)) + (finished & ~line.skipped)
    state = 4 * lagged(np.asarray(grade)) + 2 * lagged(line.skipped, 2) + lagged(line.skipped, 3)
    yield from _alike(line, moments, "last three", np.where(line.opens, -1, state[:-1]), state[cuts], 100)


def _transition(line: Timeline, moments: Moments, of_song: Earlier) -> Columns:
    """How the song relates to the one just played."""
    cuts, songs, catalog = moments.cuts, line.history.songs, line.corpus.catalog
    before, last, after_skip = lagged(songs, fill=-1)[:-1].astype(np.int64), songs[cuts - 1], line.skipped[cuts - 1]
    yield from _alike(line, moments, "last song", before, last, 10)
    pairs = Earlier.find(
        before * len(catalog) + songs, line.outcomes, last * np.int64(len(catalog)) + moments.songs, cuts
    )
    known, _, surprise = pairs.sums()
    yield "times in this order", np.log1p(pairs.count)
    yield "surprise in this order", surprise / (known + 1)
    ours, theirs = of_song.latest(), line.previous_hearing[cuts - 1]
    yield "places apart last time", np.where((ours >= 0) & (theirs >= 0), np.arcsinh(ours - theirs), 12)

    stayed, stays = line.artists == lagged(line.artists)[:-1], catalog.artist[moments.songs] == line.artists[cuts - 1]
    yield "same artist", stays
    yield from _alike(line, moments, "same artist", 2 * stayed + line.after_skip, 2 * stays + after_skip, 50)
    absence = ABSENCES.searchsorted(line.since(ours, moments.at))
    yield from _alike(
        line, moments, "absence and skip", 2 * line.absences + line.after_skip, 2 * absence + after_skip, 50
    )
