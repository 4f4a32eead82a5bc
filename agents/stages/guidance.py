from collections.abc import Sequence

from agents.llm.prompts import Ask, Prompt, instructions_of
from agents.llm.schemas import Paragraph, Reply

MOST_CHARACTERS = 700


class NewGuidance(Reply):
    guidance: Paragraph


def rewrite_guidance(ask: Ask, prompt: str, current: str, criticisms: Sequence[str]) -> str:
    values = {"instructions": instructions_of(prompt), "current": current, "criticisms": criticisms}
    return ask(Prompt("guidance", NewGuidance, values | {"most": MOST_CHARACTERS})).guidance[:MOST_CHARACTERS]
