"""Keeps good replies for a day, for all workers."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import httpx2
from django.core.cache import cache

LIFETIME = 24 * 60 * 60
_wants_fresh = ContextVar("wants_fresh", default=False)


@contextmanager
def fresh_replies() -> Iterator[None]:
    """Within this block, and in this thread, every request reaches its service."""
    token = _wants_fresh.set(True)
    try:
        yield
    finally:
        _wants_fresh.reset(token)


def recall(request: httpx2.Request) -> bytes | None:
    body: bytes | None = None if _wants_fresh.get() else cache.get(_key(request))
    return body


def remember(request: httpx2.Request, body: bytes) -> None:
    cache.set(_key(request), body, LIFETIME)


def _key(request: httpx2.Request) -> str:
    """Credentials travel in headers, which play no part here."""
    return f"sources:reply:{hashlib.sha256(f'{request.url} '.encode() + request.content).hexdigest()}"
