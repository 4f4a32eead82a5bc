from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from django.core.management import BaseCommand, CommandError

from agents.endpoints import evaluator, planner
from agents.llm.errors import ModelError
from agents.llm.probe import probe
from projects.sources import CROSSREF, offered_sources
from retrieval.embedding import EmbedderUnavailable, embedder
from retrieval.sources import (
    SOURCE_NAMES,
    SourceFailed,
    allowed_sources,
    fresh_replies,
    retracted_among,
    why_unavailable,
)

QUERY = "protein folding"
DOI = "10.1038/171737a0"


class Command(BaseCommand):
    help = "Try the chat model, the embedder and each allowed source, and say what is wrong."

    def handle(self, **_: Any) -> None:
        trials: dict[str, Callable[[], str]] = {"model": lambda: probe(planner()), "embedder": try_embedder}
        with suppress(ModelError):  # the model's own trial reports it
            if evaluator() != planner():
                trials["evaluator"] = lambda: probe(evaluator())
        trials |= {name: partial(try_source, name) for name in offered_sources()}
        failed = []
        for name, trial in trials.items():
            try:
                self.stdout.write(f"ok      {name}: {trial()}")
            except (ModelError, EmbedderUnavailable, SourceFailed) as error:
                self.stdout.write(f"FAILED  {name}: {error}", self.style.ERROR)
                failed.append(name)
        for name in SOURCE_NAMES:
            if name not in trials:
                self.stdout.write(f"off     {name}: {why_unavailable(name)}")
        if failed:
            raise CommandError(f"Not working: {', '.join(failed)}.")


def try_embedder() -> str:
    return f"{embedder().name} gives {embedder().embed([QUERY]).shape[1]} dimensions."


def try_source(name: str) -> str:
    with fresh_replies():
        if name == CROSSREF:
            retracted_among([DOI])
            return "It answers."
        return f"Results for “{QUERY}”: {len(allowed_sources()[name].search(QUERY, limit=3))}."
