"""What a patch would do, in a form that a reviewer can read before accepting it."""

from collections.abc import Iterator
from dataclasses import dataclass

from projects.plan.diff import ADDED, MOVED, REMOVED, Span, diff_plans, diff_words
from projects.plan.document import caption_of, text_of
from projects.plan.nodes import Node, Plan
from projects.plan.operations import EditBrief, Patch
from projects.plan.patch import apply_patch
from projects.plan.values import Evidence


@dataclass(frozen=True)
class Line:
    caption: str
    spans: list[Span]

    @property
    def new_text(self) -> str:
        return "".join(span.text for span in self.spans if span.change != "deleted")


@dataclass(frozen=True)
class Change:
    """What happens to one node, or to the brief."""

    heading: str
    lines: list[Line]


def preview(plan: Plan, patch: Patch) -> list[Change]:
    after = apply_patch(plan, patch)
    changes = list(describe_brief(plan, after)) if any(isinstance(op, EditBrief) for op in patch) else []
    return changes + [describe(key, names, plan, after) for key, names in diff_plans(plan, after, patch).items()]


def describe_brief(before: Plan, after: Plan) -> Iterator[Change]:
    old, new = ({"question": plan.question, **dict(plan.brief)} for plan in (before, after))
    if names := [name for name in old if old[name] != new[name]]:
        lines = [Line(caption_of(name), diff_words(str(old[name] or ""), str(new[name] or ""))) for name in names]
        yield Change("Change the brief", lines)


def describe(key: str, names: list[str], before: Plan, after: Plan) -> Change:
    if REMOVED in names:
        return Change(f"Remove {before.labels[key]}", [Line("", [Span("deleted", before.by_id[key].title)])])
    node = after.by_id[key]
    if ADDED in names:
        shown = [*node.content, *(name for name in ("addresses", "depends_on", "evidence") if node.value(name))]
        lines = [_line(name, "", _text(node, name, after)) for name in shown]
        return Change(f"Add {node.kind} {after.labels[key]}", lines)
    fields = [name for name in names if name != MOVED]
    lines = [_line(name, _text(before.by_id[key], name, before), _text(node, name, after)) for name in fields]
    if MOVED in names:
        return Change(f"Move {before.labels[key]} {_position(node, after)}", lines)
    return Change(f"Change {before.labels[key]}", lines)


def _line(name: str, old: str, new: str) -> Line:
    return Line("" if name == "title" else caption_of(name), diff_words(old, new))


def _text(node: Node, name: str, plan: Plan) -> str:
    if name in {"addresses", "depends_on"}:
        return "; ".join(plan.by_id[key].title for key in node.value(name))
    if name == "evidence":
        return "\n".join(_citation(item) for item in node.evidence)
    return text_of(name, node.value(name))


def _position(node: Node, plan: Plan) -> str:
    siblings = [other for other in plan.of_kind(node.kind) if other.parent == node.parent]
    if index := siblings.index(node):
        return f"after “{siblings[index - 1].title}”"
    return f"to the start of “{plan.by_id[node.parent].title}”" if node.parent else "to the start"


def _citation(item: Evidence) -> str:
    notes = [item.paper.title, item.page and f"p. {item.page}", item.support != "unchecked" and item.support]
    return f"“{item.quote}” ({', '.join(str(note) for note in notes if note)})"
