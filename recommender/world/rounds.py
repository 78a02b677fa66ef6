"""Takes a question through its rounds of look-ups without redoing the earlier ones."""

from recommender.data.corpus import Corpus
from recommender.world.context import Context
from recommender.world.knowledge import Lookup, World
from recommender.world.plans import Plan, next_round
from recommender.world.question import Question
from recommender.world.sources import Found, search_world


class Rounds:
    """Gives what `Recommender.lookups` does, for one question and one world that gets a reply to every look-up."""

    def __init__(self, question: Question) -> None:
        self._question = question
        self._begun_on: tuple[Corpus, int] | None = None
        self._plan: Plan[Found]

    def lookups(self, corpus: Corpus, world: World) -> list[Lookup]:
        """The plan starts again after a refit or new songs, since its arrays have a place for each song."""
        if (current := (corpus, len(corpus.catalog))) != self._begun_on:
            self._begun_on, self._plan = current, search_world(Context(corpus, self._question, world))
        return next_round(self._plan, world)
