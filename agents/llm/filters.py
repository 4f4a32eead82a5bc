"""Template filters that write a plan out for a model. Its handles are the labels that people see too."""

import re

from django import template

from projects.plan.document import caption_of, text_of
from projects.plan.nodes import FIELDS, Kind, Node, Plan

register = template.Library()

# By level of detail: how many characters of a title, and of any other text, are shown.
TITLE_ROOM = (48, 120, 400, 1000)
TEXT_ROOM = (0, 0, 160, 1200)
BRIEF_ROOM = (400, 1200, 4000, 20_000)


@register.filter
def data(text: object) -> str:
    """Someone's text as one line that cannot close the tag around it."""
    return re.sub(r"<(?=/?[a-z_]+>)", "‹", " ".join(str(text).split()), flags=re.IGNORECASE)


@register.filter
def brief_text(text: str, detail: int) -> str:
    return _cut(text, BRIEF_ROOM[detail])


@register.simple_tag(takes_context=True)
def show(context: template.Context, node: Node) -> str:
    """One node, with as much as can be shown of it."""
    return _describe(node, context["plan"], min(3, context["detail"] + 1))


@register.simple_tag(takes_context=True)
def outline(context: template.Context, *kinds: str, most: int = 3) -> str:
    """All nodes of the given kinds, in reading order."""
    plan: Plan = context["plan"]
    nodes = [plan.by_id[key] for key in plan.labels if plan.by_id[key].kind in kinds]
    return "\n".join(_describe(node, plan, min(most, context["detail"])) for node in nodes)


def _describe(node: Node, plan: Plan, detail: int) -> str:
    line = f"{plan.labels[node.id]} {_cut(node.title, TITLE_ROOM[detail])}"
    if detail == 0:
        return line
    for caption, keys in [("for", node.addresses), ("after", node.depends_on)]:
        if keys:
            line += f" [{caption} {', '.join(plan.labels[key] for key in keys)}]"
    if not (room := TEXT_ROOM[detail]):
        return line
    texts = [_cut(node.body, room)] if node.body else []
    texts += [
        f"{caption_of(name)}: {_cut(text_of(name, node.fields[name]), room)}"
        for name in FIELDS[node.kind]
        if name in node.fields
    ]
    return (" | " if node.kind == Kind.STEP else "\n  ").join([line, *texts])


def _cut(text: str, room: int) -> str:
    text = data(text)
    return text if len(text) <= room else text[: room - 1] + "…"
