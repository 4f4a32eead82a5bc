"""Gets a command the services that it needs, by starting a stack or by borrowing one."""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass

from config.home import Home
from config.stack import environment, ownership, startup
from config.stack.console import console
from config.stack.errors import StackError, reason
from config.stack.model.endpoint import requested_model
from config.stack.needs import Needs
from config.stack.ownership import Owner
from config.stack.private import create_home
from config.stack.processes import Identity
from config.stack.supervisor import Supervisor
from config.stack.watchdog import watching

RETRY_INTERVAL = 0.2


@dataclass(frozen=True)
class OwnedStack:
    owner: Owner
    supervisor: Supervisor
    admin_link: str


@contextmanager
def whole_stack(home: Home) -> Iterator[OwnedStack]:
    """For `labmap up`, which never borrows."""
    requested_model()  # Refuses a mistaken setting before anything is downloaded.
    create_home(home)
    with ownership.claim(home) as claimed:
        if not claimed:
            raise _taken(home, Owner.of(home))
        with _started(home, "up", Needs.WEB) as stack:
            yield stack


@contextmanager
def services_for(home: Home, command: str, needs: Needs) -> Iterator[None]:
    """For a Django command, which finds the services through this process's environment."""
    wanted = {name: os.environ[name] for name in environment.STORE_URLS if os.environ.get(name)}
    if needs >= Needs.WORKERS:
        wanted |= requested_model()
    create_home(home)
    has_waited = False
    while True:
        with ownership.claim(home) as claimed:
            if claimed:
                with _started(home, command, needs) as stack, _shared_until_done(home, stack):
                    yield
                return
        with ownership.borrowing(home):
            owner = Owner.of(home)
            if owner and owner.provides < needs:
                raise _taken(home, owner)
            if owner and owner.settings:
                with _borrowed(home, owner, owner.settings, wanted):
                    yield
                return
        if owner and not has_waited:
            console.print(f"Waiting for {owner}…")
            has_waited = True
        time.sleep(RETRY_INTERVAL)


@contextmanager
def _started(home: Home, command: str, needs: Needs) -> Iterator[OwnedStack]:
    owner = Owner(Identity.of(os.getpid()), command, needs)
    with ExitStack() as stack:
        try:
            owner.announce(home)
            supervisor = stack.enter_context(Supervisor(home))
            stack.callback(owner.withdraw, home)  # Borrowers hear of the stop before they feel it.
            admin_link = startup.start(supervisor, needs)
            owner.announce(home, environment.current_settings())
        except OSError as error:
            raise StackError(f"Cannot write to {error.filename or home.root}: {reason(error)}.") from error
        yield OwnedStack(owner, supervisor, admin_link)


@contextmanager
def _shared_until_done(home: Home, stack: OwnedStack) -> Iterator[None]:
    """Outlast the commands that borrowed this stack, unless the user says stop."""
    interrupted = False
    with watching(stack.supervisor.check):
        try:
            yield
        except KeyboardInterrupt:
            interrupted = True
            raise
        finally:
            if not interrupted:
                stack.owner.announce(home)
                _wait_for_borrowers(home)


def _wait_for_borrowers(home: Home) -> None:
    if not ownership.has_borrowers(home):
        return
    # The notice erases itself, since a command's own last line (a token, say) must stay last.
    with console.status("Waiting for other labmap commands…") if console.is_terminal else nullcontext():
        while ownership.has_borrowers(home):
            time.sleep(RETRY_INTERVAL)


@contextmanager
def _borrowed(home: Home, owner: Owner, settings: dict[str, str], wanted: dict[str, str]) -> Iterator[None]:
    if differing := [name for name, value in wanted.items() if settings.get(name) != value]:
        raise StackError(
            f"{owner} is running with a different {differing[0]}; stop it, or run this command with the same settings."
        )

    def require_owner() -> None:
        current = Owner.of(home)
        if current is None or current.process != owner.process:
            raise StackError(f"{owner} stopped the services that this command was using.")

    environment.adopt(settings)
    try:
        with watching(require_owner):
            yield
    except Exception:
        require_owner()  # The cause, rather than the lost connection that it led to.
        raise


def _taken(home: Home, owner: Owner | None) -> StackError:
    if owner and owner.provides is Needs.WEB:
        return StackError(f"Labmap is already running in {home.root} as {owner}.")
    return StackError(f"{home.root} is in use by {owner or 'another command'}; try again when it has finished.")
