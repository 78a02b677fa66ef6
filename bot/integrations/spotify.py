"""Spotify's Web API through spotipy. Each call is one attempt that blocks, so it belongs in a worker thread.

spotipy and requests are slow to import, and most commands call neither, so they are imported where they are used.
"""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from pydantic import Field, HttpUrl, SecretStr

from bot.settings import Environment

if TYPE_CHECKING:
    import requests
    import spotipy

# These print tokens and the client secret.
for _name in ("spotipy.client", "spotipy.oauth2"):
    logging.getLogger(_name).disabled = True

SCOPES = "playlist-modify-private playlist-modify-public playlist-read-private"
ITEMS_A_WRITE = 100
ITEMS_A_PAGE = 50
RESULTS_A_SEARCH = 10


class SpotifySettings(Environment):
    spotify_client_id: str | None = None
    spotify_client_secret: SecretStr | None = None
    spotify_redirect_uri: str = "http://127.0.0.1:8888/callback"
    spotify_key: SecretStr | None = Field(default=None, min_length=32)
    spotify_api_url: HttpUrl = HttpUrl("https://api.spotify.com/v1")
    spotify_accounts_url: HttpUrl = HttpUrl("https://accounts.spotify.com")
    spotify_timeout_s: float = Field(default=10, gt=0, le=20)

    @property
    def configured(self) -> bool:
        return bool(self.spotify_client_id and self.spotify_client_secret)


class SpotifyError(Exception):
    """A call that failed. Its message holds no token."""


class NoAnswer(SpotifyError):
    """A timeout, a broken connection or a server error. The request may have taken effect all the same."""


class Throttled(SpotifyError):
    """A 429: the app's rate limit or, with `quota`, the allowance of one group of endpoints."""

    def __init__(self, retry_after: str, quota: bool) -> None:
        super().__init__("its quota is used up" if quota else "its rate limit was reached")
        unstated = timedelta(hours=1) if quota else timedelta(seconds=30)
        self.wait = timedelta(seconds=int(retry_after)) if re.fullmatch(r"\d{1,8}", retry_after) else unstated
        self.quota = quota


class GrantDead(SpotifyError):
    """`invalid_grant`: only a new sign-in helps."""


class TokenStale(SpotifyError):
    """A 401."""


class NotAllowed(SpotifyError):
    """Spotify will not serve this app or account until the operator acts."""


class Missing(SpotifyError):
    """There is no such playlist, or none that this account may use."""


@dataclass(frozen=True)
class Tokens:
    access: str = field(repr=False)
    refresh: str = field(repr=False)
    lasts_s: int


@dataclass(frozen=True)
class SpotifyTrack:
    id: str | None  # none for a local file
    artists: list[str]
    title: str
    duration_ms: int | None


@dataclass(frozen=True)
class TrackPage:
    tracks: list[SpotifyTrack]
    total: int
    more: bool


class Accounts:
    """The sign-in service. Nothing is cached: spotipy's own cache is a plain file."""

    def __init__(self, settings: SpotifySettings) -> None:
        import requests
        import spotipy

        assert settings.spotify_client_secret
        session = requests.Session()
        session.hooks["response"].append(_check_status)
        self._oauth = spotipy.SpotifyOAuth(
            settings.spotify_client_id,
            settings.spotify_client_secret.get_secret_value(),
            settings.spotify_redirect_uri,
            scope=SCOPES,
            show_dialog=True,
            open_browser=False,
            cache_handler=spotipy.MemoryCacheHandler(),
            requests_session=session,
            requests_timeout=settings.spotify_timeout_s,
        )
        base = str(settings.spotify_accounts_url).rstrip("/")
        self._oauth.OAUTH_AUTHORIZE_URL, self._oauth.OAUTH_TOKEN_URL = f"{base}/authorize", f"{base}/api/token"

    def consent_url(self, state: str) -> str:
        return str(self._oauth.get_authorize_url(state))

    def redeem(self, code: str) -> Tokens:
        with _faults():
            self._oauth.get_access_token(code, as_dict=False, check_cache=False)
            return _tokens(self._oauth.cache_handler.get_cached_token())

    def renew(self, refresh_token: str) -> Tokens:
        with _faults():
            return _tokens(self._oauth.refresh_access_token(refresh_token))


class Api:
    def __init__(self, settings: SpotifySettings, access_token: str) -> None:
        import requests
        import spotipy

        # Given a session, spotipy neither retries nor sleeps, and its errors keep their true status and headers.
        self._api = spotipy.Spotify(
            auth=access_token, requests_session=requests.Session(), requests_timeout=settings.spotify_timeout_s
        )
        self._api.prefix = str(settings.spotify_api_url).rstrip("/") + "/"

    def me(self) -> tuple[str, str]:
        """The account's lasting id and its name."""
        with _faults():
            user = self._api.me()
            return user.get("account_id") or user["id"], user.get("display_name") or user["id"]

    def search(self, artist: str, title: str) -> list[SpotifyTrack]:
        with _faults():
            found = self._api.search(f"track:{_terms(title)} artist:{_terms(artist)}", limit=RESULTS_A_SEARCH)
            return [_track(item) for item in found["tracks"]["items"] if item and item.get("is_playable", True)]

    def name_of(self, playlist: str) -> str:
        with _faults(missing=(403, 404)):
            return str(self._api.playlist(playlist, fields="name")["name"] or "")

    def page(self, playlist: str, offset: int) -> TrackPage:
        """Songs only: episodes and withdrawn tracks are passed over."""
        with _faults(missing=(403, 404)):
            page = self._api.playlist_items(playlist, limit=ITEMS_A_PAGE, offset=offset)
            items = [entry.get("item") for entry in page["items"] if entry]
            tracks = [_track(item) for item in items if item and item.get("type") != "episode" and item.get("name")]
            return TrackPage(tracks, page["total"], bool(page["next"]))

    def create(self, name: str, description: str) -> str:
        with _faults():
            return str(self._api.current_user_playlist_create(name, public=False, description=description)["id"])

    def described_with(self, mark: str) -> str | None:
        """The account's playlist whose description holds `mark`."""
        with _faults():
            offset = 0
            while True:
                page = self._api.current_user_playlists(ITEMS_A_PAGE, offset)
                for playlist in filter(None, page["items"]):
                    if mark in (playlist.get("description") or ""):
                        return str(playlist["id"])
                if not page["next"]:
                    return None
                offset += ITEMS_A_PAGE

    def describe(self, playlist: str, name: str, description: str) -> None:
        with _faults(missing=(404,)):
            self._api.playlist_change_details(playlist, name=name, description=description)

    def replace(self, playlist: str, tracks: Sequence[str]) -> None:
        with _faults(missing=(404,)):
            self._api.playlist_replace_items(playlist, tracks)

    def append(self, playlist: str, tracks: Sequence[str]) -> None:
        with _faults(missing=(404,)):
            # spotipy's playlist_add_items posts a bare array, where Spotify's reference has an object.
            self._api._post(f"playlists/{playlist}/items", payload={"uris": [f"spotify:track:{id_}" for id_ in tracks]})


def _terms(text: str) -> str:
    """Words that cannot be read as a filter. Search finds nothing for a curly apostrophe, and needs none."""
    return " ".join(re.sub(r'[":()\[\]]|\s-\s', " ", re.sub("['’‘`]", "", text)).split())[:100]


def _track(item: dict[str, Any]) -> SpotifyTrack:
    artists = [artist["name"] for artist in item.get("artists") or () if artist.get("name")]
    return SpotifyTrack(item.get("id"), artists, item["name"], item.get("duration_ms"))


def _tokens(reply: dict[str, Any]) -> Tokens:
    return Tokens(reply["access_token"], reply["refresh_token"], reply["expires_in"])


def _check_status(response: "requests.Response", **_: object) -> None:
    """spotipy's sign-in errors lose the status and `Retry-After`, so these two are caught before it sees them."""
    if response.status_code == 429:
        raise Throttled(response.headers.get("Retry-After", ""), quota=False)
    if response.status_code >= 500:
        raise NoAnswer(f"it answered with error {response.status_code}")


@contextmanager
def _faults(*, missing: tuple[int, ...] = ()) -> Iterator[None]:
    """`missing` holds the statuses which, for this call, mean that the playlist is out of reach."""
    import requests
    import spotipy

    try:
        yield
    except spotipy.SpotifyException as error:
        raise _fault(error, missing) from None
    except spotipy.SpotifyOauthError as error:
        if error.error == "invalid_grant":
            raise GrantDead("the sign-in has expired or was withdrawn") from None
        raise NotAllowed("check AUXCORD_SPOTIFY_CLIENT_ID and AUXCORD_SPOTIFY_CLIENT_SECRET") from None
    except requests.RequestException:
        raise NoAnswer("it did not answer") from None
    except (KeyError, TypeError, AttributeError):
        raise NoAnswer("its answer could not be read") from None


def _fault(error: "spotipy.SpotifyException", missing: tuple[int, ...]) -> SpotifyError:
    status = error.http_status
    if status == 429:
        return Throttled(error.headers.get("Retry-After", ""), quota=error.reason == "QUOTA_EXCEEDED")
    if status == 401:
        return TokenStale("it did not accept the token")
    if status == 403 and (status not in missing or re.search("registered|premium", error.msg, re.IGNORECASE)):
        return NotAllowed(
            "add the house account under User Management in the Developer Dashboard, "
            "and check that the app's owner has Premium"
        )
    if status in missing:
        return Missing("it has no such playlist")
    return (NoAnswer if status >= 500 else SpotifyError)(f"it answered with error {status}")
