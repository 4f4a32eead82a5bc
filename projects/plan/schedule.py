"""How long a roadmap takes."""

from graphlib import TopologicalSorter

from projects.plan.nodes import Plan


def prerequisites(plan: Plan) -> dict[str, tuple[str, ...]]:
    """What each node cannot end before: the steps under it, and whatever it or a step above it depends on."""
    inherited: dict[str | None, tuple[str, ...]] = {None: ()}
    graph = {}
    for node in (plan.by_id[key] for key in plan.labels):
        inherited[node.id] = (*node.depends_on, *inherited[node.parent])
        graph[node.id] = (*(child.id for child in plan.children(node.id)), *inherited[node.id])
    return graph


def weeks_of_work(plan: Plan) -> float:
    return float(sum(_own_weeks(plan, key) for key in plan.by_id))


def shortest_duration(plan: Plan) -> float:
    """Weeks along the longest chain of dependencies, given any number of people. Raises CycleError on a cycle."""
    graph, ends = prerequisites(plan), dict[str, float]()
    for key in TopologicalSorter(graph).static_order():
        ends[key] = max((ends[earlier] for earlier in graph[key]), default=0) + _own_weeks(plan, key)
    return max(ends.values(), default=0)


def weeks_available(plan: Plan) -> float | None:
    brief = plan.brief
    return ((brief.end - brief.start).days + 1) / 7 if brief.start and brief.end else None


def _own_weeks(plan: Plan, key: str) -> float:
    """A step with others under it takes as long as they do. Its own figure is only an allowance."""
    fields = plan.by_id[key].fields
    return 0 if plan.children(key) or fields.get("status") == "dropped" else float(fields.get("weeks", 0))
