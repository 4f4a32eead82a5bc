"""The embedded Ollama server, and the choice of the model that it serves."""

import os

from config.stack import programs
from config.stack.child import Program, python_program
from config.stack.console import console
from config.stack.errors import StackError
from config.stack.model.weights import DEFAULT, STARTER, Weights, ollama_folder
from config.stack.ports import LOOPBACK, answers, free_port
from config.stack.supervisor import Supervisor

CONTEXT = 8192


class Ollama:
    def __init__(self, supervisor: Supervisor, *, named: str | None) -> None:
        self._supervisor = supervisor
        self._home = supervisor.home
        self._named = named
        self._address = f"http://{LOOPBACK}:{free_port()}"

    def start(self) -> None:
        bundle, folder = programs.ollama(self._home), ollama_folder(self._home)
        programs.install(bundle, self._supervisor)
        folder.mkdir(mode=0o700, exist_ok=True)
        environment = {
            "PATH": os.defpath,
            "HOME": str(folder),
            "OLLAMA_MODELS": str(folder / "models"),
            "OLLAMA_HOST": self._address,
            "OLLAMA_NO_CLOUD": "1",
            "OLLAMA_CONTEXT_LENGTH": str(CONTEXT),
            "OLLAMA_NUM_PARALLEL": "1",
        }
        command = [str(bundle.executable("ollama")), "serve"]
        self._supervisor.keep_running(Program("ollama", command, environment))

    def serve_model(self) -> dict[str, str]:
        """Import a model if need be, and return the variables that point the planner at it."""
        self._supervisor.wait_until(lambda: answers(f"{self._address}/api/version"), "Ollama")
        weights = self._choose()
        no_proxy = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
        return {
            "OPENAI_BASE_URL": f"{self._address}/v1",
            # The client insists on a key, and the user's own must not be sent here.
            "OPENAI_API_KEY": "ollama",
            "LABMAP_MODEL": weights.name,
            "LABMAP_LOCAL_MODEL": weights.source,
            "LABMAP_MODEL_IS_LOCAL": "1",
            "LABMAP_MODEL_CONTEXT": str(min(CONTEXT, self._context(weights) or CONTEXT)),
            "LABMAP_MODEL_CONCURRENCY": "1",
            "no_proxy": ",".join(filter(None, [no_proxy, LOOPBACK])),
        }

    def seek_default(self) -> None:
        """While the starter stands in, fetch the default in the background for the next start."""
        if self._named is None and not self._context(DEFAULT):
            self._supervisor.start(self._importer(DEFAULT))

    def _choose(self) -> Weights:
        if self._named is not None:
            return self._import(Weights(self._named))
        for weights in (DEFAULT, STARTER):
            if self._has(weights):
                return weights
        try:
            return self._import(DEFAULT)
        except StackError as error:
            console.print(f"{error} Trying the starter model instead.", style="yellow")
            return self._import(STARTER)

    def _import(self, weights: Weights) -> Weights:
        if not self._has(weights):
            outcome = self._supervisor.run(self._importer(weights))
            if not outcome.succeeded:
                raise StackError(outcome.output or f"Could not import {weights.source}.")
        return weights

    def _has(self, weights: Weights) -> bool:
        listed = f"{self._address}/v1/models/{weights.name}"
        return self._context(weights) is not None and answers(listed)

    def _context(self, weights: Weights) -> int | None:
        return weights.imported_context(self._home)

    def _importer(self, weights: Weights) -> Program:
        return python_program(
            "model-import",
            "config.stack.model.importer",
            self._address,
            weights.source,
            variables={"LABMAP_HOME": str(self._home.root)},
        )
