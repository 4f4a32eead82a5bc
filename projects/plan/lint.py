"""Faults that code can find in a plan, with no model."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from projects.plan.nodes import Kind, Plan

REQUIRED_FIELDS = [
    ("unfalsifiable", Kind.HYPOTHESIS, "refuted_if", "does not say which result would refute it"),
    ("no-controls", Kind.EXPERIMENT, "controls", "names no controls or baselines"),
    ("no-metrics", Kind.EXPERIMENT, "metrics", "names no metrics"),
]
REQUIRED_FOLLOWERS = [
    ("unaddressed-gap", Kind.GAP, "No hypothesis addresses"),
    ("untested-hypothesis", Kind.HYPOTHESIS, "No experiment tests"),
    ("unscheduled-experiment", Kind.EXPERIMENT, "No step carries out"),
]


@dataclass(frozen=True)
class Finding:
    rule: str
    nodes: list[str]
    message: str


def lint(plan: Plan) -> list[Finding]:
    return [
        finding for rule in (_cycles, _duplicates, _only_children, _loose_ends, _omissions) for finding in rule(plan)
    ]


def fingerprint(title: str) -> str:
    """Equal for titles that differ only in case, spacing or punctuation, but not for CD4+ and CD4-."""
    return " ".join(re.findall(r"\w+(?:[+#−]+|-(?!\w))?", title.casefold())) or title


def _names(plan: Plan, ids: list[str]) -> str:
    return ", ".join(plan.labels[node_id] for node_id in ids)


def _cycles(plan: Plan) -> Iterator[Finding]:
    # A step ends only when all under it have, so it waits for them too; and they wait for whatever it waits for.
    graph: dict[str, tuple[str, ...]] = {}
    for key in plan.labels:
        node = plan.by_id[key]
        inherited = graph[node.parent][len(plan.children(node.parent)) :] if node.parent else ()
        graph[key] = (*(child.id for child in plan.children(key)), *node.depends_on, *inherited)
    while True:
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            cycle = error.args[1][:-1]
            yield Finding("dependency-cycle", cycle, f"These wait for each other: {_names(plan, cycle)}.")
            graph |= dict.fromkeys(cycle, ())
        else:
            return


def _duplicates(plan: Plan) -> Iterator[Finding]:
    alike = defaultdict(list)
    for node in plan.nodes:
        alike[node.kind, fingerprint(node.title)].append(node.id)
    for ids in alike.values():
        if len(ids) > 1:
            yield Finding("duplicate", ids, f"These have the same title: {_names(plan, ids)}.")


def _only_children(plan: Plan) -> Iterator[Finding]:
    for step in plan.of_kind(Kind.STEP):
        if len(children := plan.children(step.id)) == 1:
            message = f"Step {plan.labels[step.id]} has a single step under it. Merge them, or add another."
            yield Finding("only-child", [step.id, children[0].id], message)


def _loose_ends(plan: Plan) -> Iterator[Finding]:
    addressed = {target for node in plan.nodes for target in node.addresses}
    for rule, kind, complaint in REQUIRED_FOLLOWERS:
        for node in plan.of_kind(kind):
            if node.id not in addressed:
                yield Finding(rule, [node.id], f"{complaint} {plan.labels[node.id]}.")


def _omissions(plan: Plan) -> Iterator[Finding]:
    for rule, kind, field, complaint in REQUIRED_FIELDS:
        for node in plan.of_kind(kind):
            if not node.fields.get(field, "").strip():
                yield Finding(rule, [node.id], f"{plan.labels[node.id]} {complaint}.")
