"""The playlists that were made, and how each one stands."""

from dataclasses import dataclass

from bot.app import App
from bot.errors import NextStep, UserError
from bot.integrations.spotify_links import playlist_url
from bot.playlists import making, schedules
from bot.playlists.house import calls
from bot.playlists.recipes import Timing
from bot.playlists.sql.house_playlists import HousePlaylist


@dataclass(frozen=True)
class ListedPlaylist:
    playlist: HousePlaylist
    timing: Timing | None  # None without a schedule
    paused: bool  # its owner has hidden on its server, or left it
    behind: bool  # Spotify is set up, and lacks its latest songs

    @property
    def url(self) -> str | None:
        return self.playlist.spotify_id and playlist_url(self.playlist.spotify_id)


async def within_reach(app: App, member: int, guild: int | None) -> list[HousePlaylist]:
    """The server's mix and the member's own, which they can reach from any server and even while hidden."""
    shared = await schedules.server_mix(app, guild) if guild else None
    return [*filter(None, [shared]), *await making.mine(app, member)]


async def describe(app: App, playlist: HousePlaylist) -> ListedPlaylist:
    timing = await schedules.current_timing(app, playlist) if playlist.schedule else None
    paused = timing is not None and await schedules.listener(app, playlist) is None
    return ListedPlaylist(playlist, timing, paused, playlist.pending and await calls.is_set_up(app))


async def why_none(app: App) -> UserError:
    """The error that explains why a member has no playlists."""
    if await calls.is_set_up(app):
        return UserError("There are no playlists yet.", NextStep("playlist create", "makes one"))
    return UserError(
        f"{calls.NOT_SET_UP} So only scheduled playlists are kept.", NextStep("playlist auto", "starts one")
    )
