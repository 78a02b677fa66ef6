"""Fetching what the recommender asks to know, round by round."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from typing import Any

from bot.catalog.sql import songs
from bot.catalog.world import calls, chains
from bot.catalog.world.chains import ArtistName, by_id, together
from bot.catalog.world.fetcher import CachedCall, Fetcher
from bot.integrations.music import ListedSong, NamedSong
from bot.members.context import RequestContext
from recommender import Facts, Kind, Lookup, Rounds, World
from recommender.names import artist_key

Plan = Callable[[World], Awaitable[Sequence[Lookup]]]  # the next look-ups, given what is known so far
Replies = dict[Lookup, Any]

LASTFM_SONGS_A_REQUEST = 8


async def gather(fetcher: Fetcher, viewer: RequestContext, plan: Plan, *, urgent_only: bool = False) -> World:
    """Follow a plan to its end. A song of the catalog is sent under the name by which `viewer` knows it.

    A request fetches only the urgent look-ups, and takes the others from the cache. So does `urgent_only`.
    """
    known, everything = World(), fetcher.background and not urgent_only
    while True:
        with fetcher.deadline.paused():
            lookups = await plan(known)
        if not lookups:
            return known
        names = await _names(fetcher, viewer, lookups)
        fetched = {one: name for one, name in names.items() if one.urgent or everything}
        cached = {one: name for one, name in names.items() if one not in fetched}
        replies = await _Round(fetcher, fetched, fetch=True).replies() | await _Round(fetcher, cached, False).replies()
        known.update({one: replies.get(one) for one in lookups})


async def gather_for(fetcher: Fetcher, ctx: RequestContext, rounds: Rounds, *, urgent_only: bool = False) -> World:
    """`gather` what the member's model wants to know for a question."""

    async def plan(known: World) -> list[Lookup]:
        return await fetcher.app.models.ask(ctx.member, lambda model: rounds.lookups(model.corpus, known))

    return await gather(fetcher, ctx, plan, urgent_only=urgent_only)


async def _names(fetcher: Fetcher, viewer: RequestContext, lookups: Sequence[Lookup]) -> dict[Lookup, NamedSong]:
    """The model's spelling of a member's song may be someone else's, or erased by now, so it is never sent."""
    stored = {}
    if ids := {one.song for one in lookups if one.song is not None}:
        async with fetcher.app.db.read() as conn:
            stored = await songs.get(conn, ids, viewer)
    names = {}
    for one in lookups:
        if one.song is None:
            names[one] = NamedSong(one.artist, one.title)
        elif song := stored.get(one.song):
            credit = song.artists or (song.artist,)
            meant = [artist for artist in credit if artist_key(artist) == one.key]
            names[one] = NamedSong("; ".join(meant[:1] or credit), song.title)
    return names


class _Round:
    """One round's look-ups, with the services working side by side."""

    def __init__(self, fetcher: Fetcher, names: Mapping[Lookup, NamedSong], fetch: bool) -> None:
        self._fetcher, self._names, self._fetch = fetcher, names, fetch
        self._of: defaultdict[Kind, list[Lookup]] = defaultdict(list)
        for one in names:
            self._of[one.kind].append(one)

    async def replies(self) -> Replies:
        return await _merged(
            self._by_text(Kind.PLAYLIST_SEARCH, calls.PLAYLIST_SEARCH),
            self._by_text(Kind.ARTIST_SEARCH, calls.ARTIST_SEARCH),
            self._song_searches(),
            self._about_artists(),
            self._get(calls.PLAYLIST_SONGS, {one: int(one.key) for one in self._of[Kind.PLAYLIST_SONGS]}),
            self._about_recordings(),
            self._sounds(),
            self._genre_songs(),
        )

    async def _get(self, call: CachedCall[Any, Any], ids: Mapping[Lookup, Any]) -> Replies:
        return await by_id(self._fetcher, call, ids, self._fetch)

    async def _by_text(self, kind: Kind, call: CachedCall[str, Any]) -> Replies:
        return await self._get(call, {one: (one.title or one.artist).casefold() for one in self._of[kind]})

    async def _song_searches(self) -> Replies:
        found = await self._by_text(Kind.SONG_SEARCH, calls.SONG_SEARCH)
        return {one: calls.tracks(listed) for one, listed in found.items()}

    async def _about_artists(self) -> Replies:
        tops, related, playlists = (
            self._of[kind] for kind in (Kind.TOP_SONGS, Kind.RELATED_ARTISTS, Kind.ARTIST_PLAYLISTS)
        )
        asked = (*tops, *related, *playlists)
        ids: dict[Lookup, int | None] = {one: int(ref) for one in asked if (ref := _ref(one, calls.DEEZER))}
        unknown = {one: ArtistName(*self._names[one][:2]) for one in asked if one not in ids}
        found = await chains.deezer_artists(self._fetcher, dict.fromkeys(unknown.values()), self._fetch)
        ids |= {one: found[artist] for one, artist in unknown.items() if artist in found}
        names = {one: self._names[one].artist for one in tops}
        replies = await _merged(
            self._get(calls.RELATED_ARTISTS, _part(ids, related)),
            self._get(calls.ARTIST_PLAYLISTS, _part(ids, playlists)),
            chains.top_songs(self._fetcher, _part(ids, tops), names, self._fetch),
        )
        return replies | await self._related_by_listenbrainz([one for one in related if not replies.get(one)])

    async def _related_by_listenbrainz(self, lookups: list[Lookup]) -> Replies:
        """For the artists on whom Deezer has nothing. It takes a second for each, so no request waits for it."""
        fetch = self._fetch and self._fetcher.background
        songs = {one: self._names[one] for one in lookups if self._names[one].title}
        recordings = await by_id(self._fetcher, calls.RECORDING, songs, fetch)
        artists = {one: recording.artist_mbid for one, recording in recordings.items() if recording}
        return _found(await by_id(self._fetcher, calls.SIMILAR_ARTISTS, artists, fetch))

    async def _about_recordings(self) -> Replies:
        similar, facts, listeners = (self._of[kind] for kind in (Kind.SIMILAR_SONGS, Kind.FACTS, Kind.LISTENERS))
        asked = (*similar, *facts, *listeners)
        ids: dict[Lookup, str | None] = {one: ref for one in asked if (ref := _ref(one, calls.MUSICBRAINZ))}
        unknown = {one: self._names[one] for one in asked if one not in ids}
        found = await chains.recordings(self._fetcher, list(unknown.values()), self._fetch)
        ids |= {one: found[song] for one, song in unknown.items() if song in found}
        alike, described, counted = await together(
            self._get(calls.SIMILAR_SONGS, _part(ids, similar)),
            self._get(calls.FACTS, _part(ids, facts)),
            self._get(calls.LISTENERS, _part(ids, listeners)),
        )
        return (
            alike
            | await self._similar_by_lastfm([one for one in similar if not alike.get(one)], similar)
            | {one: Facts(row.year, row.genres) if row else Facts() for one, row in described.items()}
            | {one: count or 0 for one, count in counted.items()}
        )

    async def _similar_by_lastfm(self, lacking: list[Lookup], asked: list[Lookup]) -> Replies:
        """For the songs on which ListenBrainz has nothing. It takes a call for each, so a request asks for few."""
        first = set(asked if self._fetcher.background else asked[:LASTFM_SONGS_A_REQUEST])
        await self._get(calls.LASTFM_SIMILAR, {one: self._names[one] for one in lacking if one in first})
        return _found(await by_id(self._fetcher, calls.LASTFM_SIMILAR, _part(self._names, lacking), fetch=False))

    async def _sounds(self) -> Replies:
        ids = await self._get(calls.SPOTIFY_ID, _part(self._names, self._of[Kind.SOUND]))
        return {one: features or {} for one, features in (await self._get(calls.FEATURES, ids)).items()}

    async def _genre_songs(self) -> Replies:
        tagged = await self._by_text(Kind.GENRE_SONGS, calls.TAGGED)
        facts = await self._fetcher.get(
            calls.FACTS, (mbid for ids in tagged.values() for mbid in ids), fetch=self._fetch
        )
        return {
            one: calls.tracks(
                ListedSong(row.artist, row.title, duration_ms=row.duration_ms, recording=mbid)
                for mbid in ids
                if (row := facts[mbid]) and row.artist and row.title
            )
            for one, ids in tagged.items()
            if all(mbid in facts for mbid in ids)
        }


async def _merged(*parts: Coroutine[Any, Any, Replies]) -> Replies:
    return {one: reply for part in await together(*parts) for one, reply in part.items()}


def _ref(lookup: Lookup, prefix: str) -> str:
    return lookup.ref.removeprefix(prefix) if lookup.ref.startswith(prefix) else ""


def _part(values: Mapping[Lookup, Any], lookups: Sequence[Lookup]) -> Replies:
    return {one: values[one] for one in lookups if one in values}


def _found(replies: Replies) -> Replies:
    return {one: reply for one, reply in replies.items() if reply}
