"""Reading a playlist from its Spotify link, for the request at hand only."""

import re
from functools import partial

import polars as pl

from bot.app import App
from bot.catalog.sql.songs import DESCRIPTION
from bot.errors import UserError
from bot.integrations import spotify
from bot.integrations.spotify import Api, SpotifyTrack
from bot.integrations.spotify_links import playlist_in
from bot.playlists.house.calls import House, SpotifyUnavailable

MOST_SONGS = 2_000  # each 50 cost a call of a small daily quota
ANY_LINK = re.compile(r"https?://|spotify:\w+:|spotify\.(?:com|link)/")
INSTEAD = "Give it as a file instead: an Exportify CSV, an M3U, or lines of “artist - title”."


def linked_playlist(text: str) -> str | None:
    """The id in a playlist's link or URI. None for text that is no link at all."""
    if playlist := playlist_in(text):
        return playlist
    if ANY_LINK.search(text):
        raise UserError("That link is not to a Spotify playlist. One starts with open.spotify.com/playlist/.")
    return None


async def read(app: App, member: int, playlist: str) -> tuple[str, pl.DataFrame]:
    """Its name, and a description of each song."""
    try:
        house = await House.open(app, member)
        name = await house.call(partial(Api.name_of, playlist=playlist))
        tracks = await _tracks(house, playlist)
    except SpotifyUnavailable as fault:
        raise UserError(f"{fault} So that link cannot be read. {INSTEAD}") from None
    except spotify.Missing:
        cause = "it is private, deleted, or one that Spotify makes itself"
        raise UserError(f"Spotify does not let the bot read that playlist: {cause}. {INSTEAD}") from None
    rows = [("; ".join(one.artists), one.title, "", one.id, one.duration_ms) for one in tracks if one.artists]
    if not rows:
        raise UserError("That playlist holds no songs.")
    return name or "Playlist", pl.DataFrame(rows, DESCRIPTION, orient="row")


async def _tracks(house: House, playlist: str) -> list[SpotifyTrack]:
    tracks: list[SpotifyTrack] = []
    for offset in range(0, MOST_SONGS, spotify.ITEMS_A_PAGE):
        page = await house.call(partial(Api.page, playlist=playlist, offset=offset))
        if page.total > MOST_SONGS:
            raise UserError(f"That playlist has {page.total:,} songs, and a link may have {MOST_SONGS:,}. {INSTEAD}")
        tracks += page.tracks
        if not page.more:
            break
    return tracks
