import os
from dataclasses import dataclass
from typing import Self

from config.stack.errors import StackError
from config.stack.ports import LOOPBACK

DEFAULT_PORT = 8000
MAX_PORT = 65535
LOOPBACK_OF_WILDCARD = {"0.0.0.0": LOOPBACK, "::": "::1"}


@dataclass(frozen=True)
class Address:
    """Where the web server listens."""

    host: str
    port: int

    @classmethod
    def choose(cls, host: str | None = None, port: str | None = None) -> Self:
        """From the options given, or else from the environment."""
        origin = "--port" if port else "LABMAP_PORT"
        port = port or os.environ.get("LABMAP_PORT") or str(DEFAULT_PORT)
        if not (port.isdecimal() and 1 <= int(port) <= MAX_PORT):
            raise StackError(f"{origin} must be a number from 1 to {MAX_PORT}, not {port!r}.")
        return cls(host or os.environ.get("LABMAP_HOST") or LOOPBACK, int(port))

    @property
    def variables(self) -> dict[str, str]:
        return {"LABMAP_HOST": self.host, "LABMAP_PORT": str(self.port)}

    @property
    def local_url(self) -> str:
        """How a program on this machine reaches it."""
        host = LOOPBACK_OF_WILDCARD.get(self.host, self.host)
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"
