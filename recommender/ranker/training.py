"""Teaches the rankers by asking them about the past, with only what was known at the time."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from recommender.arrays import best, within
from recommender.corpus import Corpus
from recommender.query import END_OF_TIME
from recommender.questions import Question, discovery_questions, held_out, list_questions, moment_questions, times_at
from recommender.ranker import discovery, moment, playlist
from recommender.ranker.model import Ranker
from recommender.ranker.network import Lessons, Network

CHECKPOINTS = 6
TAUGHT_SHARE = 0.45  # the latest plays, which are asked about; the earlier ones are only ever history
PLAYS_PER_QUESTION = 20
ASKED_PER_PLAYLIST = 5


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
    by_count: bool = False
    """Whether each right song counts alike, as in a precision, or each question does."""


MOMENT = Course(fewest=300, most=15_000, asked=20, width=80, hidden=(64, 32), epochs=5)
DISCOVERY = Course(fewest=100, most=600, asked=20, width=400, hidden=(), epochs=5, by_count=True)
PLAYLIST = Course(fewest=350, most=8000, asked=400, width=200, hidden=(64, 32), epochs=6)


@dataclass(slots=True)
class Rankers:
    moment: Ranker = field(default_factory=lambda: Ranker(moment.candidates, moment.FIXED_WEIGHTS))
    discovery: Ranker = field(default_factory=lambda: Ranker(discovery.candidates, discovery.FIXED_WEIGHTS))
    playlist: Ranker = field(default_factory=lambda: Ranker(playlist.candidates, playlist.FIXED_WEIGHTS))


def train(corpus: Corpus) -> Rankers:
    rankers, rng = Rankers(), np.random.default_rng(0)
    moments, discoveries = Pupil(rankers.moment, MOMENT, rng), Pupil(rankers.discovery, DISCOVERY, rng)
    count = min(MOMENT.most, sum(map(len, corpus.histories.values())) // PLAYS_PER_QUESTION)
    if count >= MOMENT.fewest:
        for start, end in pairwise(times_at(corpus, np.linspace(1 - TAUGHT_SHARE, 1, CHECKPOINTS + 1).tolist())):
            past = corpus.before(start)
            if len(corpus.histories) * CHECKPOINTS >= DISCOVERY.fewest:
                discoveries.study(discovery_questions(corpus, past, start, DISCOVERY.most // CHECKPOINTS, rng))
            moments.study(moment_questions(corpus, past, end, count // CHECKPOINTS, rng))
            del past  # or it would stay in memory beside the next

    playlists = Pupil(rankers.playlist, PLAYLIST, rng)
    asked, others = held_out(corpus.playlists, 0.2, PLAYLIST.most // ASKED_PER_PLAYLIST, rng)
    if len(asked) * ASKED_PER_PLAYLIST >= PLAYLIST.fewest:
        playlists.study(list_questions(corpus.before(END_OF_TIME, others), asked * ASKED_PER_PLAYLIST, rng))
    return Rankers(moments.taught(), discoveries.taught(), playlists.taught())


class Pupil:
    """Gathers a ranker's lessons, then trains its network on them."""

    def __init__(self, ranker: Ranker, course: Course, rng: np.random.Generator) -> None:
        self.ranker, self.course, self.rng = ranker, course, rng
        self.lessons: list[Lessons] = []

    def study(self, questions: Iterator[Question]) -> None:
        """Keep each question's right candidates and a sample of the wrong ones, weighted to stand for them all."""
        width = self.course.width
        for query, answers in questions:
            candidates = self.ranker.candidates(query, self.course.asked)
            is_right = within(candidates.rows, answers)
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

            worth = is_right.sum() if self.course.by_count else np.sqrt(is_right.sum() / len(answers))
            lesson = Lessons.blank(width, len(candidates.names))
            lesson.features[0, : len(kept)] = candidates.features[kept]
            lesson.targets[0, : len(right)] = worth / len(right)
            lesson.offsets[0, : len(kept)] = scores[kept] + np.log(stands_for)
            self.lessons.append(lesson)

    def taught(self) -> Ranker:
        if len(self.lessons) < self.course.fewest:
            return self.ranker
        network = Network(Lessons.joined(self.lessons), self.course.hidden, self.course.epochs, self.rng)
        return replace(self.ranker, network=network)
