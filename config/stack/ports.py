"""Finding a port to listen on, and asking whether a server answers on one."""

import errno
import socket
from http import HTTPStatus
from http.client import HTTPException
from urllib.request import ProxyHandler, build_opener

from config.stack.errors import StackError, reason

LOOPBACK = "127.0.0.1"

# These servers are on this machine, whatever proxy the environment names.
_direct = build_opener(ProxyHandler({}))


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as listener:
        return int(listener.getsockname()[1])


def require_free(host: str, port: int) -> None:
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((host, port))
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise StackError(
                    f"Port {port} is in use; free it, or choose another with --port or LABMAP_PORT."
                ) from error
            raise StackError(f"Cannot listen on {host}, port {port}: {reason(error)}.") from error


def answers(url: str) -> bool:
    try:
        with _direct.open(url, timeout=10) as response:
            return bool(response.status == HTTPStatus.OK)
    except (OSError, HTTPException):
        return False
