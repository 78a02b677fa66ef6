"""Teaches the rankers by asking them about the past, with only what was known at the time."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from recommender.arrays import Ints, best, distinct, places
from recommender.corpus import Corpus
from recommender.history import DAY
from recommender.options import Options
from recommender.query import WINDOW, Query
from recommender.ranker import discovery, moment, playlist
from recommender.ranker.model import Ranker
from recommender.ranker.network import Lessons, Network

CHECKPOINTS = 6
TAUGHT_SHARE = 0.45  # the latest plays, which are asked about; the earlier ones are only ever history
DISCOVERY_DAYS = 28
SHORTEST_PLAYLIST = 15
GIVEN_SIZES = (1, 2, 5, 10, 10, 25, 50)

Question = tuple[Query, Ints]
"""A query and its right answers."""


@dataclass(frozen=True, slots=True)
class Course:
    """How one ranker is taught."""

    fewest: int
    """With fewer questions, the fixed weights stay as they are."""
    most: int
    """Bounds the time that a fit takes."""
    asked: int
    """The length of list that each question asks for."""
    width: int
    """The candidates kept from each question."""
    hidden: tuple[int, ...]
    epochs: int


MOMENT = Course(fewest=300, most=7000, asked=20, width=80, hidden=(64, 32), epochs=5)
DISCOVERY = Course(fewest=100, most=600, asked=20, width=400, hidden=(), epochs=10)
PLAYLIST = Course(fewest=200, most=4000, asked=400, width=200, hidden=(64, 32), epochs=6)


@dataclass(slots=True)
class Rankers:
    moment: Ranker = field(default_factory=lambda: Ranker(moment.candidates, moment.FIXED_WEIGHTS))
    discovery: Ranker = field(default_factory=lambda: Ranker(discovery.candidates, discovery.FIXED_WEIGHTS))
    playlist: Ranker = field(default_factory=lambda: Ranker(playlist.candidates, playlist.FIXED_WEIGHTS))


def train(corpus: Corpus) -> Rankers:
    rankers, rng = Rankers(), np.random.default_rng(0)
    moments, discoveries = Pupil(rankers.moment, MOMENT, rng), Pupil(rankers.discovery, DISCOVERY, rng)
    plays = sum(map(len, corpus.histories.values()))
    count = min(MOMENT.most, plays // 6)
    if count >= MOMENT.fewest:
        for start, end in pairwise(checkpoints(corpus)):
            past = corpus.before(start)
            moments.study(moment_questions(corpus, past, start, end, count // CHECKPOINTS, rng))
            if len(corpus.histories) * CHECKPOINTS >= DISCOVERY.fewest:
                discoveries.study(discovery_questions(corpus, past, start, DISCOVERY.most // CHECKPOINTS, rng))
    playlists = Pupil(rankers.playlist, PLAYLIST, rng)
    playlists.study(playlist_questions(corpus, rng))
    return Rankers(moments.taught(), discoveries.taught(), playlists.taught())


def checkpoints(corpus: Corpus) -> list[int]:
    """Times that cut the latest plays into equal parts."""
    ended = np.concatenate([history.ended for history in corpus.histories.values()])
    return [int(at) for at in np.quantile(ended, np.linspace(1 - TAUGHT_SHARE, 1, CHECKPOINTS + 1))]


def as_known(past: Corpus, audience: frozenset[int]) -> Options:
    """The catalog also holds songs that came later, and to offer those would give them away."""
    return Options(audience=audience | {playlist.owner for playlist in past.playlists if playlist.owner is not None})


def moment_questions(
    corpus: Corpus, past: Corpus, start: int, end: int, count: int, rng: np.random.Generator
) -> Iterator[Question]:
    """Just before some kept plays: which five songs does the member keep next in this session?"""
    members = list(corpus.histories)
    spans = [(max(len(past.history(member)), 1), len(corpus.history(member).until(end))) for member in members]
    kept = [
        first + np.flatnonzero(corpus.history(m).kept[first:last])
        for m, (first, last) in zip(members, spans, strict=True)
    ]
    who, plays = np.repeat(np.arange(len(members)), list(map(len, kept))), np.concatenate(kept)
    options = as_known(past, frozenset(members))
    drawn = [(members[who[i]], plays[i]) for i in rng.choice(len(plays), min(count, len(plays)), replace=False)]
    for member, play in sorted(drawn, key=lambda pair: corpus.history(pair[0]).ended[pair[1] - 1]):
        history = corpus.history(member)
        past.audience(options.audience).admit(history.songs[len(past.history(member)) : play])
        ahead = history[play - 1 : play + 100]
        opens = ahead.opens_session()
        at = ahead.ended[1] - max(ahead.played_ms[1], 0) // 1000 if opens[1] else ahead.ended[0]
        query = Query(past, options, member, int(at), history[:play]).for_now()
        session = np.cumsum(opens)
        songs = ahead.songs[1:][(ahead.kept & (session == session[1]))[1:]]
        yield query, np.array(list(dict.fromkeys(songs[query.not_barred(songs)].tolist()))[:WINDOW], np.int32)


def discovery_questions(
    corpus: Corpus, past: Corpus, at: int, count: int, rng: np.random.Generator
) -> Iterator[Question]:
    """Which songs will the member play for the first time, and keep, in the next four weeks?"""
    members = [member for member, history in past.histories.items() if 0 < len(history) < len(corpus.history(member))]
    options = as_known(past, frozenset(corpus.histories))
    for drawn in rng.permutation(len(members))[:count]:
        member = members[drawn]
        ahead = corpus.history(member).until(at + DISCOVERY_DAYS * DAY)[len(past.history(member)) :]
        query = Query(past, options, member, at).for_discovery()
        songs = distinct(ahead.songs[ahead.kept])
        yield query, songs[query.allowed(songs)]


def playlist_questions(corpus: Corpus, rng: np.random.Generator) -> Iterator[Question]:
    """Given some songs of a playlist that the corpus lacks, which are the others?"""
    long = [i for i, playlist in enumerate(corpus.playlists) if len(playlist.songs) >= SHORTEST_PLAYLIST]
    held_out = rng.permutation(long)[: min(len(long) // 5, PLAYLIST.most // 3)].tolist()
    if 3 * len(held_out) < PLAYLIST.fewest:
        return
    rest = [corpus.playlists[i] for i in sorted(set(range(len(corpus.playlists))) - set(held_out))]
    past = Corpus(corpus.catalog, corpus.histories, rest, corpus.related)
    options = as_known(past, frozenset(corpus.histories))
    for i in 3 * held_out:
        songs = rng.permutation(distinct(corpus.playlists[i].songs))
        given = min(rng.choice(GIVEN_SIZES), len(songs) // 2)
        yield Query(past, options).starting_from(songs[:given]), songs[given:]


class Pupil:
    """Gathers a ranker's lessons, then trains its network on them."""

    def __init__(self, ranker: Ranker, course: Course, rng: np.random.Generator) -> None:
        self.ranker, self.course, self.rng = ranker, course, rng
        self.lessons: list[Lessons] = []

    def study(self, questions: Iterator[Question]) -> None:
        """Keep each question's right candidates and a sample of the wrong ones, weighted to stand for them all."""
        width = self.course.width
        for query, answers in questions:
            if not len(answers):
                continue
            candidates = self.ranker.candidates(query, self.course.asked)
            is_right = places(candidates.rows, answers) >= 0
            if not is_right.any():
                continue
            scores = candidates.features @ self.ranker.weights(candidates)
            right, wrong = self.rng.permutation(np.flatnonzero(is_right))[: width // 2], np.flatnonzero(~is_right)

            # Priority sampling (Duffield, Lund and Thorup), favouring the mistakes that the fixed weights would make.
            wrong = wrong[best(scores[wrong], len(wrong))]
            weight = 1 / (np.arange(len(wrong)) + width / 7)
            priority = weight / (1 - self.rng.random(len(wrong)))
            order, room = np.argsort(-priority), width - len(right)
            threshold = priority[order[room]] if room < len(wrong) else 0
            kept = np.concatenate([right, wrong[order[:room]]])
            stands_for = np.concatenate(
                [np.full(len(right), is_right.sum() / len(right)), np.maximum(1, threshold / weight[order[:room]])]
            )

            lesson = Lessons.blank(width, len(candidates.names))
            lesson.features[0, : len(kept)] = candidates.features[kept]
            lesson.targets[0, : len(right)] = is_right.sum() / len(answers) / len(right)
            lesson.offsets[0, : len(kept)] = scores[kept] + np.log(stands_for)
            self.lessons.append(lesson)

    def taught(self) -> Ranker:
        if len(self.lessons) < self.course.fewest:
            return self.ranker
        lessons = Lessons.joined(self.lessons)
        network = Network(lessons, self.course.hidden, self.rng)
        network.train(lessons, self.course.epochs, self.rng)
        return replace(self.ranker, network=network)
