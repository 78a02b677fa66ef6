"""The task that predicts skips: of the song that is starting, and of a session's songs before it begins."""

import polars as pl

from benchmarks.measuring import size
from benchmarks.quality import peers
from benchmarks.quality.replay import Replay
from benchmarks.quality.scores import BOT, PEER
from recommender.evaluation.skips import figures

PLAYS, SESSIONS = size((5_000, 1_500), (60, 5))
SESSION_SONGS = 50


def skips(split, rng):
    for when, tests in (("in a session", _in_session(split, rng)), ("ahead", _ahead(split, rng))):
        tests = pl.DataFrame(list(tests), ["member", "skipped", "thin", BOT, PEER], orient="row")
        for column in (BOT, PEER):
            found = figures(tests, column)
            yield f"Skips {when}, AUC", column, found["auc"]
            yield f"Skips {when}, AUC within a member", column, found["member_auc"]
            if when == "ahead":
                yield "Skips ahead, songs warned of", column, found["warned"]
                yield "Skips ahead, warnings that were right", column, found["warnings_right"]


def _in_session(split, rng):
    """Asked at the end of the previous play, since any later moment would show how long the song ran."""
    replay = Replay(split)
    plays = split.sample(pl.col("skipped").is_not_null() & (pl.col("step") > 0), PLAYS, rng).sort("previous")
    for member, song, skipped, previous in plays.select("member", "song", "skipped", "previous").iter_rows():
        replay.advance(previous + 1)
        (outlook,) = _outlooks(replay, member, [song], split.plays["ended_at"][previous], ahead=False)
        yield member, skipped, outlook.thin, outlook.risk, peers.recent_skips(replay.history(member))


def _ahead(split, rng):
    replay = Replay(split)
    openers = split.sample(pl.col("step") == 0, SESSIONS, rng).sort("row")
    for member, row, at in openers.select("member", "row", "started_at").iter_rows():
        replay.advance(row)
        session = replay.by_member[member].filter(session=row).drop_nulls("skipped")
        session = session.unique("song", keep="first", maintain_order=True).head(SESSION_SONGS)
        songs = session["song"].to_list()
        outlooks, rates = (
            _outlooks(replay, member, songs, at, ahead=True),
            peers.song_skips(replay.history(member), songs),
        )
        for skipped, outlook, rate in zip(session["skipped"], outlooks, rates, strict=True):
            yield member, skipped, outlook.thin, outlook.risk, rate


def _outlooks(replay, member, songs, at, ahead):
    unheard = [song for song in songs if song >= replay.told_songs]
    model = replay.model.knowing(replay.split.songs[unheard]) if unheard else replay.model
    return model.skip_outlook(member, songs, at, ahead=ahead)
