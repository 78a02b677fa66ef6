"""Takes a question through its rounds of look-ups without redoing the earlier ones."""

from recommender.data.corpus import Corpus
from recommender.data.history import History
from recommender.world.context import Context
from recommender.world.knowledge import Lookup, World
from recommender.world.plans import Plan, next_round, result
from recommender.world.question import Question
from recommender.world.sources import Found, search_world


class Rounds:
    """Gives what `Recommender.lookups` does, for one question and one world that gets a reply to every look-up."""

    def __init__(self, question: Question) -> None:
        self._question = question
        self._begun_on: tuple[Corpus, int] | None = None
        self._plan: Plan[None]
        self._histories: dict[int, History] = {}
        self._found: Found | None = None

    def lookups(self, corpus: Corpus, world: World) -> list[Lookup]:
        self._begin(corpus, world)
        return next_round(self._plan, world)

    def found(self, corpus: Corpus, world: World) -> Found:
        """What the plan comes to, with no more replies than the world has now."""
        if any(corpus.history(member) is not history for member, history in self._histories.items()):
            self._begun_on = None  # plays came or were erased meanwhile
        self._begin(corpus, world)
        result(self._plan)
        assert self._found
        return self._found

    def _begin(self, corpus: Corpus, world: World) -> None:
        """The plan starts again after a refit or new songs, since its arrays have a place for each song."""
        if (current := (corpus, len(corpus.catalog))) != self._begun_on:
            self._begun_on, self._plan = current, self._search(Context(corpus, self._question, world))
            self._histories = {member: corpus.history(member) for member in self._question.members}

    def _search(self, context: Context) -> Plan[None]:
        self._found = yield from search_world(context)
