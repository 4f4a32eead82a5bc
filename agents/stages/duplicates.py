"""Models repeat themselves in other words."""

import re
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from projects.plan.lint import fingerprint
from projects.plan.nodes import Node
from projects.plan.operations import Add, Operation
from projects.plan.proposals import Proposal

NEAR = 0.93
Embed = Callable[[Sequence[str]], NDArray[np.float32]]


def _gist(node: Node) -> str:
    return " ".join([node.title, node.fields.get("prediction", ""), node.fields.get("method", "")]).strip()


def _marks(text: str) -> set[str]:
    """An embedder hardly tells "day 3" from "day 7", CD4 from CD8, or BERT from SciBERT, and it reads few scripts."""
    return set(re.findall(r"\w*(?:\d|(?<=\w)[A-Z]|[^\x00-\u024f\W])\w*[+#-]?", text))


def near_duplicates(proposals: Sequence[Proposal], existing: Sequence[Node], embed: Embed) -> list[str]:
    """The ids of the proposed nodes that repeat an earlier one of their kind. No step is left an only child."""
    added = [op.node for proposal in proposals for op in proposal.ops if isinstance(op, Add)]
    nodes = [*(node for node in existing if node.kind in {it.kind for it in added}), *added]
    if not added:
        return []
    texts = [_gist(node) for node in nodes]
    vectors = embed(texts)
    cosines, dropped = vectors @ vectors.T, list[str]()
    for index in range(len(nodes) - len(added), len(nodes)):
        node = nodes[index]
        is_repeat = any(
            fingerprint(texts[index]) == fingerprint(texts[other])
            or (cosines[index, other] >= NEAR and _marks(texts[index]) == _marks(texts[other]))
            for other in range(index)
            if nodes[other].kind == node.kind and nodes[other].id not in dropped
        )
        siblings = [it for it in nodes if it.parent == node.parent and it.id not in dropped]
        if is_repeat and not any(it.parent == node.id for it in added) and (not node.parent or len(siblings) > 2):
            dropped.append(node.id)
    return dropped


def without(proposals: Sequence[Proposal], dropped: Sequence[str]) -> list[Proposal]:
    """Whatever waited for a dropped step waits for what that step did."""
    inherited: dict[str, tuple[str, ...]] = {}
    kept = []
    for proposal in proposals:
        ops: list[Operation] = []
        for op in proposal.ops:
            if isinstance(op, Add):
                waits = tuple(key for direct in op.node.depends_on for key in inherited.get(direct, (direct,)))
                if op.node.id in dropped:
                    inherited[op.node.id] = waits
                    continue
                op = op.model_copy(update={"node": op.node.model_copy(update={"depends_on": waits})})
            ops.append(op)
        if ops:
            kept.append(proposal.model_copy(update={"ops": ops}))
    return kept
