"""Reading a project's revisions, and carrying patches from an old one to the latest."""

from collections.abc import Iterable
from functools import cached_property

from projects.errors import Refused
from projects.models import Project, Revision
from projects.plan.errors import Conflict, InvalidPlan
from projects.plan.nodes import Plan
from projects.plan.operations import Add, Operation, Patch
from projects.plan.rebase import rebase


class History:
    """A view of the project up to `project.head`. It loads each revision once."""

    def __init__(self, project: Project, *, preload: Iterable[int] = ()) -> None:
        self.project = project
        numbers = {project.head, *preload}
        self._revisions = {revision.number: revision for revision in project.revisions.filter(number__in=numbers)}

    def revision(self, number: int) -> Revision:
        if not 1 <= number <= self.project.head:
            raise Refused(f"There is no revision {number}. The latest is {self.project.head}.")
        if number not in self._revisions:
            self._revisions[number] = self.project.revisions.get(number=number)
        return self._revisions[number]

    @property
    def head(self) -> Plan:
        return self.revision(self.project.head).plan

    @cached_property
    def _moved_in(self) -> dict[str, int]:
        """Has a key for every id that the project ever used."""
        return dict(self.project.node_records.values_list("key", "moved_in"))

    def rebase(self, patch: Patch, *, base: int, onto: Plan | None = None) -> list[Operation]:
        """A patch that applies to the latest plan, or to `onto`, which grew from it. Raises InvalidPlan or Conflict."""
        moved = {key for key, number in self._moved_in.items() if number > base}
        rebased = rebase(patch, base=self.revision(base).plan, head=onto or self.head, moved=moved)
        for op in rebased:
            if isinstance(op, Add) and op.node.id in self._moved_in:
                error = InvalidPlan if base == self.project.head else Conflict
                raise error(f"The id {op.node.id!r} belonged to a removed node. An id never passes to another node.")
        return rebased
