"""Asks an outside service: from the cache if it can, otherwise in turn, and again after a passing fault."""

import hashlib
import time
from base64 import b64encode
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar
from urllib.parse import quote

import httpx2
from django.conf import settings
from django.utils.http import parse_http_date_safe
from redis import RedisError

from retrieval.sources import caching
from retrieval.sources.errors import NotFound, SourceFailed
from retrieval.sources.pacing import Closure, Gate, Pause, Rate
from retrieval.sources.transfer import MEGABYTE, Reply, TransferFailed, transfer

T = TypeVar("T")

ATTEMPTS = 3
MAX_REPLY_BYTES = 10 * MEGABYTE
MAX_REDIRECTS = 3
LONGEST_PAUSE = 15
COOL_DOWN = 60
LONGEST_CLOSURE = 24 * 60 * 60
_PASSING_FAULTS = {429, 500, 502, 503, 504}


class Glitch(Exception):
    """Raised by a reader for a reply that is wrong, but likely to be right if asked for again."""


@dataclass(frozen=True, kw_only=True)
class Service:
    name: str
    label: str
    url_setting: str
    rate: Callable[[], Rate]
    key_setting: str = ""
    key_header: tuple[str, str] = ("Authorization", "Bearer {}")
    accept: str = "application/json"
    rest_after: Callable[[Reply], Pause | Closure | None] = lambda reply: None
    """Reads the service's own ways of asking for a break, which may come with a good reply."""
    refusals: Mapping[int, str] = field(default_factory=dict)
    """What a status means at this service, where that is not the usual."""

    @property
    def url(self) -> httpx2.URL:
        return httpx2.URL(getattr(settings, self.url_setting))

    @property
    def key(self) -> str:
        return getattr(settings, self.key_setting) if self.key_setting else ""

    def ask(
        self,
        path: str,
        params: Mapping[str, str | int] | None = None,
        *,
        read: Callable[[bytes], T],
        json: object = None,
    ) -> T:
        """GET, or POST `json`. `read` raises ValueError for a malformed body, and only what it accepts is cached."""
        address = str(self.url.copy_with(userinfo=b"")).rstrip("/") + path
        method = "GET" if json is None else "POST"
        request = httpx2.Request(method, address, params=params, json=json, headers=self._headers())
        try:
            if (body := caching.recall(request)) is not None:
                return read(body)
            return self._fetch(request, read)
        except TransferFailed as error:
            raise SourceFailed(f"{self.label} {error}.") from None
        except (ValueError, RecursionError, httpx2.InvalidURL) as error:
            raise SourceFailed(f"{self.label} sent a reply that Labmap cannot read.") from error
        except RedisError as error:
            raise SourceFailed(f"{self.label} cannot be asked while Valkey, which paces requests, is down.") from error

    def _headers(self) -> dict[str, str]:
        headers = {"Accept": self.accept}
        if self.url.userinfo:  # moved out of the address, which gets logged
            headers["Authorization"] = (
                f"Basic {b64encode(f'{self.url.username}:{self.url.password}'.encode()).decode()}"
            )
        if self.key:
            header, template = self.key_header
            headers[header] = template.format(self.key)
        return headers

    def _gate(self) -> Gate:
        # A key brings a budget of its own, so setting one lifts a closure.
        account = f"{self.url.copy_with(userinfo=b'')} {bool(self.key)}"
        digest = hashlib.sha256(account.encode()).hexdigest()[:16]
        return Gate(f"labmap-sources:{self.name}:{digest}", self.label, self.rate())

    def _fetch(self, request: httpx2.Request, read: Callable[[bytes], T]) -> T:
        gate, deadline = self._gate(), time.monotonic() + settings.LABMAP_SOURCE_WAIT
        for attempt in range(1, ATTEMPTS + 1):
            with gate.turn(deadline=deadline):
                reply = self._send(request)
                if rest := self.rest_after(reply) or _usual_rest(reply, attempt):
                    gate.hold(rest)
            if reply.status == 200:
                try:
                    result = read(reply.body)
                except Glitch as glitch:
                    failure = SourceFailed(f"{self.label} {glitch}.")
                    continue
                caching.remember(request, reply.body)
                return result
            if isinstance(rest, Closure):
                raise SourceFailed(f"{self.label} {rest.cause}.")
            failure = self._refusal(reply.status)
            if reply.status not in _PASSING_FAULTS:
                break
        raise failure

    def _send(self, request: httpx2.Request) -> Reply:
        deadline = time.monotonic() + settings.LABMAP_SOURCE_TIMEOUT
        for _ in range(MAX_REDIRECTS + 1):
            reply = transfer(request, deadline=deadline, max_bytes=MAX_REPLY_BYTES)
            if not reply.location:
                return reply
            target = request.url.join(reply.location)
            if origin(target) != origin(self.url):  # the key and the search terms are meant for this service alone
                raise TransferFailed(f"redirected to another site, so check {self.url_setting}")
            request = httpx2.Request(request.method, target, headers=request.headers, content=request.content)
        raise TransferFailed("redirected too many times")

    def _refusal(self, status: int) -> SourceFailed:
        if status == 404:
            return NotFound(f"{self.label} has nothing at the address that was asked for (HTTP 404).")
        if status in self.refusals:
            cause = self.refusals[status]
        elif status in {401, 403} and self.key:
            cause = f"refused the key in {self.key_setting}"
        else:
            cause = "is out of order" if status >= 500 else "refused the request"
        return SourceFailed(f"{self.label} {cause} (HTTP {status}).")


def origin(url: httpx2.URL) -> tuple[str, str, int | None]:
    return url.scheme, url.host, url.port


def in_path(doi: str) -> str:
    """Slashes stay, as the services document them, unless they would make a ".." climb the path."""
    return quote(doi, safe="" if "/." in doi else "/")


def retry_after(reply: Reply) -> float | None:
    if moment := parse_http_date_safe(reply.headers.get("Retry-After", "")):
        return max(0, moment - time.time())
    return reply.number("Retry-After")


def throttled(seconds: float) -> Closure:
    seconds = min(seconds, LONGEST_CLOSURE)
    until = time.strftime("%H:%M", time.gmtime(time.time() + seconds + 59))
    return Closure(seconds, f"is limiting requests, and will not be asked again until {until} UTC")


def _usual_rest(reply: Reply, attempt: int) -> Pause | Closure | None:
    if reply.status not in _PASSING_FAULTS:
        return None
    seconds = retry_after(reply) or 2**attempt
    if seconds > LONGEST_PAUSE:
        return throttled(seconds)
    return throttled(COOL_DOWN) if reply.status == 429 and attempt == ATTEMPTS else Pause(seconds)
