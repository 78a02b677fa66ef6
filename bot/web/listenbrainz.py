"""The part of ListenBrainz's API that scrobblers call, under /1/. docs/recording.md describes it."""

import asyncio
import logging
import re
from collections import Counter
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import Any

from aiohttp import web

from bot.app import App
from bot.catalog.sql.songs import Song
from bot.clock import Clock, to_ms
from bot.db.faults import explain
from bot.errors import UserError
from bot.history.files.totals import MOST
from bot.history.now_playing import NowPlaying, now_playing
from bot.history.players import linking, listens, submissions
from bot.history.players.inbox import ListenInbox, Receipt
from bot.history.players.submissions import MOST_BYTES, MOST_LISTENS
from bot.history.sql.players import Token
from bot.integrations.spotify_links import track_url

log = logging.getLogger(__name__)

WINDOW_S = 300
LISTENS_A_WINDOW = 30_000  # for each member. A request counts as the listens that it sends or asks for, at least one.
BYTES_A_LISTEN = 10_240  # a larger request counts as more listens
DEFAULT_COUNT = 25
LOOKUPS_AT_ONCE = 2  # of tokens, so that players leave database connections for commands
MEMBER = web.RequestKey("member", int)
BAD_TOKEN = "Invalid authorization token. Get one with /link player."
CORS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Headers": "Authorization, Content-Type",
    "Access-Control-Allow-Methods": "GET, POST, OPTIONS",
    "Access-Control-Expose-Headers": "X-RateLimit-Limit, X-RateLimit-Remaining, X-RateLimit-Reset-In",
}

Endpoint = Callable[[web.Request], Awaitable[dict[str, Any]]]


class Refusal(Exception):
    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


class RateLimit:
    """Each member's allowance in fixed windows of time."""

    def __init__(self, clock: Clock) -> None:
        self._clock, self._window = clock, 0
        self._used = Counter[int]()

    def remaining(self, member: int) -> int:
        window = int(self._clock().timestamp()) // WINDOW_S
        if window != self._window:
            self._window, self._used = window, Counter()
        return max(0, LISTENS_A_WINDOW - self._used[member])

    def spend(self, member: int, amount: int) -> None:
        self._used[member] += amount

    def headers(self, member: int) -> dict[str, str]:
        reset_in = WINDOW_S - int(self._clock().timestamp()) % WINDOW_S
        values = {"Limit": LISTENS_A_WINDOW, "Remaining": self.remaining(member), "Reset-In": reset_in}
        return {f"X-RateLimit-{name}": str(value) for name, value in values.items()}


def routes(app: App) -> list[web.RouteDef]:
    api = _Api(app)
    # Clients join their paths to the address that was typed, which may or may not end in a slash.
    return [
        web.get("/{_:/?}1/validate-token{__:/?}", api.answer(api.validate_token)),
        web.post("/{_:/?}1/submit-listens{__:/?}", api.answer(api.submit_listens)),
        web.get("/{_:/?}1/user/{name}/listens{__:/?}", api.answer(api.listens)),
        web.get("/{_:/?}1/user/{name}/playing-now{__:/?}", api.answer(api.playing_now)),
        web.options("/{_:/?}1/{path:.*}", api.answer(_preflight)),
        web.route("*", "/{_:/?}1/{path:.*}", api.answer(_unknown)),
    ]


class _Api:
    def __init__(self, app: App) -> None:
        self._app, self._inbox, self._limit = app, ListenInbox(app.db, app.clock), RateLimit(app.clock)
        self._accepted: dict[str, Token] = {}  # by secret: the tokens whose latest submission was stored
        self._lookups = asyncio.Semaphore(LOOKUPS_AT_ONCE)
        self._logged_cause: str | None = None  # until a request works again

    def answer(self, endpoint: Endpoint) -> Callable[[web.Request], Awaitable[web.Response]]:
        async def handle(request: web.Request) -> web.Response:
            try:
                response = web.json_response(await endpoint(request))
                self._logged_cause = None
            except Refusal as refusal:
                response = _error(refusal.status, str(refusal))
            except UserError as error:
                response = _error(HTTPStatus.BAD_REQUEST, str(error))
            except ConnectionError:
                raise
            except Exception as error:  # clients keep a listen after a 503, and send it again
                self._log_failure(error)
                response = _error(HTTPStatus.SERVICE_UNAVAILABLE, "Auxcord cannot do that now. Try again later.")
            response.headers.update(CORS | (self._limit.headers(request[MEMBER]) if MEMBER in request else {}))
            return response

        return handle

    def _log_failure(self, error: Exception) -> None:
        """A storage fault is logged once, since every player keeps trying while it lasts."""
        if (cause := explain(error)) is None:
            log.error("A player's request failed", exc_info=error)
        elif cause != self._logged_cause:
            log.error("Players' requests are failing. %s", cause)
            self._logged_cause = cause

    async def validate_token(self, request: web.Request) -> dict[str, Any]:
        if not (secret := _secret(request) or request.query.get("token")):
            raise UserError("You need to provide an Authorization header.")
        if token := await self._look_up(secret):
            return {"code": 200, "message": "Token valid.", "valid": True, "user_name": _user_name(token)}
        return {"code": 200, "message": "Token invalid.", "valid": False}

    async def submit_listens(self, request: web.Request) -> dict[str, Any]:
        """A token that has just worked is not looked up again, since the inbox checks it as it writes."""
        secret = _secret(request)
        token = self._accepted.get(secret) or await self._authenticate(request)
        request[MEMBER] = token.member
        try:
            await self._submit(request, token)
        except BaseException:
            self._accepted.pop(secret, None)
            raise
        self._accepted[secret] = token
        return {"status": "ok"}

    async def _submit(self, request: web.Request, token: Token) -> None:
        body = await _read(request)
        # Navidrome drops a listen after a 429, but sends it again after a 503.
        navidrome = b'"Navidrome' in body or "Navidrome" in request.headers.get("User-Agent", "")
        self._check_rate(token, HTTPStatus.SERVICE_UNAVAILABLE if navidrome else HTTPStatus.TOO_MANY_REQUESTS)
        self._limit.spend(token.member, 1 + len(body) // BYTES_A_LISTEN)
        submission = submissions.parse(body, to_ms(self._app.clock()))
        self._limit.spend(token.member, len(submission.listens) - 1)
        match await self._inbox.submit(token, submission):
            case Receipt.REVOKED:
                raise Refusal(HTTPStatus.UNAUTHORIZED, BAD_TOKEN)
            case Receipt.FULL:
                limit = f"{MOST.plays:,} plays or {MOST.songs:,} different songs"
                raise UserError(f"You have reached the limit of {limit}. Undoing an import makes room.")
            case Receipt.BUSY:
                raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE, "Too many listens are waiting. Try again later.")

    async def listens(self, request: web.Request) -> dict[str, Any]:
        count = _number(request, "count")
        count = DEFAULT_COUNT if count is None else min(count, MOST_LISTENS)
        token = await self._reader(request, cost=max(1, count))
        found = await listens.between(
            self._app, token.member, _number(request, "min_ts"), _number(request, "max_ts"), count
        )
        rows = [
            {"listened_at": at, "user_name": _user_name(token), "track_metadata": _metadata(song)} for at, song in found
        ]
        return {"payload": {"count": len(rows), "listens": rows, "user_id": _user_name(token)}}

    async def playing_now(self, request: web.Request) -> dict[str, Any]:
        token = await self._reader(request, cost=1)
        song = await now_playing(self._app, token.member, ask_accounts=False)
        rows = [{"playing_now": True, "track_metadata": _metadata(song)}] if song and song.artist else []
        return {"payload": {"count": len(rows), "listens": rows, "playing_now": True, "user_id": _user_name(token)}}

    async def _authenticate(self, request: web.Request) -> Token:
        if not (secret := _secret(request)):
            raise Refusal(
                HTTPStatus.UNAUTHORIZED, "You need to provide an Authorization header: Token, then your token."
            )
        if (token := await self._look_up(secret)) is None:
            raise Refusal(HTTPStatus.UNAUTHORIZED, BAD_TOKEN)
        return token

    async def _look_up(self, secret: str) -> Token | None:
        async with self._lookups:
            return await linking.authenticate(self._app, secret)

    async def _reader(self, request: web.Request, cost: int) -> Token:
        """Unlike on ListenBrainz, a history is private: it takes a token, which reads its own member's alone."""
        token = await self._authenticate(request)
        request[MEMBER] = token.member
        self._check_rate(token, HTTPStatus.TOO_MANY_REQUESTS)
        self._limit.spend(token.member, cost)
        if request.match_info["name"] != _user_name(token):
            raise Refusal(HTTPStatus.NOT_FOUND, f"This token reads only the user {_user_name(token)}.")
        return token

    def _check_rate(self, token: Token, status: HTTPStatus) -> None:
        if not self._limit.remaining(token.member):
            raise Refusal(status, f"The limit is {LISTENS_A_WINDOW:,} listens in {WINDOW_S // 60} minutes.")


async def _preflight(_request: web.Request) -> dict[str, Any]:
    return {}


async def _unknown(_request: web.Request) -> dict[str, Any]:
    raise Refusal(HTTPStatus.NOT_FOUND, "Auxcord does not have this part of ListenBrainz's API.")


async def _read(request: web.Request) -> bytes:
    too_large = UserError(f"A submission may have at most {MOST_BYTES:,} bytes.")
    if (request.content_length or 0) > MOST_BYTES:
        raise too_large
    try:
        return await request.clone(client_max_size=MOST_BYTES + 1).read()
    except web.HTTPRequestEntityTooLarge:
        raise too_large from None
    except web.RequestPayloadError:
        raise UserError("The request's body is cut short or wrongly encoded.") from None


def _secret(request: web.Request) -> str:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "token" else ""


def _number(request: web.Request, name: str) -> int | None:
    if (text := request.query.get(name)) is None:
        return None
    if not re.fullmatch(r"[0-9]{1,15}", text):
        raise UserError(f"{name} must be a whole number, and not negative.")
    return int(text)


def _user_name(token: Token) -> str:
    return f"auxcord-{token.member}"


def _metadata(song: Song | NowPlaying) -> dict[str, Any]:
    extras = {"duration_ms": song.duration_ms, "spotify_id": song.spotify_id and track_url(song.spotify_id)}
    names = {"artist_name": song.artist, "track_name": song.title}
    names |= {"release_name": song.album} if song.album else {}
    return names | {"additional_info": {name: value for name, value in extras.items() if value}}


def _error(status: HTTPStatus, message: str) -> web.Response:
    return web.json_response({"code": status, "error": message}, status=status)
