"""The method, top to bottom. After a crash it runs again from the top, and the journal answers for what was done."""

from collections.abc import Sequence

from agents.desk import Desk, View
from agents.models import Run, Stage
from agents.stages.critics import CRITICS, Critic, criticise
from agents.stages.draft import draft_phases, expand_phase
from agents.stages.evaluate import Evaluation, evaluate
from agents.stages.experiments import design_experiment
from agents.stages.findings import Finding
from agents.stages.gaps import find_gaps
from agents.stages.hypotheses import propose_hypothesis
from agents.stages.knowledge import add_knowledge
from agents.stages.revise import build_candidate, judge_proposals
from agents.survey.flow import survey
from projects.plan.nodes import Kind, Node, Plan
from projects.plan.proposals import Proposal

PASS_MARK = 80


def plan(desk: Desk) -> None:
    """Fill in whatever the plan lacks, then improve it. Nothing that is there already is drafted again."""
    desk.begin(Stage.PAPERS)
    desk.wait_for_seeds()
    found = desk.view("start").plan
    if not (found.of_kind(Kind.GAP) or found.of_kind(Kind.HYPOTHESIS)):
        has_sources = desk.journal.remember("start/sources", bool, lambda: desk.has_sources)
        gaps(desk, survey(desk).findings if has_sources else [])
    else:
        desk.tell("gaps/kept", "The plan has its gaps or hypotheses already, so no new gaps are sought.")
        if desk.run.sources:
            survey(desk)
    hypotheses(desk)
    experiments(desk)
    desk.begin(Stage.DRAFT)
    if not found.children(None):
        phases(desk)
        steps(desk)
        knowledge(desk)
    elif len(found.of_kind(Kind.STEP)) < desk.depth.steps[0]:
        steps(desk)
    else:
        desk.tell("draft/kept", "The plan has a roadmap already, so none is drafted.")
    improve(desk)


def review(desk: Desk) -> None:
    """Criticise, and only suggest."""
    desk.begin(Stage.CRITICS)
    view = desk.view("review")
    leave_suggestions(desk, critics(desk, "review", view, is_needed=True), view)


def survey_alone(desk: Desk) -> None:
    desk.begin(Stage.PAPERS)
    desk.wait_for_seeds()
    survey(desk)


METHODS = {Run.Kind.PLAN.value: plan, Run.Kind.REVIEW.value: review, Run.Kind.SURVEY.value: survey_alone}


def gaps(desk: Desk, findings: Sequence[Finding]) -> None:
    desk.begin(Stage.GAPS)
    view = desk.view("gaps")
    question = view.plan.question
    quotations = desk.quotations("gaps", question, f"Limitations, open problems and future work. {question}")
    proposals = desk.do("gaps", find_gaps, view.plan, findings, quotations, desk.depth)
    desk.commit("gaps", proposals, view, f"Gaps found: {len(proposals)}")


def hypotheses(desk: Desk) -> None:
    view = desk.view("hypotheses")

    def propose(gap: Node) -> tuple[Node, Proposal]:
        key = f"hypotheses/{gap.id}"
        return gap, desk.do(key, propose_hypothesis, view.plan, gap, desk.quotations(key, gap.title))

    if waiting := unaddressed(view.plan, Kind.GAP):
        desk.begin(Stage.HYPOTHESES)
        for gap, proposal in desk.each(propose, waiting):
            desk.commit(f"hypotheses/{gap.id}", [proposal], view, f"A hypothesis for {view.plan.labels[gap.id]}")


def experiments(desk: Desk) -> None:
    view = desk.view("experiments")

    def design(hypothesis: Node) -> tuple[Node, Proposal]:
        key = f"experiments/{hypothesis.id}"
        quotations = desk.quotations(key, f"Methods, data, baselines and metrics. {hypothesis.title}")
        return hypothesis, desk.do(key, design_experiment, view.plan, hypothesis, quotations)

    if waiting := unaddressed(view.plan, Kind.HYPOTHESIS):
        desk.begin(Stage.EXPERIMENTS)
        for tested, proposal in desk.each(design, waiting):
            desk.commit(
                f"experiments/{tested.id}", [proposal], view, f"An experiment for {view.plan.labels[tested.id]}"
            )


def phases(desk: Desk) -> None:
    view = desk.view("draft")
    drafted = desk.do("draft", draft_phases, view.plan, desk.depth)
    desk.commit("draft", [drafted], view, f"Phases drafted: {len(drafted.ops)}")


def steps(desk: Desk) -> None:
    view = desk.view("expand")

    def expand(phase: Node) -> tuple[Node, Proposal]:
        return phase, desk.do(f"expand/{phase.id}", expand_phase, view.plan, phase, desk.depth)

    bare = [phase for phase in view.plan.children(None) if not view.plan.children(phase.id)]
    for phase, found in desk.each(expand, bare[: desk.depth.phases[1] + 1]):
        summary = f"Steps in phase {view.plan.labels[phase.id]}: {len(found.ops)}"
        desk.commit(f"expand/{phase.id}", [found], view, summary)


def knowledge(desk: Desk) -> None:
    desk.begin(Stage.KNOWLEDGE)
    view = desk.view("knowledge")
    quotations = desk.quotations("knowledge", *(phase.title for phase in view.plan.children(None)))
    if not quotations:
        desk.tell("knowledge/none", "No passage bears on the roadmap.")
    elif found := desk.attempt("knowledge", "The knowledge agent", add_knowledge, view.plan, quotations, desk.depth):
        desk.commit("knowledge", found, view, f"Steps added or supported from the papers: {len(found)}")


def improve(desk: Desk) -> None:
    """Criticise, revise and evaluate until the plan passes, stops getting better, or the rounds run out."""
    feedback = None
    for round in range(1, desk.depth.rounds + 1):
        key, view = f"round{round}", desk.view(f"round{round}")
        desk.begin(Stage.CRITICS, round=round)
        proposals = critics(desk, key, view, feedback)

        desk.begin(Stage.REVISE, round=round)
        worthwhile, to_apply = revise(desk, key, view, proposals)
        candidate, applied = build_candidate(view.plan, to_apply, own=view.own)

        desk.begin(Stage.EVALUATE, round=round)
        before, after = score(desk, key, view.plan, candidate if applied else None)
        if not (before and after and after.score > before.score):
            if applied:
                desk.tell(f"{key}/kept", "The revision was not shown to be better, so the plan stays as it was.")
            leave_suggestions(desk, worthwhile, view)
            return
        desk.commit(key, applied, view, f"Changes made on the critics' advice: {len(applied)}")
        feedback = after
        if after.score >= PASS_MARK:
            break

    desk.begin(Stage.SUGGEST)
    for_the_team = [proposal for proposal in worthwhile if proposal not in applied]
    already = desk.suggest("undecided", for_the_team, view)
    view = desk.view("closing")
    leave_suggestions(desk, critics(desk, "closing", view, feedback), view, already=already)


def critics(
    desk: Desk, key: str, view: View, feedback: Evaluation | None = None, *, is_needed: bool = False
) -> list[Proposal]:
    def hear(critic: Critic) -> list[Proposal] | None:
        found = desk.attempt(f"{key}/{critic.prompt}", critic.name, criticise, critic, view.plan, feedback)
        if found is not None:
            desk.tell(f"{key}/{critic.prompt}", f"{critic.name}: {len(found) or 'nothing'} to change")
        return found

    heard = list(desk.each(hear, [critic for critic in CRITICS if critic.subjects(view.plan)]))
    if is_needed and all(found is None for found in heard):
        desk.give_up(key, "No critic gave a usable answer, so the plan was not reviewed.")
    return [proposal for found in heard for proposal in found or []]


def revise(desk: Desk, key: str, view: View, proposals: list[Proposal]) -> tuple[list[Proposal], list[Proposal]]:
    """The proposals that are worth anyone's time, and those among them that the reviser would apply itself."""
    if not proposals:
        desk.tell(f"{key}/revise", "Nothing to revise.")
        return [], []
    verdicts = desk.attempt(f"{key}/revise", "The reviser", judge_proposals, view.plan, proposals) or []
    for verdict in verdicts:
        desk.tell(f"{key}/verdict/{verdict.index}", f"{proposals[verdict.index].agent}, {verdict}")
    decisions = {verdict.index: verdict.decision for verdict in verdicts}
    return (
        [proposal for index, proposal in enumerate(proposals) if decisions.get(index) != "reject"],
        [proposal for index, proposal in enumerate(proposals) if decisions.get(index) == "apply"],
    )


def score(desk: Desk, key: str, current: Plan, candidate: Plan | None) -> tuple[Evaluation | None, Evaluation | None]:
    def judge(version: tuple[str, Plan | None]) -> Evaluation | None:
        name, plan = version
        evaluation = desk.attempt(f"{key}/evaluate/{name}", "The evaluator", evaluate, plan) if plan else None
        if evaluation:
            desk.tell(f"{key}/evaluate/{name}", f"The {name} plan, in the model's opinion: {evaluation}")
        return evaluation

    before, after = desk.each(judge, [("current", current), ("revised", candidate)])
    return before, after


def leave_suggestions(desk: Desk, proposals: Sequence[Proposal], view: View, *, already: int = 0) -> None:
    desk.begin(Stage.SUGGEST)
    count = desk.suggest("closing", proposals, view) + already
    desk.tell("closing/suggested", f"Suggestions left for the team: {count}")


def unaddressed(plan: Plan, kind: Kind) -> list[Node]:
    return [node for node in plan.of_kind(kind) if not plan.addressing(node.id)]
