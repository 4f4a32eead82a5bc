import errno
import socket

from config.stack.errors import StackError, reason

LOOPBACK = "127.0.0.1"


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as listener:
        return int(listener.getsockname()[1])


def require_free(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise StackError(
                f"Port {port} is in use; free it, or choose another with --port or LABMAP_PORT."
            ) from error
        raise StackError(f"Cannot listen on {host}, port {port}: {reason(error)}.") from error
