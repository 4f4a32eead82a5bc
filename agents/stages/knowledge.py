"""Skill points: taken from each paper once, and brought into a roadmap beside those that the model knows."""

from collections.abc import Sequence

from agents.depths import Depth
from agents.llm.prompts import Ask, Prompt
from agents.llm.schemas import Reply, Sentence, Title
from agents.stages.draft import Weeks
from agents.stages.handles import Nodes, Quotations, citing, distinct, new_node
from projects.plan.nodes import Kind, Plan
from projects.plan.operations import Add
from projects.plan.proposals import Proposal
from projects.plan.values import Evidence, SkillUse, Value

AGENT = "Knowledge agent"
MOST_SKILLS_A_PAPER = 5
MOST_ADDITIONS = 6
OWN = "own"


class SkillPoint(Value):
    problem: str
    name: str
    description: str
    evidence: Evidence | None = None


class Extracted(Reply):
    source: str
    problem: Sentence
    title: Title
    description: Sentence


class Extraction(Reply):
    skills: list[Extracted]


class Support(Reply):
    cited_skill: str
    step: str


class Addition(Reply):
    skill: str
    technique: Title
    title: Title
    deliverable: Sentence
    weeks: Weeks
    after: str


class Knowledge(Reply):
    supports: list[Support] = []
    additions: list[Addition] = []


def extract_skills(ask: Ask, evidence: Sequence[Evidence]) -> list[SkillPoint]:
    """The prompt holds nothing of any project, since a corpus's skill points serve every lab."""
    quotations = Quotations(evidence)
    counts = {"skills": (0, min(MOST_SKILLS_A_PAPER, 1 + len(quotations) // 5))}
    reply = ask(Prompt("skills", Extraction, {"quotations": quotations}, {"source": list(quotations)}, counts))
    return [
        SkillPoint(problem=it.problem, name=it.title, description=it.description, evidence=quotations[it.source])
        for it in distinct(reply.skills)
    ]


def add_knowledge(ask: Ask, plan: Plan, points: Sequence[SkillPoint], depth: Depth) -> list[Proposal]:
    skills, steps = {f"K{number}": point for number, point in enumerate(points, 1)}, Nodes(plan, Kind.STEP)
    quotable = [handle for handle, point in skills.items() if point.evidence]
    inner = [label for label, step in steps.items() if step.parent] or list(steps)
    room = max(0, min(MOST_ADDITIONS, depth.steps[1] // 10, depth.steps[1] - len(steps)))
    if not (room or quotable):
        return []
    reply = ask(
        Prompt(
            "knowledge",
            Knowledge,
            {"plan": plan, "skills": skills},
            choices={"cited_skill": quotable, "skill": [*skills, OWN], "step": list(steps), "after": inner},
            counts={"supports": (0, max(3, len(steps) // 6) if quotable else 0), "additions": (0, room)},
        )
    )
    proposals = []
    for label, point in {support.step: skills[support.cited_skill] for support in reply.supports}.items():
        if ops := citing(steps[label], filter(None, [point.evidence])):
            proposals.append(Proposal(agent=AGENT, reason=f"A paper shows how: {point.name}", ops=ops))
    for addition in distinct(reply.additions, besides=steps.values()):
        known = skills.get(addition.skill)
        use = (
            SkillUse(name=known.name, source="library") if known else SkillUse(name=addition.technique, source="model")
        )
        step = new_node(
            Kind.STEP,
            addition.title,
            parent=steps[addition.after].parent,
            fields={"deliverable": addition.deliverable, "weeks": addition.weeks},
            evidence=[known.evidence] if known and known.evidence else [],
            depends_on=[steps[addition.after].id],
            skill=use,
        )
        add = Add(node=step.node, after=steps[addition.after].id)
        proposals.append(Proposal(agent=AGENT, reason=f"The roadmap lacks this technique: {use.name}", ops=[add]))
    return proposals
