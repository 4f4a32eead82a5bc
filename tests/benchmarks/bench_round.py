"""One round of critique, revision and evaluation, against the published loop that rewrites the roadmap whole.

The endpoint is simulated: 0.5 s, plus 60 tokens a second, 8 calls at once. Both sides find and mend the same ten faults
in the same 100 steps, and give the same reasons.
"""

import json
import threading
import time

import pytest

from agents.actions import start_run
from agents.desk import Desk
from agents.endpoints import planner
from agents.journal import Journal
from agents.llm.client import Client
from agents.method.rounds import one_round
from agents.method.scoring import Scorer
from agents.models import Run
from jobs.leases import claim
from projects.actions.authors import Author
from projects.actions.patches import commit_patch
from projects.plan.operations import parse_patch
from tests.benchmarks.figures import show, timed
from tests.samples import add, plan_data, step
from tests.scripted import fault

REASON = "The title does not say which material is used, so nobody could start on it."
RULING = "The fault is real, and the new title mends it."
FAULTY = {"logic": [f"{n}.1.1" for n in range(1, 6)], "granularity": [f"{n}.2.2" for n in range(1, 6)]}


def roadmap():
    """Five phases of twenty nodes."""
    fields = {"deliverable": "A table of settled larvae for each tile", "weeks": 2}
    for phase in range(5):
        keys = [(f"p{phase}", None)]
        for task, size in enumerate([4, 4, 4, 3]):
            keys += [
                (f"p{phase}t{task}", f"p{phase}"),
                *((f"p{phase}t{task}s{n}", f"p{phase}t{task}") for n in range(size)),
            ]
        for key, parent in keys:
            yield step(key, parent, title=f"Count the larvae on the tiles of batch {key}", fields=fields)


def mended(label):
    return f"Count stained larvae on terracotta tiles of batch {label}"


def evaluation(score):
    mark = {
        "weakest": "G1",
        "reason": "The later phases are thinner than the first, and one lacks a check.",
        "score": score,
    }
    return dict.fromkeys(("logic", "granularity", "relevance", "completeness"), mark)


class Simulation:
    def __init__(self):
        self.tokens, self._slots = 0, threading.Semaphore(8)

    def reply(self, make):
        def answer(call):
            value = make(call) if callable(make) else make
            text = value if isinstance(value, str) else json.dumps(value)
            with self._slots:
                self.tokens += len(text) // 4
                time.sleep(0.5 + len(text) // 4 / 60)
            return text

        return answer


@pytest.mark.django_db(transaction=True)
def bench_round(blank_project, model, settings):
    settings.LABMAP_MODEL_CONCURRENCY = 8
    lease = claim(Run, start_run(project=blank_project, kind="plan", depth="deep", by=None).pk)
    nodes = parse_patch([add(node) for node in [*plan_data()["nodes"][:3], *roadmap()]])
    plan = commit_patch(
        blank_project, nodes, base=1, author=Author("Drafter", model="scripted", run_id=lease.job.pk)
    ).plan

    ours = Simulation()
    script = {name: {"faults": []} for name in ("rigour", "novelty", "feasibility")}
    for name, labels in FAULTY.items():
        script[name] = {"faults": [fault(label, REASON, action="retitle", title=mended(label)) for label in labels]}
    script["revise"] = {"rulings": [{"proposal": f"P{n}", "reason": RULING, "decision": "apply"} for n in range(1, 11)]}
    script["evaluate"] = lambda call: evaluation(85 if "terracotta" in call.prompt else 70)
    model.script = {name: ours.reply(answer) for name, answer in script.items()}
    client = Client(planner())
    desk = Desk(Journal(lease), client, client)
    with lease.kept_alive():
        seconds, _ = timed(lambda: one_round(desk, Scorer(desk), 1, []))
    revised = blank_project.latest().plan
    assert sum("terracotta" in node.title for node in revised.nodes) == 10
    show("Simulated round, Labmap", f"{seconds:.1f} s, {ours.tokens} tokens")

    for name, has_fields in [("with deliverables and weeks", True), ("titles only", False)]:
        theirs = Simulation()
        lines = [
            f"{'#' * (plan.labels[it.id].count('.') + 1)} {plan.labels[it.id]} [{it.title}]"
            + (f" {it.fields['deliverable']} ({it.fields['weeks']} wk)" if has_fields else "")
            for it in revised.descendants(None)
        ]
        answers = {
            **{
                critic: "\n".join(f"{it}: {REASON} Try: {mended(it)}" for it in labels)
                for critic, labels in FAULTY.items()
            },
            "revise": "\n".join([*(f"{n}. Accept. {RULING}" for n in range(1, 11)), *lines]),
            "evaluate": "\n".join(f"{key}: {mark['score']}. {mark['reason']}" for key, mark in evaluation(85).items()),
        }
        model.script = {stage: theirs.reply(answer) for stage, answer in answers.items()}
        baseline, _ = timed(
            lambda: [client.complete([{"role": "user", "content": it}], {}, name=it) for it in model.script]
        )
        show(f"Simulated round, whole rewrite, {name}", f"{baseline:.1f} s, {theirs.tokens} tokens")
        ratios = seconds / baseline, ours.tokens / theirs.tokens
        show(
            "  Ratios of time and of output tokens",
            "{:.2f}, {:.2f}".format(*ratios),
            target="0.5",
            is_met=max(ratios) <= 0.5,
        )
