"""From a model's text to a typed value."""

import json
import re
from typing import Any, TypeVar

import jsonschema
from pydantic import ValidationError

from agents.llm.errors import BadReply
from agents.llm.schemas import Reply, Schema, with_text_lengths

R = TypeVar("R", bound=Reply)

_FENCE = re.compile(r"```(?:json)?\s*(\{.*\})\s*```", re.DOTALL)


def parse_reply(text: str, reply: type[R], schema: Schema) -> R:
    """Providers enforce schemas to varying degrees, so every reply is checked here."""
    data = _load(text)
    validator = jsonschema.Draft202012Validator(with_text_lengths(schema, scale=None))
    if fault := jsonschema.exceptions.best_match(validator.iter_errors(data)):
        message = fault.message if len(fault.message) < 300 else f"{fault.message[:100]} … {fault.message[-150:]}"
        raise BadReply(f"{fault.json_path}: {message}")
    try:
        return reply.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        raise BadReply(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from error


def _load(text: str) -> Any:
    text = text.strip()
    if not text.startswith("{"):
        if "</think>" in text:  # some servers drop the opening tag
            text = text.split("</think>", 1)[1].strip()
        elif text.startswith("<think>"):
            raise BadReply("the reply ended while the model was still thinking")
        if fenced := _FENCE.search(text):
            text = fenced[1]
        elif "{" in text:  # a sentence of introduction, from a model with no JSON mode
            text = text[text.index("{") :]
    if not text:
        raise BadReply("the reply was empty")
    try:
        return json.JSONDecoder(strict=False).raw_decode(text)[0]
    except (ValueError, RecursionError) as error:
        raise BadReply(f"the reply is not JSON ({error})") from error
