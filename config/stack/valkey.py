"""The embedded Valkey server: Celery's broker, the channel layer and the cache."""

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from config.stack import programs
from config.stack.child import Program
from config.stack.errors import StackError, reason
from config.stack.ports import LOOPBACK, free_port
from config.stack.private import secret, write_private
from config.stack.supervisor import Supervisor


class Valkey:
    def __init__(self, supervisor: Supervisor) -> None:
        self._supervisor = supervisor
        self._password = secret(supervisor.home, "valkey-password")
        self._port = free_port()

    @property
    def url(self) -> str:
        return f"redis://:{self._password}@{LOOPBACK}:{self._port}/0"

    def start(self) -> None:
        home = self._supervisor.home
        configuration = home.run / "valkey.conf"
        # Nothing is saved: PostgreSQL holds the truth, and lost tasks are queued again from it.
        write_private(
            configuration,
            f'bind {LOOPBACK}\nport {self._port}\nrequirepass {self._password}\nsave ""\n',
        )
        command = [programs.core(home).executable("valkey-server"), configuration]
        # Valkey refuses to start under a locale that the machine lacks.
        self._supervisor.keep_running(Program("valkey", command, {"LC_ALL": "C"}, stops_last=True))

    def wait(self) -> None:
        self._supervisor.wait_until(self._answers, "Valkey")

    def _answers(self) -> bool:
        try:
            _ping(self.url)
        except redis.RedisError:
            return False
        return True


def require_external(url: str) -> None:
    try:
        _ping(url)
    except redis.RedisError as error:
        raise StackError(f"Cannot reach the server at REDIS_URL: {reason(error)}.") from error
    except (TypeError, ValueError) as error:
        raise StackError("REDIS_URL must look like redis://:PASSWORD@HOST:PORT/0.") from error


def _ping(url: str) -> None:
    with redis.Redis.from_url(url, socket_connect_timeout=5, socket_timeout=5, retry=Retry(NoBackoff(), 0)) as client:
        client.ping()
