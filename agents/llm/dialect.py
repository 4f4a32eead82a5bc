"""How to word a request for one endpoint. It starts from the strictest form, and learns from what is refused."""

import json
from typing import Any

from agents.llm.endpoint import Endpoint
from agents.llm.prompts import estimate_tokens
from agents.llm.schemas import Schema, with_text_lengths
from projects.plan.notices import is_starter

Messages = list[dict[str, str]]

LEAST_CONTEXT = 3000
LEAST_REPLY = 1000
MOST_REPLY = 16_000
STARTER_TEXT_SCALE = 0.25  # it fills whatever room it is given, at 65 tokens a second
_FORMAT_WORDS = ("response_format", "schema", "json mode", "json_object", "structured output")


class Dialect:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.context = endpoint.context
        self._most_reply = MOST_REPLY
        self._formats = ["json_schema", "json_object", "text"]
        self._limit_field = "max_tokens"
        self._has_system_role = True

    @property
    def reply_tokens(self) -> int:
        """The part of the context that is kept free for the reply, hidden reasoning included."""
        return min(self.context // 3, self._most_reply)

    def room(self, schema: Schema) -> int:
        """Tokens for the prompt."""
        schema_tokens = 0 if self._formats[0] == "json_schema" else estimate_tokens(spell_out(schema))
        return self.context - self.reply_tokens - schema_tokens

    def shrink(self, refused: int, *, to: int | None = None) -> bool:
        """Make do with less than the context `refused`, unless a parallel call has seen to that. False at the floor."""
        if self.context < refused:
            return True
        self.context = max(LEAST_CONTEXT, min(refused * 2 // 3, to or refused))
        return self.context < refused

    def request(self, messages: Messages, schema: Schema, name: str) -> dict[str, Any]:
        endpoint, reply_format = self.endpoint, self._formats[0]
        request: dict[str, Any] = {"model": endpoint.model, self._limit_field: self.reply_tokens}
        if reply_format == "json_schema":
            scale = STARTER_TEXT_SCALE if is_starter(endpoint.model) else 1 if endpoint.is_local else None
            strict = {"name": name, "strict": True, "schema": with_text_lengths(schema, scale=scale)}
            request["response_format"] = {"type": "json_schema", "json_schema": strict}
        else:
            messages = [{**messages[0], "content": messages[0]["content"] + spell_out(schema)}, *messages[1:]]
            if reply_format == "json_object":
                request["response_format"] = {"type": "json_object"}
        if not self._has_system_role:
            messages = [{"role": "user", "content": "\n\n".join(message["content"] for message in messages)}]
        if endpoint.is_local:  # elsewhere neither is sent, since reasoning models refuse a temperature
            request |= {"temperature": 0.7, "reasoning_effort": "none"}
        return request | {"messages": messages}

    def adapt(self, complaint: str, request: dict[str, Any]) -> bool:
        """Whether a refusal named something that can be asked another way."""
        limit = request.get("max_tokens") or request["max_completion_tokens"]
        if "max_tokens" in request and "max_completion_tokens" in complaint:
            self._limit_field = "max_completion_tokens"
        elif ("max_tokens" in complaint or "max_completion_tokens" in complaint) and limit > LEAST_REPLY:
            self._most_reply = min(self._most_reply, max(LEAST_REPLY, limit // 2))
        elif request["messages"][0]["role"] == "system" and "system" in complaint and "role" in complaint:
            self._has_system_role = False
        elif "response_format" in request and any(word in complaint for word in _FORMAT_WORDS):
            self._formats = [name for name in self._formats if name != request["response_format"]["type"]]
        else:
            return False
        return True


def spell_out(schema: Schema) -> str:
    text = json.dumps(with_text_lengths(schema, scale=None), separators=(",", ":"))
    return f"\n\nReply with one JSON object that fits this schema:\n{text}"
