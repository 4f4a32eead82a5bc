"""The order in which the stack starts."""

import os

from config.stack import application, environment
from config.stack.address import Address
from config.stack.console import console
from config.stack.errors import StackError
from config.stack.model.endpoint import configured_endpoint, named_local_model
from config.stack.model.ollama import Ollama
from config.stack.model.weights import STARTER
from config.stack.needs import Needs
from config.stack.ports import answers, require_free
from config.stack.stores import start_stores
from config.stack.supervisor import Supervisor

STARTER_NOTICE = (
    "This is the starter model: it proves the set-up and is too small for a usable plan. "
    "For a capable one, set OPENAI_BASE_URL, OPENAI_API_KEY and LABMAP_MODEL."
)


def start(supervisor: Supervisor, needs: Needs) -> str:
    """Start what is needed and point this process's environment at it.

    Returns the link that creates the first admin, if the web server runs and there is none yet.
    """
    address = Address.choose()
    if needs is Needs.WEB:
        # No sooner than this: an orphan that the supervisor has just ended may have held the port.
        require_free(address.host, address.port)
    environment.adopt(start_stores(supervisor))
    if needs is Needs.STORES:
        return ""
    if needs is Needs.MIGRATIONS:
        return _prepare(supervisor, "--no-embedder")

    ollama = _start_model(supervisor)
    admin_link = _prepare(supervisor, *(["--invite-admin"] if needs is Needs.WEB else []))
    # Before the workers and the web server, so that /healthz implies a model.
    if ollama:
        environment.adopt(ollama.serve_model())
    for worker in application.workers(supervisor.home):
        supervisor.keep_running(worker)
    if needs is Needs.WEB:
        supervisor.keep_running(application.web(address))
        supervisor.wait_until(lambda: answers(f"{address.local_url}/healthz"), "Labmap")
    if ollama:
        ollama.seek_default()
    return admin_link


def uses_starter() -> bool:
    return os.environ.get("LABMAP_MODEL") == STARTER.name


def _start_model(supervisor: Supervisor) -> Ollama | None:
    if endpoint := configured_endpoint():
        # The client insists on a key, even for a server that asks for none.
        environment.adopt({"OPENAI_API_KEY": "none", "LABMAP_MODEL_IS_LOCAL": "0", **endpoint})
        return None
    if os.environ.get("LABMAP_MODEL"):
        console.print("LABMAP_MODEL has no effect without OPENAI_BASE_URL or OPENAI_API_KEY.", style="yellow")
    ollama = Ollama(supervisor, named=named_local_model())
    ollama.start()
    return ollama


def _prepare(supervisor: Supervisor, *options: str) -> str:
    outcome = supervisor.run(application.prepare(*options))
    if not outcome.succeeded:
        raise StackError  # With no message: `prepare` has said why.
    return outcome.output
