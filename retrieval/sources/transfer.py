"""Makes one HTTP exchange, within limits on size and total time."""

import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import httpx2
from django.conf import settings

CONNECT_SECONDS = 10
MEGABYTE = 1024 * 1024
_LOOPBACK = {"localhost", "127.0.0.1", "::1"}
_TOO_SLOW = "did not answer in time"


class TransferFailed(Exception):
    """The message completes a sentence that starts with the name of the other side."""


class Unreachable(TransferFailed):
    pass


@dataclass(frozen=True)
class Reply:
    status: int
    headers: httpx2.Headers
    body: bytes

    @property
    def location(self) -> str | None:
        return self.headers.get("Location") if self.status in {301, 302, 303, 307, 308} else None

    def number(self, header: str) -> int | None:
        value = self.headers.get(header, "")
        return int(value) if value.isdecimal() and len(value) < 15 else None


def transfer(request: httpx2.Request, *, deadline: float, max_bytes: int, direct: bool = False) -> Reply:
    """Follows no redirect. `direct` ignores the environment's proxies, and `deadline` is on the monotonic clock."""
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TransferFailed(_TOO_SLOW)
    contact = settings.LABMAP_CONTACT
    use_proxies = not direct and request.url.host not in _LOOPBACK
    try:
        with (
            httpx2.Client(verify=_tls(), trust_env=use_proxies) as client,
            _hanging_up(after=seconds) as trace,
            client.stream(
                request.method,
                request.url,
                content=request.content or None,
                headers={"user-agent": f"Labmap/1 ({contact})" if contact else "Labmap/1", **request.headers},
                timeout=httpx2.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS)),
                extensions={**request.extensions, "trace": trace},
            ) as response,
        ):
            reply = Reply(response.status_code, response.headers, _read(response, max_bytes))
    # The library's messages can quote a header, and so a key: neither they nor the exception are passed on.
    except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
        is_certificate = "CERTIFICATE_VERIFY_FAILED" in str(error)
        raise Unreachable("has a certificate that is not valid" if is_certificate else "could not be reached") from None
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
        is_late = isinstance(error, httpx2.TimeoutException) or time.monotonic() >= deadline
        raise TransferFailed(_TOO_SLOW if is_late else "sent a broken reply") from None
    if time.monotonic() >= deadline:  # a body of no stated length looks whole when it is cut off
        raise TransferFailed(_TOO_SLOW)
    return reply


def _read(response: httpx2.Response, max_bytes: int) -> bytes:
    body = bytearray()
    for chunk in response.iter_bytes():  # decompressed, a bounded piece at a time
        body += chunk
        if max(len(body), response.num_bytes_downloaded) > max_bytes:
            raise TransferFailed(f"sent more than the limit of {max_bytes / MEGABYTE:g} MB")
    return bytes(body)


@contextmanager
def _hanging_up(*, after: float) -> Iterator[Callable[[str, dict[str, Any]], None]]:
    """httpx times each read, not their sum, so a server that drips bytes could hold a worker for ever."""
    deadline = time.monotonic() + after

    def hang_up(connection: socket.socket) -> None:
        with suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)

    def trace(event: str, details: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.complete"):
            # A duplicate, because TLS takes the original over.
            connection = cleanup.enter_context(details["return_value"].get_extra_info("socket").dup())
            timer = threading.Timer(deadline - time.monotonic(), hang_up, [connection])
            timer.daemon = True
            timer.start()
            cleanup.callback(timer.cancel)

    with ExitStack() as cleanup:
        yield trace


@cache
def _tls() -> ssl.SSLContext:
    return httpx2.create_ssl_context()
