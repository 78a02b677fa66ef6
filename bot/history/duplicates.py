"""Which reports speak of the same play. Frames in, frames out: no SQL.

A report without a time played is a scrobble. Its time is usually when the song started, and sometimes when it ended.
"""

from collections import defaultdict

import polars as pl

from bot.history.sources import MINUTE_SLACK_MS, RICHNESS, SLACK_MS, Source

NEIGHBOURS = 4  # stored plays of the same song to weigh on either side, which keeps a looped song linear
LONGEST_SONG_MS = 30 * 60_000
SCROBBLED_FROM_MS = 30_000
END_STAMP_COST_MS = 45_000  # between two plays in a row, a scrobble more likely starts the second
START_TO_END_MS = 15 * 60_000  # how far apart two sources may stamp one scrobble, at its start and at its end
PAUSE_SHARE = 0.75  # of the time played: a scrobble any earlier may be a play of its own


def reach(reports: pl.DataFrame) -> pl.DataFrame:
    """For each member, the times between which a stored play must end to be one of these."""
    played = pl.col("played_ms")
    margin = 2 * MINUTE_SLACK_MS
    after = pl.when(~_may_have_vanished("")).then(played // 2).fill_null(LONGEST_SONG_MS)
    earliest_stamp = _earliest_scrobble("").fill_null(pl.col("ended_ms") - START_TO_END_MS)
    return reports.group_by("member").agg(
        earliest=pl.min_horizontal(earliest_stamp, "started_ms", "ended_ms").min() - margin,
        latest=(pl.col("ended_ms") + after + margin).max(),
    )


def pair(new: pl.DataFrame, stored: pl.DataFrame) -> pl.DataFrame:
    """Columns `row` and `play`: the stored play that a new report describes. Each is used once, best fit first."""
    same = ["member", "song", "ended_ms", "played_ms"]
    identical = new.join(stored, on=same, nulls_equal=True).select("row", "play").sort("row", "play")
    exact = _once_each(identical)
    left, spare = new.join(exact, on="row", how="anti"), stored.join(exact, on="play", how="anti")
    if left.is_empty() or spare.is_empty():
        return exact
    # In a loop, one source's end stamp equals another's next start stamp. So where a song's scrobbles do not all pair
    # off, those that are equal may have to give way.
    song, scrobbled = ["member", "song"], pl.col("played_ms").is_null()
    unsettled = left.filter(scrobbled).join(spare.filter(scrobbled), on=song, how="semi")
    exact = exact.join(new.filter(scrobbled).join(unsettled, on=song, how="semi"), on="row", how="anti")
    new, stored = new.join(exact, on="row", how="anti"), _with_free_time(stored).join(exact, on="play", how="anti")
    weighed = _neighbours(new, stored).select("row", "play", cost=_cost()).drop_nulls()
    return pl.concat([exact, _once_each(weighed.sort("cost", "row", "play"))])


def same_plays(going: pl.DataFrame, staying: pl.DataFrame) -> pl.DataFrame:
    """Columns `row` and `play`: for reports whose plays move to another song, the play there that each one doubles."""
    # By the richest reports alone: in one that gives only the minute, two plays may well share it.
    same_moment = richest(going).rename({"play": "row"}).join(richest(staying), on=["member", "song", "ended_ms"])
    going = going.rename({"play": "row"})
    alike = pair(going, staying)
    # Where one origin reports both plays, at different times, they are two.
    shared = alike.join(going.select("row", "origin"), on="row").join(staying, on=["play", "origin"])
    pairs = pl.concat([same_moment.select("row", "play"), alike.join(shared, on="row", how="anti")])
    return pairs.unique("row", keep="first")


def richest(reports: pl.DataFrame) -> pl.DataFrame:
    """The report that speaks for each play. Of two statuses, the longer. Among equals, the earliest origin's."""
    rank = pl.col("source").replace_strict(RICHNESS, default=0)
    seen_for = pl.when(pl.col("source") == Source.PRESENCE).then("played_ms")
    order = [pl.col("played_ms").is_not_null(), rank, pl.col("skipped").is_not_null(), seen_for, -pl.col("origin")]
    return reports.sort(order).unique("play", keep="last")


def _once_each(pairs: pl.DataFrame) -> pl.DataFrame:
    """Takes pairs best first. A row that is left over then gets a play if the others can shift to free one."""
    pairs, uncontested = pairs.select("row", "play"), pl.col("row").is_unique() & pl.col("play").is_unique()
    options = pairs.filter(~uncontested).rows()
    chosen: dict[int, int] = {}
    holders: dict[int, int] = {}
    for row, play in options:
        if row not in chosen and play not in holders:
            chosen[row], holders[play] = play, row
    if left_over := list(dict.fromkeys(row for row, _ in options if row not in chosen)):
        plays_of = defaultdict(list)
        for row, play in options:
            plays_of[row].append(play)
        reached_by: dict[int, int] = {}  # kept between searches, so that each play is tried once
        for row in left_over:
            free = _free_play(row, plays_of, holders, reached_by)
            while free is not None:
                taker = holders[free] = reached_by[free]
                given_up = chosen.get(taker)
                chosen[taker], free = free, given_up
    return pl.concat([pairs.filter(uncontested), pl.DataFrame(list(chosen.items()), pairs.schema, orient="row")])


def _free_play(
    start: int, plays_of: dict[int, list[int]], holders: dict[int, int], reached_by: dict[int, int]
) -> int | None:
    """The nearest play without a holder, by way of the holders' other options."""
    rows = [start]
    for row in rows:
        for play in plays_of[row]:
            if play not in reached_by:
                reached_by[play] = row
                if play not in holders:
                    return play
                rows.append(holders[play])
    return None


def _with_free_time(stored: pl.DataFrame) -> pl.DataFrame:
    """Adds the times between which another source's stamp may be the other end of a play that was only scrobbled.

    They reach as far as the origin's scrobbles before and after it.
    """
    stamp, own = pl.col("ended_ms"), ["member", "origin"]
    only_scrobbled = pl.col("played_ms").count().over("play") == 0
    since = pl.max_horizontal(stamp - START_TO_END_MS, stamp.shift().over(own) - MINUTE_SLACK_MS)
    until = pl.min_horizontal(stamp + START_TO_END_MS, stamp.shift(-1).over(own) + MINUTE_SLACK_MS)
    return stored.sort("ended_ms").with_columns(free_from=pl.when(only_scrobbled).then(since), free_until=until)


def _neighbours(new: pl.DataFrame, stored: pl.DataFrame) -> pl.DataFrame:
    """Each new report beside the reports of the nearest stored plays of its song, if they are close enough to fit."""
    song, place, ended = ["member", "song"], pl.col("place"), pl.col("ended_ms")
    since = pl.min_horizontal(_earliest_scrobble(""), "started_ms", ended)
    plays = stored.with_columns(since=since).group_by(*song, "play").agg(ended.max(), pl.col("since").min())
    plays = plays.sort(*song, "ended_ms", "play").with_columns(place=pl.int_range(pl.len()))
    places = plays.select(*song, ended, place, first=place.min().over(song), last=place.max().over(song))
    times = new.select(*song, ended, since=since).with_row_index("report").sort("ended_ms")
    nearest = times.join_asof(places, on="ended_ms", by=song, strategy="nearest", check_sortedness=False)
    around = pl.int_ranges((place - NEIGHBOURS).clip("first"), (place + NEIGHBOURS).clip(upper_bound="last") + 1)
    pairs = nearest.drop_nulls("place").select("report", "since", ended, place=around).explode("place")
    its = plays.select("play", "since", ended)[pairs["place"]]
    gap = pl.max_horizontal(pl.col("since") - its["ended_ms"], pl.lit(its["since"]) - ended)
    pairs = pairs.with_columns(its["play"]).filter(gap <= START_TO_END_MS)
    return new[pairs["report"]].with_columns(pairs["play"]).join(stored, on="play", suffix="_stored")


def _cost() -> pl.Expr:
    """How badly two reports fit, or null if they cannot be one play."""
    played, other = pl.col("played_ms"), pl.col("played_ms_stored")
    apart = (pl.col("ended_ms") - pl.col("ended_ms_stored")).abs()
    slack = _slack("source") + _slack("source_stored")
    # A song cannot play twice at once, so reports that mostly overlap are one play.
    overlapping = apart <= pl.max_horizontal(slack, pl.min_horizontal(played, other) // 2)
    # Discord sees a song end when it is paused. Spotify ends it when it is left, which may be hours later.
    same_start = (_start("") - _start("_stored")).abs() <= slack
    left_paused = same_start & ((played - other).abs() <= slack)
    # A status may vanish while the song plays on.
    seen_in_part = same_start & pl.when(played < other).then(_may_have_vanished("")).otherwise(
        _may_have_vanished("_stored")
    )
    timed = pl.when(overlapping | left_paused | seen_in_part)
    return (
        pl.when(played.is_not_null() & other.is_not_null())
        .then(timed.then(apart + (played - other).abs()))
        .when(played.is_not_null())
        .then(_scrobble_cost(pl.col("ended_ms_stored"), ""))
        .when(other.is_not_null())
        .then(_scrobble_cost(pl.col("ended_ms"), "_stored"))
        .when(apart <= MINUTE_SLACK_MS)
        .then(apart)
        .when(pl.col("ended_ms").is_between("free_from", "free_until"))
        .then(apart + LONGEST_SONG_MS)
    )


def _may_have_vanished(side: str) -> pl.Expr:
    return (pl.col(f"source{side}") == Source.PRESENCE) & pl.col(f"skipped{side}").ne_missing(True)


def _scrobble_cost(stamp: pl.Expr, side: str) -> pl.Expr:
    end, played = pl.col(f"ended_ms{side}"), pl.col(f"played_ms{side}")
    from_start = (stamp - _start(side)).abs()
    meanwhile = stamp.is_between(_earliest_scrobble(side) - MINUTE_SLACK_MS, end + _slack(f"source{side}"))
    fits = meanwhile | (from_start <= MINUTE_SLACK_MS)
    distance = pl.min_horizontal(from_start, (stamp - end + played).abs(), (stamp - end).abs() + END_STAMP_COST_MS)
    too_short = (played < SCROBBLED_FROM_MS) * LONGEST_SONG_MS  # rarely scrobbled, so the last resort
    return pl.when(fits).then(distance + too_short)


def _start(side: str) -> pl.Expr:
    return pl.coalesce(f"started_ms{side}", pl.col(f"ended_ms{side}") - pl.col(f"played_ms{side}"))


def _earliest_scrobble(side: str) -> pl.Expr:
    end, played = pl.col(f"ended_ms{side}"), pl.col(f"played_ms{side}")
    unseen_pause = (played * PAUSE_SHARE).cast(pl.Int64) - MINUTE_SLACK_MS
    return end - played - unseen_pause.clip(0)


def _slack(source: str) -> pl.Expr:
    return pl.col(source).replace_strict(SLACK_MS, default=MINUTE_SLACK_MS, return_dtype=pl.Int64)
