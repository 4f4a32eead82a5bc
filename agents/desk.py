"""Everything that the pipeline does to the world. Each method is journalled, so the pipeline can simply run again."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Concatenate, NoReturn, ParamSpec, TypeVar, get_type_hints

from django.db import connection

from agents.asking import ask_model
from agents.depths import DEPTHS
from agents.journal import Journal
from agents.llm.client import Client
from agents.llm.errors import BadReply
from agents.llm.prompts import Ask
from agents.models import Event, Stage
from agents.quoting import find_quotations
from jobs.leases import JobFailed
from jobs.models import ACTIVE, Status
from projects.actions.authors import Author
from projects.actions.proposals import commit_proposals, nodes_in_hands_of, suggest_proposals
from projects.plan.nodes import Plan
from projects.plan.notices import STARTER_NOTICE, is_starter
from projects.plan.proposals import Proposal
from projects.plan.values import Evidence
from projects.sources import CROSSREF, LIBRARY
from retrieval.models import Passage

P = ParamSpec("P")
T = TypeVar("T")
U = TypeVar("U")

IMPORT_POLL_SECONDS = 0.5
MOST_THREADS = 8
MOST_QUOTATIONS = 40
STARTER_QUOTATIONS = 9


@dataclass(frozen=True)
class View:
    """The plan as a stage saw it, and the nodes that the run could then change without asking."""

    revision: int
    plan: Plan
    own: frozenset[str]


class Desk:
    def __init__(self, journal: Journal, client: Client) -> None:
        self.journal = journal
        self.client = client
        self.run = journal.run
        self.project = self.run.project
        self.depth = DEPTHS[self.run.depth]

    # The console

    def begin(self, stage: Stage, *, round: int = 0) -> None:
        self.journal.update_run(stage=stage)
        self.advance(0)
        title = f"{stage.label}, round {round}" if round > 1 else str(stage.label)
        self.journal.tell(f"begin/{stage}/{round}", title, Event.Level.STAGE)

    def advance(self, share: float) -> None:
        """Move the bar to this share of the present stage. It never goes back, though later rounds do."""
        stages = self.run.stages
        percent = int(100 * (stages.index(self.run.stage) + share) / len(stages))
        self.journal.update_run(percent=max(percent, self.run.percent))

    def name_the_model(self) -> None:
        model = self.client.endpoint.model
        if self.run.model and self.run.model != model:
            self.warn(f"model/{self.run.attempt}", f"This run began on {self.run.model}, and goes on with {model}.")
        self.journal.update_run(model=model)
        if is_starter(model):
            self.warn("model/starter", STARTER_NOTICE)

    def tell(self, key: str, text: str) -> None:
        self.journal.tell(key, text)

    def warn(self, key: str, text: str) -> None:
        self.journal.tell(key, text, Event.Level.WARNING)

    # Reading

    def wait_for_seeds(self) -> None:
        imports = self.project.seed_imports
        while imports.filter(status__in=ACTIVE).exists():
            self.journal.check()
            time.sleep(IMPORT_POLL_SECONDS)
        for job in imports.filter(status=Status.FAILED):
            self.warn(f"papers/failed/{job.pk}", f"{job.name} could not be read, so it is not used. {job.error}")
        for job in imports.filter(status=Status.DONE).exclude(failures=[]):
            self.warn(f"papers/partly/{job.pk}", f"Entries of {job.name} that could not be read: {job.failed}.")
        if not self.has_sources:
            self.warn("papers/none", "The library is empty, so this plan has no citations.")
        for paper in self.project.seeds().order_by("created_at")[:MOST_QUOTATIONS]:
            self.tell(f"papers/{paper.pk}", paper.title)

    @property
    def has_sources(self) -> bool:
        """Whether there is anything to quote: a paper in the library, or an outside source to search."""
        is_outside = bool(set(self.run.sources) - {LIBRARY, CROSSREF})
        return is_outside or Passage.objects.filter(paper__library__in=self.project.lab.library_ids()).exists()

    def view(self, key: str) -> View:
        def look() -> tuple[int, frozenset[str]]:
            return self.project.latest().number, frozenset(nodes_in_hands_of(self.project, self.run.pk))

        number, own = self.journal.remember(f"{key}/view", tuple[int, frozenset[str]], look)
        return View(number, self.project.revisions.get(number=number).plan, own)

    @property
    def quotation_limit(self) -> int:
        endpoint = self.client.endpoint
        return STARTER_QUOTATIONS if is_starter(endpoint.model) else min(MOST_QUOTATIONS, endpoint.context // 450)

    def quotations(self, key: str, *queries: str) -> list[Evidence]:
        """From the seeds, the library, and whatever this run's survey found outside."""
        find = partial(find_quotations, self.project, queries, self.run.sightings.all(), limit=self.quotation_limit)
        return self.journal.remember(f"{key}/quotations", list[Evidence], find)

    # Thinking

    def do(self, key: str, stage: Callable[Concatenate[Ask, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Carry out a stage, which may ask the model one question."""
        ask = partial(ask_model, key=key, client=self.client, journal=self.journal)
        return self.journal.remember(key, get_type_hints(stage)["return"], lambda: stage(ask, *args, **kwargs))

    def attempt(
        self, key: str, who: str, stage: Callable[Concatenate[Ask, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T | None:
        """Like `do`, for a stage that the plan can do without. A failure is shown, and gives None."""

        def try_once() -> bool:
            try:
                self.do(key, stage, *args, **kwargs)
            except BadReply as error:
                self.warn(f"{key}/failed", f"{who} failed. {error}")
                return False
            return True

        has_worked = self.journal.remember(f"{key}/worked", bool, try_once)
        return self.do(key, stage, *args, **kwargs) if has_worked else None

    def give_up(self, key: str, reason: str) -> NoReturn:
        """Fail the run, and forget the attempts under this key, so that a resume makes them again."""
        self.journal.forget(f"{key}/", "/worked")
        raise JobFailed(reason)

    def each(self, work: Callable[[T], U], items: Iterable[T]) -> Iterator[U]:
        """Work on the items in parallel, and yield the results in order as they come."""

        def in_thread(item: T) -> U:
            try:
                return work(item)
            finally:
                connection.close()

        pool = ThreadPoolExecutor(MOST_THREADS, thread_name_prefix="stage")
        try:
            yield from pool.map(in_thread, items)
        finally:
            pool.shutdown(cancel_futures=True)  # waits for calls in flight, so that their replies are journalled

    # Writing

    def commit(self, key: str, proposals: Sequence[Proposal], view: View, summary: str) -> None:
        """Change what the run may change, as one revision, and suggest the rest."""

        def write() -> int | None:
            author = self._author(proposals[0].agent if len({item.agent for item in proposals}) == 1 else "Reviser")
            outcome = commit_proposals(
                project=self.project, proposals=proposals, base=view.revision, author=author, summary=summary
            )
            if outcome.revision:
                self.tell(f"{key}/committed", summary)
            if count := len(outcome.suggestions):
                self.tell(f"{key}/suggested", f"Changes that touch other people's work wait as suggestions: {count}.")
            return outcome.revision.number if outcome.revision else None

        if proposals:
            self.journal.commit(f"{key}/commit", int | None, write)

    def suggest(self, key: str, proposals: Sequence[Proposal], view: View) -> int:
        """Leave proposals for the team. Returns how many of them were new."""

        def write() -> list[int]:
            made = suggest_proposals(
                project=self.project, proposals=proposals, base=view.revision, author=self._author()
            )
            return [suggestion.pk for suggestion in made]

        return len(self.journal.commit(f"{key}/suggest", list[int], write))

    def _author(self, name: str = "") -> Author:
        return Author(name, model=self.client.endpoint.model, run_id=self.run.pk)
