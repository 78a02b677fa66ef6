"""What every music service's client shares: one JSON call, and the ways in which it can fail."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass
from http import HTTPStatus
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import msgspec
from pydantic import HttpUrl
from yarl import URL

from bot.clock import DAY_S

if TYPE_CHECKING:
    import aiohttp

Shape = TypeVar("Shape")

REPLY_LIMIT = 16 << 20
USUAL_WAIT_S = 60
LONGEST_WAIT_S = 7 * DAY_S
NONSENSE = "its reply made no sense"


@dataclass(frozen=True)
class Service:
    """A host with one rate limit."""

    name: str
    gap_s: float  # between two calls
    burst: int = 0  # how many calls may skip the gap when someone is waiting for them


@dataclass(frozen=True)
class Endpoint:
    """One kind of call to a service. It can be broken while the others work."""

    service: Service
    purpose: str

    @property
    def name(self) -> str:
        return f"{self.service.name} {self.purpose}"


class ServiceError(Exception):
    """The service gave no usable answer. The message never holds an address, which may hold a key or a user name."""


class RateLimited(Exception):
    """The service asks for a pause."""

    def __init__(self, wait_s: float = USUAL_WAIT_S) -> None:
        self.wait_s = wait_s


class Gate(Protocol):
    """Decides when a call may be made, and remembers how it went."""

    def turn(self, endpoint: Endpoint) -> AbstractAsyncContextManager[None]: ...

    async def hold(self, service: Service, wait_s: float) -> None: ...


@dataclass(frozen=True)
class Reply:
    status: int
    body: Any  # None if it was not JSON

    def as_a(self, shape: type[Shape]) -> Shape:
        if self.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            raise ServiceError(f"it refused access (HTTP {self.status})")
        if self.status != HTTPStatus.OK:
            raise ServiceError(f"it answered HTTP {self.status}")
        try:
            return msgspec.convert(self.body, shape, strict=False)
        except msgspec.ValidationError:
            raise ServiceError(NONSENSE) from None


def readable(rows: list[Any], shape: type[Shape]) -> list[Shape]:
    """The rows that have this shape. One odd row must not cost the rest."""
    kept = []
    for row in rows:
        with suppress(msgspec.ValidationError):
            kept.append(msgspec.convert(row, shape, strict=False))
    if rows and not kept:
        raise ServiceError(NONSENSE)
    return kept


def rows_of(shape: type[Shape]) -> Callable[[Reply], list[Shape]]:
    """A reader for a reply that is a list of rows."""
    return lambda reply: readable(reply.as_a(list[Any]), shape)


def address(base: HttpUrl, path: str, **query: str | int | Sequence[str]) -> URL:
    """`path` must already be quoted."""
    return URL(f"{str(base).rstrip('/')}/{path}", encoded=True).with_query(query)


class Http:
    def __init__(self, session: "aiohttp.ClientSession", gate: Gate) -> None:
        self._session, self._gate = session, gate

    async def call(
        self,
        endpoint: Endpoint,
        url: URL,
        read: Callable[[Reply], Shape],
        body: object = None,
        headers: Mapping[str, str] | None = None,
    ) -> Shape:
        """GET, or POST a `body`. `read` runs within the turn, so that a reply it rejects counts as a failure."""
        import aiohttp  # slow to import, and most commands call no service

        async with self._gate.turn(endpoint):
            try:
                async with self._session.request(
                    "GET" if body is None else "POST", url, json=body, headers=headers, allow_redirects=False
                ) as response:
                    if response.status == HTTPStatus.TOO_MANY_REQUESTS:
                        raise RateLimited(_wait_s(response.headers))
                    reply = Reply(response.status, await _json(response))
            except TimeoutError:
                raise ServiceError("it took too long to answer") from None
            except aiohttp.ClientError:
                raise ServiceError("it could not be reached") from None
            if response.headers.get("X-RateLimit-Remaining") == "0" or "Retry-After" in response.headers:
                await self._gate.hold(endpoint.service, _wait_s(response.headers))
            return read(reply)


async def _json(response: "aiohttp.ClientResponse") -> Any:
    data = bytearray()
    async for chunk in response.content.iter_any():
        data += chunk
        if len(data) > REPLY_LIMIT:
            raise ServiceError("its reply was far too large")
    try:
        return msgspec.json.decode(data)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None


def _wait_s(headers: Mapping[str, str]) -> float:
    for name in ("Retry-After", "X-RateLimit-Reset-In"):
        with suppress(KeyError, ValueError):
            return min(max(1, float(headers[name])), LONGEST_WAIT_S)
    return USUAL_WAIT_S
