"""The tasks that predict what members go on to play and keep."""

from datetime import timedelta

import numpy as np
import polars as pl

from benchmarks.measuring import size
from benchmarks.quality import defaults, peers
from benchmarks.quality.data import artist_numbers
from benchmarks.quality.replay import PLAY, Replay
from benchmarks.quality.scores import BOT, FAMILIAR, PEER
from recommender import Recommender
from recommender.evaluation.metrics import ndcg, precision

NEXT, DISCOVERIES, MIX = 10, 20, 25  # lengths of list
MOMENTS, SERVERS, GROUPS_A_WEEK = size((1_500, 40, 40), (10, 1, 1))
FIRST_PLAYS = size((10, 100, 1_000), (10,))
SERVER, GROUP = 5, 4  # members


def next_songs(split, rng):
    replay, plays = Replay(split), split.plays
    moments = split.sample(pl.col("kept") & (pl.col("step") >= peers.CONTEXT), MOMENTS, rng)
    for play in moments.sort("previous").iter_rows(named=True):
        replay.advance(play["previous"] + 1)
        member, history = play["member"], replay.history(play["member"])
        rest = replay.by_member[member].filter("kept", pl.col("row") >= play["row"], session=play["session"])
        if wanted := _not_just_played(rest["song"], history)[:5]:
            lists = _next_lists(replay.model, member, plays["ended_at"][play["previous"]], history, split.artists)
            for column, songs in lists.items():
                yield "Next songs, NDCG@10", column, ndcg(np.isin(songs, wanted), len(wanted), NEXT)
                yield "Next songs, lists with a hit", column, np.isin(songs, wanted).any()


def day_one(data, rng):
    """Each new server has a random stretch of five histories, moved by whole weeks to end in the same week."""
    plays, songs = data
    artists, end = artist_numbers(songs), plays["ended_at"].max()
    histories = [own for own in plays.partition_by("member") if own.height > 2 * max(FIRST_PLAYS) + 100]
    for length in np.repeat(FIRST_PLAYS, SERVERS).tolist():
        pasts, futures = [], []
        for chosen in rng.permutation(len(histories))[:SERVER]:
            stretch = histories[chosen].slice(rng.integers(histories[chosen].height - length - 100), length + 100)
            weeks = (end - stretch["ended_at"][length - 1]).days // 7
            pasts.append(stretch.head(length).with_columns(pl.col("ended_at") + timedelta(weeks=weeks)))
            futures.append(stretch.slice(length).filter("kept")["song"].head(20))
        known = pl.concat(pasts).select(PLAY)
        model = Recommender.fit(songs[known["song"].unique()], plays=known)
        for past, future in zip(pasts, futures, strict=True):
            if wanted := _not_just_played(future, past):
                for column, picks in _next_lists(model, past["member"][0], past["ended_at"][-1], past, artists).items():
                    yield f"Day one, {length:,} plays, NDCG@10", column, ndcg(np.isin(picks, wanted), len(wanted), NEXT)


def _not_just_played(songs, history):
    latest = history["song"].tail(peers.CONTEXT).to_list()
    return [song for song in dict.fromkeys(songs) if song not in latest]


def _next_lists(model, member, at, history, artists):
    scores = peers.act_r(kept) if len(kept := history.filter("kept")["song"].to_numpy()) else kept
    recalled = peers.ranking(scores, without=history["song"].tail(peers.CONTEXT))
    return {
        BOT: defaults.next_songs(model, member, at, NEXT),
        FAMILIAR: defaults.next_songs(model, member, at, NEXT, new_share=None),
        PEER: peers.capped(recalled, artists, NEXT),
    }


def discovery(split, rng):
    replay, artists = Replay(split), split.artists
    for at, ahead in replay.weeks():
        pairs = split.plays.head(replay.told_plays).filter("kept").unique(["member", "song"])
        listeners = np.bincount(pairs["song"], minlength=len(artists))
        for member, kept in ahead.items():
            heard = replay.history(member)["song"].to_numpy()
            if not len(wanted := np.setdiff1d(kept[kept < replay.told_songs], heard)):
                continue
            hits = peers.ranking(peers.artists_hits(replay.kept(member), artists, listeners), without=heard)
            lists = {
                BOT: defaults.discover(replay.model, member, at, DISCOVERIES),
                FAMILIAR: defaults.discover(replay.model, member, at, DISCOVERIES, adventure=0),
                PEER: peers.capped(hits, artists, DISCOVERIES),
            }
            for column, songs in lists.items():
                yield "Discovery, precision@20", column, precision(np.isin(songs, wanted), DISCOVERIES)
                by_new_artist = ~np.isin(artists[songs], artists[heard])
                yield "Discovery, share by new artists", column, precision(by_new_artist, DISCOVERIES)


def groups(split, rng):
    replay, artists = Replay(split), split.artists
    for at, ahead in replay.weeks():
        for _ in range(GROUPS_A_WEEK):
            members = sorted(rng.permutation(list(ahead))[:GROUP].tolist())
            mixes = {
                BOT: defaults.group(replay.model, members, at, MIX),
                PEER: peers.capped(peers.taking_turns(map(replay.kept, members)), artists, MIX),
            }
            for column, songs in mixes.items():
                by_song = min(precision(np.isin(songs, ahead[member]), MIX) for member in members)
                by_artist = min(precision(np.isin(artists[songs], artists[ahead[member]]), MIX) for member in members)
                yield "Group, worst served, by song", column, by_song
                yield "Group, worst served, by artist", column, by_artist
