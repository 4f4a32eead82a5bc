"""The reviser rules on each proposal. Code applies those that it takes, so nothing else in the plan can change."""

from collections.abc import Sequence, Set
from typing import Literal

from agents.llm.prompts import Ask, Prompt
from agents.llm.schemas import Reply, Sentence
from projects.plan.errors import Conflict
from projects.plan.nodes import Plan
from projects.plan.operations import Move
from projects.plan.patch import apply_patch
from projects.plan.preview import preview
from projects.plan.proposals import Proposal, is_within
from projects.plan.rebase import rebase
from projects.plan.values import Value

Decision = Literal["apply", "ask_team", "reject"]
WORDS = {"apply": "accepted", "ask_team": "left to the team", "reject": "rejected"}


class Ruling(Reply):
    proposal: str
    reason: Sentence
    decision: Decision


class Rulings(Reply):
    rulings: list[Ruling]


class Verdict(Value):
    index: int
    decision: Decision
    reason: str

    def __str__(self) -> str:
        return f"{WORDS[self.decision]}: {self.reason}"


def judge_proposals(ask: Ask, plan: Plan, proposals: Sequence[Proposal]) -> list[Verdict]:
    handles = [f"P{number}" for number in range(1, len(proposals) + 1)]
    shown = [(handle, item, preview(plan, item.ops)) for handle, item in zip(handles, proposals, strict=True)]
    reply = ask(
        Prompt(
            "revise",
            Rulings,
            {"plan": plan, "proposals": shown, "focus": _around(plan, proposals)},
            choices={"proposal": handles},
            counts={"rulings": (1, len(handles))},
        )
    )
    rulings = {handles.index(ruling.proposal): ruling for ruling in reply.rulings}
    return [Verdict(index=index, decision=item.decision, reason=item.reason) for index, item in sorted(rulings.items())]


def _around(plan: Plan, proposals: Sequence[Proposal]) -> set[str] | None:
    """In a short plan the reviser sees everything; in a long one, the nodes at issue and their neighbours."""
    faulted = [plan.by_id[proposal.node] for proposal in proposals]
    near = {sibling.id for node in faulted if node.parent for sibling in plan.children(node.parent)}
    return {*near, *(node.id for node in faulted)} if len(plan.nodes) > 40 else None


def build_candidate(plan: Plan, proposals: Sequence[Proposal], *, own: Set[str]) -> tuple[Plan, list[Proposal]]:
    """The plan with every proposal that the run may apply and that fits with the earlier ones; and those proposals."""
    candidate, applied = plan, list[Proposal]()
    for proposal in proposals:
        moved = {op.id for earlier in applied for op in earlier.ops if isinstance(op, Move)}
        try:
            patch = rebase(proposal.ops, base=plan, head=candidate, moved=moved)
        except Conflict:
            continue
        patched = apply_patch(candidate, patch)
        if is_within(own, patch, before=candidate, after=patched):
            candidate = patched
            applied.append(proposal)
    return candidate, applied
