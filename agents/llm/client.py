"""One call to an OpenAI-compatible endpoint. This is the only layer that retries after a failure in transport."""

import json
import time
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import urlsplit

import openai
from django.conf import settings

from agents.llm.errors import ModelError
from agents.llm.schemas import Schema, with_text_lengths
from projects.plan.notices import is_starter
from projects.plan.values import UNSTORABLE

Messages = list[dict[str, str]]

RETRY_SECONDS = (1.0, 4.0, 12.0)
LONGEST_WAIT = 60.0
STARTER_TEXT_SCALE = 0.25  # it fills whatever room it is given, at 65 tokens a second


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    api_key: str = field(repr=False)
    model: str
    context: int
    concurrency: int
    timeout: float
    is_local: bool

    @classmethod
    def from_settings(cls) -> Self:
        if not (settings.OPENAI_BASE_URL and settings.LABMAP_MODEL):
            raise ModelError("No model is configured. Start with `labmap up`, or set OPENAI_BASE_URL and LABMAP_MODEL.")
        return cls(
            base_url=settings.OPENAI_BASE_URL,
            api_key=settings.OPENAI_API_KEY,
            model=settings.LABMAP_MODEL,
            context=settings.LABMAP_MODEL_CONTEXT,
            concurrency=settings.LABMAP_MODEL_CONCURRENCY,
            timeout=settings.LABMAP_MODEL_TIMEOUT,
            is_local=settings.LABMAP_MODEL_IS_LOCAL,
        )

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).netloc.rpartition("@")[2]

    @property
    def reply_tokens(self) -> int:
        """The part of the context that is kept free for the reply, hidden reasoning included."""
        return min(self.context // 3, 16_000)


@dataclass(frozen=True)
class Completion:
    text: str
    fault: str
    """Why the text is no whole answer, if the endpoint says so."""
    prompt_tokens: int | None
    completion_tokens: int | None


class Client:
    """Learns from an endpoint's refusals which dialect it speaks, and keeps to that."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._formats = ["json_schema", "json_object", "text"]
        self._limit_field = "max_tokens"
        self._api = openai.OpenAI(
            base_url=endpoint.base_url,
            api_key=endpoint.api_key or "none",
            timeout=openai.Timeout(endpoint.timeout, connect=10),
            max_retries=0,
        )

    def close(self) -> None:
        self._api.close()

    def complete(self, messages: Messages, schema: Schema, *, name: str) -> Completion:
        waits = iter(RETRY_SECONDS)
        while True:
            request = self._request(messages, schema, name)
            try:
                return self._read(self._api.chat.completions.with_raw_response.create(**request).text)
            except openai.APIError as error:
                if self._adapt(error, request):
                    continue
                wait = next(waits, None)
                if wait is None or not _may_pass(error):
                    raise ModelError(self._explain(error)) from error
                time.sleep(max(wait, _retry_after(error)))

    def _request(self, messages: Messages, schema: Schema, name: str) -> dict[str, Any]:
        endpoint, reply_format = self.endpoint, self._formats[0]
        scale = STARTER_TEXT_SCALE if is_starter(endpoint.model) else 1 if endpoint.is_local else None
        schema = with_text_lengths(schema, scale=scale)
        request: dict[str, Any] = {"model": endpoint.model, self._limit_field: endpoint.reply_tokens}
        if reply_format == "json_schema":
            strict = {"name": name, "strict": True, "schema": schema}
            request["response_format"] = {"type": "json_schema", "json_schema": strict}
        else:
            instruction = f"\n\nReply with one JSON object that fits this schema:\n{json.dumps(schema)}"
            messages = [{**messages[0], "content": messages[0]["content"] + instruction}, *messages[1:]]
            if reply_format == "json_object":
                request["response_format"] = {"type": "json_object"}
        if endpoint.is_local:
            request |= {"temperature": 0.7, "reasoning_effort": "none"}
        return request | {"messages": messages}

    def _adapt(self, error: openai.APIError, request: dict[str, Any]) -> bool:
        """Whether the refusal named something that can be asked another way."""
        if not isinstance(error, openai.BadRequestError | openai.UnprocessableEntityError):
            return False
        complaint = error.response.text.lower()
        if "max_tokens" in request and "max_completion_tokens" in complaint:
            self._limit_field = "max_completion_tokens"
            return True
        if "response_format" in request and any(
            word in complaint for word in ("response_format", "schema", "json mode")
        ):
            self._formats = [name for name in self._formats if name != request["response_format"]["type"]]
            return True
        return False

    def _read(self, body: str) -> Completion:
        try:
            data = json.loads(body)
            if data.get("error"):
                raise ModelError(self._quote(f"{self.endpoint.host} reported an error: {_message_in(data['error'])}"))
            choice, usage = data["choices"][0], data.get("usage") or {}
            message = choice["message"]
            text = UNSTORABLE.sub("", message.get("content") or "")
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            problem = f"{self.endpoint.host} did not answer like an OpenAI-compatible endpoint. Check OPENAI_BASE_URL."
            raise ModelError(problem) from error
        faults = {"length": "the reply was cut off at the token limit", "content_filter": "a content filter stopped it"}
        fault = f"the model refused: {message['refusal']}" if message.get("refusal") else ""
        fault = fault or faults.get(choice.get("finish_reason"), "")
        return Completion(text, self._quote(fault), _count(usage, "prompt_tokens"), _count(usage, "completion_tokens"))

    def _explain(self, error: openai.APIError) -> str:
        host = self.endpoint.host
        if isinstance(error, openai.APITimeoutError):
            return f"{host} did not answer within {self.endpoint.timeout:g} s. LABMAP_MODEL_TIMEOUT sets this limit."
        if not isinstance(error, openai.APIStatusError):
            return f"The model endpoint at {host} could not be reached."
        hints = {401: " Check OPENAI_API_KEY.", 404: " Check LABMAP_MODEL and OPENAI_BASE_URL."}
        said = self._quote(_message_in(error.body)).rstrip(".")
        return f"{host} answered {error.status_code}: {said}.{hints.get(error.status_code, '')}"

    def _quote(self, text: str) -> str:
        """An endpoint's words, fit to store and show: some repeat the key that they were sent."""
        if len(self.endpoint.api_key) >= 8:
            text = text.replace(self.endpoint.api_key, "[key]")
        return UNSTORABLE.sub("", text)[:400]


def _count(usage: object, name: str) -> int | None:
    count = usage.get(name) if isinstance(usage, dict) else None
    return count if isinstance(count, int) and 0 <= count < 2**31 else None


def _message_in(body: object) -> str:
    return str(body.get("message") or body) if isinstance(body, dict) else str(body)


def _may_pass(error: openai.APIError) -> bool:
    if isinstance(error, openai.APIStatusError):
        is_out_of_credit = "insufficient_quota" in error.response.text
        return error.status_code >= 500 or (error.status_code in {408, 429} and not is_out_of_credit)
    return not isinstance(error, openai.APITimeoutError)


def _retry_after(error: openai.APIError) -> float:
    header = error.response.headers.get("Retry-After", "") if isinstance(error, openai.APIStatusError) else ""
    return min(float(header), LONGEST_WAIT) if header.isdecimal() else 0
