"""Requests to a new installation, which has only the services: a playlist's title, or one of its songs."""

from collections import Counter
from datetime import UTC, datetime

import numpy as np
import polars as pl

from benchmarks.measuring import size
from benchmarks.quality import peers
from benchmarks.quality.defaults import OPTIONS
from benchmarks.quality.scores import BOT, PEER
from benchmarks.quality.services import Services
from recommender import Kind, Lookup, Mode, Question, Recommender, Request, Track
from recommender.evaluation.metrics import precision

HELD_OUT, SHORTEST, PICKS = size(300, 3), 20, 20
NOW = datetime(2026, 6, 1, tzinfo=UTC)


class Split:
    """Holds out the same titled playlists for every seed. The services know the others."""

    def __init__(self, rows, songs):
        lists = rows.drop_nulls("name").group_by("playlist", "name", maintain_order=True).agg("song")
        long = lists.filter(pl.col("song").list.len() >= SHORTEST)
        held_out = long[np.random.default_rng(0).permutation(long.height)[:HELD_OUT]]
        known = rows.join(held_out, on="playlist", how="anti", maintain_order="left")
        self.services = Services(known, songs, dict(lists.select("playlist", "name").iter_rows()))
        self.model = Recommender.fit(songs.clear())
        self.held_out = [
            (name, [Track.named(*names) for names in songs[ids].select("artist", "title").iter_rows()])
            for _, name, ids in held_out.iter_rows()
        ]

    def answer(self, request):
        question = Question(Mode.NEXT, (), NOW, PICKS, OPTIONS, request)
        answer = self.model.answer(question, self.services.world(self.model, question))
        return [answer.tracks[pick.song] for pick in answer.picks]


def words(split, _rng):
    reply = split.services.reply
    for name, wanted in split.held_out:
        found = reply(Lookup.of_text(Kind.PLAYLIST_SEARCH, name))
        votes = Counter(track for playlist in found for track in reply(playlist.lookup()))
        commonest = [track for track, _ in votes.most_common()]
        yield from _scores("Words", split.answer(Request.parse(name)), commonest, wanted)


def radio(split, rng):
    for _, tracks in split.held_out:
        seed = tracks[rng.integers(len(tracks))]
        picks = split.answer(Request().with_seeds([(seed.artist, seed.title)]))
        similar = split.services.reply(seed.lookup(Kind.SIMILAR_SONGS))
        yield from _scores("Radio", picks, similar, [track for track in tracks if track.key != seed.key])


def _scores(task, picks, peer, wanted):
    keys = {track.key for track in wanted}
    capped = peers.capped(peer, {track: track.artist_key for track in peer}, PICKS)
    for column, tracks in ((BOT, picks), (PEER, capped)):
        yield f"{task}, precision@{PICKS}", column, precision(np.array([t.key in keys for t in tracks]), PICKS)
