"""Finds each song's Spotify track. An uncertain match counts as not found."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from bot.app import App
from bot.catalog.sql.songs import NAMESAKE_GAP_MS, Song
from bot.integrations.spotify import Api, SpotifyTrack
from bot.integrations.spotify_links import track_in
from bot.playlists.house.calls import House, QuotaGroup, Rejected, SpotifyUnavailable
from bot.playlists.sql import spotify_playlists
from bot.recommend.suggestions import ARTIST_CAP
from recommender.names import artist_key, song_key
from recommender.names.keys import lowered, without_credits

MOST_SEARCHES = 100  # for one playlist: the daily quota is shared by everyone


@dataclass
class Matched:
    songs: list[Song] = field(default_factory=list)  # each with its Spotify id, replacements included
    not_found: list[Song] = field(default_factory=list)
    not_searched: list[Song] = field(default_factory=list)  # to spare the quota, or because it is used up
    replacements: list[Song] = field(default_factory=list)


async def match(app: App, house: House, wanted: Sequence[Song], spares: Sequence[Song]) -> Matched:
    """Raises `Unavailable` if search is out of reach and most of the songs need it."""
    now = app.clock()
    async with app.db.read() as conn:
        finder = _Finder(house, await spotify_playlists.searched(conn, [*wanted, *spares], now))
    matched, taken = Matched(), set[str]()

    async def take(song: Song) -> bool | None:
        """Whether the song is on Spotify. None when that could not be asked."""
        track = await finder.track_of(song)
        if track and track not in taken:
            taken.add(track)
            matched.songs.append(replace(song, spotify_id=track))
        return None if track is None else bool(track)

    for song in wanted:
        if not (found := await take(song)):
            (matched.not_searched if found is None else matched.not_found).append(song)
    kept, gaps = len(matched.songs), len(matched.not_found) + len(matched.not_searched)
    artist_cap = max([ARTIST_CAP, *_by_artist(wanted).values()])  # a list may be meant to have more
    for song in spares:
        if len(matched.songs) < kept + gaps and _by_artist(matched.songs)[artist_key(song.artist)] < artist_cap:
            await take(song)
    matched.replacements = matched.songs[kept:]

    if finder.learned:
        async with app.db.write() as conn:
            await spotify_playlists.note_searches(conn, finder.learned, now)
    if finder.fault and 2 * len(matched.not_searched) > len(wanted):
        raise finder.fault
    return matched


def certain_track(song: Song, tracks: Sequence[SpotifyTrack]) -> str | None:
    """The same recording by name and length. Namesakes that only an unknown length could tell apart give None."""
    key = song_key(song.artist, song.title)
    same = [track for track in tracks if track.id and key in _keys(track)]
    if length := song.duration_ms:
        same = [track for track in same if abs((track.duration_ms or length) - length) <= NAMESAKE_GAP_MS]
    elif (lengths := [track.duration_ms for track in same if track.duration_ms]) and (
        max(lengths) - min(lengths) > NAMESAKE_GAP_MS
    ):
        return None
    return same[0].id if same else None


def _by_artist(songs: Sequence[Song]) -> Counter[str]:
    return Counter(artist_key(song.artist) for song in songs)


def _keys(track: SpotifyTrack) -> set[str]:
    """Other services credit a duet to both artists in one name."""
    credits = [*track.artists[:1], " & ".join(track.artists), ", ".join(track.artists)]
    return {song_key(credit, track.title) for credit in credits}


class _Finder:
    def __init__(self, house: House, remembered: dict[int, str | None]) -> None:
        self.learned: dict[Song, str | None] = {}
        self.fault: SpotifyUnavailable | None = None
        self._house, self._remembered = house, remembered
        self._searches = 0

    async def track_of(self, song: Song) -> str | None:
        """Its id, empty if Spotify lacks it, or None if Spotify could not be asked."""
        if track := track_in(song.spotify_id):
            return track
        if song.id in self._remembered:
            return self._remembered[song.id] or ""
        if self.fault or self._searches == MOST_SEARCHES:
            return None
        self._searches += 1
        search = partial(Api.search, artist=song.artist, title=without_credits(lowered(song.title)))
        try:
            self.learned[song] = certain_track(song, await self._house.call(search, QuotaGroup.SEARCH))
        except Rejected:
            return ""
        except SpotifyUnavailable as fault:
            self.fault = fault
            return None
        return self.learned[song] or ""
