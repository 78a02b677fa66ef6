"""The fitted models, which are only ever a cache of the database."""

from collections.abc import Callable
from functools import partial

from bot.clock import Clock
from bot.models import files
from bot.models.cache import Answer, Cache, Recipe
from bot.models.kinds import Names, Taste
from bot.settings import Settings
from bot.store.database import Database
from bot.store.members import Member
from recommender import Recommender


class Models:
    def __init__(self, settings: Settings, db: Database, clock: Clock, *, serving: bool) -> None:
        self._folder = settings.data_dir / "models"
        self._cache = partial(Cache, settings=settings, db=db, clock=clock, serving=serving)
        self._private: dict[int, Cache[Taste]] = {}
        self.taste: Cache[Taste] = self._cache(Recipe(Taste, None, self._folder / "taste.pickle"))
        self.names: Cache[Names] = self._cache(Recipe(Names, None, self._folder / "names.pickle"))

    async def ask(self, member: Member, question: Callable[[Recommender], Answer]) -> Answer:
        """Run `question` in a thread, on a model that knows every play stored so far.

        A history whose owner has not run /start may inform nobody else, so it has a model of its own.
        """
        if member.started_at is None and member.id not in self._private:
            self._private[member.id] = self._cache(Recipe(Taste, member.id, self._folder / f"taste-{member.id}.pickle"))
        cache = self.taste if member.started_at else self._private[member.id]
        return await cache.ask(lambda taste: question(taste.recommender))

    def purge(self) -> None:
        files.purge(self._folder)
