"""Turns chosen candidates into picks, and numbers the songs that are not in the catalog."""

from recommender.picks import Pick, Why
from recommender.world.candidates import Candidate
from recommender.world.context import Context
from recommender.world.knowledge import Track


class Picker:
    def __init__(self, context: Context) -> None:
        self._context, self._catalog = context, context.corpus.catalog
        self._ids: dict[str, int] = {}
        self.tracks: dict[int, Track] = {}
        """The song behind each negative id given out so far."""

    def pick(self, candidate: Candidate) -> Pick:
        context, reason = self._context, candidate.reason
        if candidate.about:
            reason = reason._replace(song=self._id(candidate.about))
        if reason.kind is Why.SAVED and any(reason.song in taste.query.options.liked for taste in context.tastes):
            reason = reason._replace(kind=Why.LIKED)
        if candidate.track and candidate.row is None:
            song = self._id(candidate.track)
        else:
            song = int(self._catalog.ids[candidate.row])
        new = bool(context.members) and not context.eligibility.is_known(candidate.key)
        return Pick(song, candidate.weight, reason, new)

    def _id(self, track: Track) -> int:
        """The catalog's id for a song that a member knows, or else a negative one."""
        if (row := self._context.known_row(track.key)) is not None:
            return int(self._catalog.ids[row])
        song = self._ids.setdefault(track.key, -1 - len(self._ids))
        self.tracks.setdefault(song, track)
        return song
