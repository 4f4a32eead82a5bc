"""The short names by which a model picks sentences and nodes, so that it can invent neither."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol, TypeVar

from projects.plan.lint import fingerprint
from projects.plan.nodes import Kind, Node, Plan, new_id
from projects.plan.operations import Add, Edit, NodeChanges, Operation
from projects.plan.values import Evidence


class Titled(Protocol):
    @property
    def title(self) -> str: ...


T = TypeVar("T", bound=Titled)


class Quotations(dict[str, Evidence]):
    def __init__(self, evidence: Sequence[Evidence]) -> None:
        super().__init__((f"S{number}", item) for number, item in enumerate(evidence, 1))

    def pick(self, handles: Iterable[str]) -> tuple[Evidence, ...]:
        return tuple(self[handle] for handle in dict.fromkeys(handles))


class Nodes(dict[str, Node]):
    def __init__(self, plan: Plan, *kinds: Kind) -> None:
        super().__init__(
            (label, plan.by_id[key]) for key, label in plan.labels.items() if plan.by_id[key].kind in kinds
        )

    def ids(self, handles: Iterable[str]) -> tuple[str, ...]:
        return tuple(self[handle].id for handle in dict.fromkeys(handles))


def new_node(kind: Kind, title: str, **attributes: Any) -> Add:
    return Add(node=Node(id=new_id(kind), kind=kind, title=title, **attributes))


def distinct(items: Iterable[T], *, besides: Iterable[Node] = ()) -> list[T]:
    """The items whose titles differ from each other's, and from those of `besides`."""
    seen = {fingerprint(node.title) for node in besides}
    kept = []
    for item in items:
        if (mark := fingerprint(item.title)) not in seen:
            seen.add(mark)
            kept.append(item)
    return kept


def citing(node: Node, evidence: Iterable[Evidence]) -> list[Operation]:
    """The edit that adds these quotations to a node's own, or nothing if it has them all."""
    known = {item.key for item in node.evidence}
    new = [item for item in evidence if item.key not in known]
    return [Edit(id=node.id, set=NodeChanges(evidence=(*node.evidence, *new)))] if new else []
