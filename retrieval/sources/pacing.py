"""Rate limits and cool-downs, kept in Valkey so that all workers count as the one client that a service sees."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache

from django.conf import settings
from redis import Redis
from redis.exceptions import LockError

from retrieval.sources.errors import SourceFailed

# Takes a turn and returns 0, or returns the milliseconds until one may be free. The clock is Valkey's, the only one
# that all workers share.
_TAKE_TURN = """
local turns, pause, count, period = KEYS[1], KEYS[2], tonumber(ARGV[1]), tonumber(ARGV[2])
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
local oldest = redis.call('LINDEX', turns, count - 1) or 0
local wait = math.max(redis.call('PTTL', pause), oldest + period - now)
if wait > 0 then return wait end
redis.call('LPUSH', turns, now)
redis.call('LTRIM', turns, 0, count - 1)
redis.call('EXPIRE', turns, 3600)
return 0
"""


@dataclass(frozen=True)
class Rate:
    requests: int
    seconds: float
    one_at_a_time: bool = False


@dataclass(frozen=True)
class Pause:
    """A short break, which requests wait out."""

    seconds: float


@dataclass(frozen=True)
class Closure:
    """A long break, during which requests fail at once."""

    seconds: float
    cause: str


@dataclass(frozen=True)
class Gate:
    """The way to one service."""

    key: str
    label: str
    rate: Rate

    @contextmanager
    def turn(self, *, deadline: float) -> Iterator[None]:
        """Wait until a request may be sent, but not beyond `deadline` on the monotonic clock."""
        self._refuse_if_closed()
        with self._connection(deadline):
            while wait := self._take_turn():
                if time.monotonic() + wait > deadline:
                    raise self._busy()
                time.sleep(wait)
            yield

    def hold(self, rest: Pause | Closure) -> None:
        if isinstance(rest, Closure):
            _valkey().set(f"{self.key}:closed", rest.cause, px=max(1, math.ceil(rest.seconds * 1000)))
        elif (milliseconds := _paced(rest.seconds)) > 0:
            _valkey().set(f"{self.key}:pause", 1, px=milliseconds)

    def _take_turn(self) -> float:
        self._refuse_if_closed()
        wait: int = _valkey().register_script(_TAKE_TURN)(
            keys=[f"{self.key}:turns", f"{self.key}:pause"], args=[self.rate.requests, _paced(self.rate.seconds)]
        )
        return wait / 1000

    def _refuse_if_closed(self) -> None:
        if cause := _valkey().get(f"{self.key}:closed"):
            raise SourceFailed(f"{self.label} {cause!s}.")

    @contextmanager
    def _connection(self, deadline: float) -> Iterator[None]:
        if not (self.rate.one_at_a_time and settings.LABMAP_SOURCE_PACING):
            yield
            return
        patience = max(0, deadline - time.monotonic())
        # The lock expires, so that a worker that dies with it holds up the others no longer than a slow one could.
        lock = _valkey().lock(f"{self.key}:lock", timeout=patience + settings.LABMAP_SOURCE_TIMEOUT + 1, sleep=0.05)
        if not lock.acquire(blocking_timeout=patience):
            raise self._busy()
        try:
            yield
        finally:
            with suppress(LockError):
                lock.release()

    def _busy(self) -> SourceFailed:
        return SourceFailed(f"{self.label} was not asked, because its rate limit left no turn free in time.")


def _paced(seconds: float) -> int:
    return math.ceil(seconds * settings.LABMAP_SOURCE_PACING * 1000)


@cache
def _valkey() -> Redis:
    return Redis.from_url(settings.REDIS_URL, decode_responses=True, socket_connect_timeout=5, socket_timeout=5)
