"""The fitted models, which are only ever a cache of the database."""

import asyncio
from collections.abc import Callable
from functools import partial

from bot.clock import Clock
from bot.db.database import Database
from bot.members.sql.members import Member
from bot.model_cache import files
from bot.model_cache.cache import Answer, Cache, ModelSpec
from bot.model_cache.models import NameIndexModel, RecommenderModel
from bot.settings import Settings
from recommender import Recommender


class Models:
    def __init__(
        self, settings: Settings, db: Database, clock: Clock, workers: asyncio.Semaphore, *, serving: bool
    ) -> None:
        self._folder = settings.data_dir / "models"
        files.remove_outdated(self._folder)
        self._cache = partial(
            Cache, settings=settings, db=db, clock=clock, workers=workers, refits=asyncio.Lock(), serving=serving
        )
        self._private: dict[int, Cache[RecommenderModel]] = {}
        self.taste: Cache[RecommenderModel] = self._cache(
            ModelSpec(RecommenderModel, None, self._folder / "taste.pickle")
        )
        self.names: Cache[NameIndexModel] = self._cache(ModelSpec(NameIndexModel, None, self._folder / "names.pickle"))

    async def ask(self, member: Member, question: Callable[[Recommender], Answer], *, slow: bool = False) -> Answer:
        """Run `question` in a thread, on a model that knows every play stored so far.

        Questions take turns. One that takes over 100 ms must be picklable and marked `slow`, which runs it in a worker.
        A history whose owner has not run /start may inform nobody else, so it has a model of its own.
        """
        if member.started_at is None and member.id not in self._private:
            self._private[member.id] = self._cache(
                ModelSpec(RecommenderModel, member.id, self._folder / f"taste-{member.id}.pickle")
            )
        cache = self.taste if member.started_at else self._private[member.id]
        return await (cache.ask_apart if slow else cache.ask)(partial(_of_recommender, question))

    def purge(self) -> None:
        files.purge(self._folder)


def _of_recommender(question: Callable[[Recommender], Answer], model: RecommenderModel) -> Answer:
    return question(model.recommender)
