"""Limits the calls that are in flight to one endpoint, across all workers."""

import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import connection

from agents.llm.endpoint import Endpoint

POLL_SECONDS = 0.03
CHECK_EVERY = 30


@contextmanager
def slot_at(endpoint: Endpoint, *, while_waiting: Callable[[], None]) -> Iterator[None]:
    """A slot is an advisory lock, which PostgreSQL gives back by itself when a worker dies."""
    family, tries = zlib.crc32(endpoint.base_url.encode()) >> 1, 0
    while (slot := _take(family, endpoint.concurrency)) is None:
        time.sleep(POLL_SECONDS)
        if (tries := tries + 1) % CHECK_EVERY == 0:
            while_waiting()
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s, %s)", [family, slot])


def _take(family: int, slots: int) -> int | None:
    with connection.cursor() as cursor:
        for slot in range(slots):
            cursor.execute("SELECT pg_try_advisory_lock(%s, %s)", [family, slot])
            if cursor.fetchone()[0]:
                return slot
    return None
