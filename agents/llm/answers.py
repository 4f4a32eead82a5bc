"""What an endpoint's answer means. Providers agree on the happy path, and on little else."""

import json
import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from projects.plan.values import UNSTORABLE

_NO_CREDIT = re.compile(r"insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_exceeded")
_TOO_LARGE = re.compile(r"context.(length|window|size)|request too large|prompt (is )?too long|too many tokens")
_UNUSABLE = re.compile(r"json_validate_failed|failed_generation|content_filter")
_FAULTS = {"length": "the reply was cut off at the token limit", "content_filter": "a content filter stopped it"}


@dataclass(frozen=True)
class Completion:
    text: str
    fault: str = ""
    """Why the text is no whole answer, if the endpoint says so."""
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Cause(Enum):
    PASSING = auto()
    TOO_LARGE = auto()
    UNUSABLE_REPLY = auto()
    BAD_REQUEST = auto()
    LASTING = auto()


@dataclass(frozen=True)
class Refusal:
    status: int
    message: str
    body: str
    """All of it, in lower case. The telling word may be in the code, the type or the metadata."""

    @property
    def cause(self) -> Cause:
        if self.status == 402 or _NO_CREDIT.search(self.body):
            return Cause.LASTING
        if self.status == 413 or _TOO_LARGE.search(self.body):
            return Cause.TOO_LARGE
        if self.status in {400, 422}:
            return Cause.UNUSABLE_REPLY if _UNUSABLE.search(self.body) else Cause.BAD_REQUEST
        return Cause.PASSING if self.status in {408, 429} or self.status >= 500 else Cause.LASTING


def read_answer(status: int, body: str) -> Completion | Refusal | None:
    """None where it is not an answer of this protocol at all."""
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        data = None
    try:
        error = _error_in(data)
        if status >= 400 or error:
            return _refusal(status, error or data or body, body)
        choice, usage = data["choices"][0], data.get("usage")
        content = choice["message"].get("content") or ""
        if isinstance(content, list):  # reasoning and text as parts
            content = "".join(part["text"] for part in content if part.get("type") == "text")
        refusal = choice["message"].get("refusal")
        fault = f"the model refused: {refusal}" if refusal else _FAULTS.get(choice.get("finish_reason"), "")
        counts = _count(usage, "prompt_tokens"), _count(usage, "completion_tokens")
        return Completion(UNSTORABLE.sub("", content), fault, *counts)
    except (LookupError, TypeError, AttributeError):
        return _refusal(status, body, body) if status >= 400 else None


def _error_in(data: Any) -> Any:
    if not isinstance(data, dict):
        return None
    return data.get("error") or (data.get("choices") or [{}])[0].get("error")


def _refusal(status: int, error: Any, body: str) -> Refusal:
    if not isinstance(error, dict):
        return Refusal(status, str(error), body.lower())
    message, code, metadata = error.get("message") or error, error.get("code"), error.get("metadata")
    if isinstance(metadata, dict) and metadata.get("raw"):
        message = f"{message}: {metadata['raw']}"
    return Refusal(code if status < 400 and isinstance(code, int) else status, str(message), body.lower())


def _count(usage: object, name: str) -> int | None:
    count = usage.get(name) if isinstance(usage, dict) else None
    return count if isinstance(count, int) and 0 <= count < 2**31 else None
