"""What a stage asks of the model. The words are in agents/prompts/."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from django.template import Context, Engine

from agents.llm.errors import ModelError
from agents.llm.schemas import Reply, Schema, schema_of

R = TypeVar("R", bound=Reply)

FOLDER = Path(__file__).resolve().parent.parent / "prompts"
FULLEST = 3
_engine = Engine(dirs=[str(FOLDER)], autoescape=False, builtins=["agents.llm.filters"])


def estimate_tokens(text: str) -> int:
    """On the high side for English, and about right for Chinese."""
    return len(text.encode()) * 2 // 7


@dataclass(frozen=True)
class Prompt(Generic[R]):
    name: str
    reply: type[R]
    values: Mapping[str, Any]
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    counts: Mapping[str, tuple[int, int]] = field(default_factory=dict)

    @property
    def schema(self) -> Schema:
        return schema_of(self.reply, choices=self.choices, counts=self.counts)

    @property
    def version(self) -> str:
        return f"{self.name}@{hashlib.sha256((FOLDER / f'{self.name}.txt').read_bytes()).hexdigest()[:8]}"

    def messages(self, *, room: int) -> list[dict[str, str]]:
        """The fullest form that fits in `room` tokens. Templates show less of the plan as `detail` falls."""
        system = _engine.render_to_string("system.txt").strip()
        for detail in range(FULLEST, -1, -1):
            context = Context({**self.values, "counts": self.counts, "detail": detail}, autoescape=False)
            text = _engine.get_template(f"{self.name}.txt").render(context).strip()
            if (size := estimate_tokens(system + text)) <= room:
                return [{"role": "system", "content": system}, {"role": "user", "content": text}]
        raise ModelError(
            f"The {self.name} prompt needs about {size} tokens, and the model has room for {room}. "
            "Raise LABMAP_MODEL_CONTEXT if the model allows it."
        )


class Ask(Protocol):
    """How a stage reaches the model. Raises BadReply if no usable reply can be had."""

    def __call__(self, prompt: Prompt[R], /) -> R: ...
