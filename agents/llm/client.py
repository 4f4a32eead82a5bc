"""One call to an OpenAI-compatible endpoint. This is the only layer that retries after a failure in transport."""

import asyncio
import ssl
import threading
from dataclasses import replace
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import httpx2
import openai

from agents.llm.answers import Cause, Completion, Refusal, read_answer
from agents.llm.dialect import Dialect, Messages
from agents.llm.endpoint import Endpoint
from agents.llm.errors import Abandoned, ModelError, TooLarge
from agents.llm.schemas import Schema
from projects.plan.values import UNSTORABLE

RETRY_SECONDS = (1.0, 4.0, 12.0)
LONGEST_WAIT = 60.0
HINTS = {
    401: " Check the API key.",
    402: " Check the account's credit.",
    404: " Check the model's name and the base URL.",
}


@cache
def _certificates() -> ssl.SSLContext:
    """Loading them takes longer than everything else that a call does here."""
    return httpx2.create_ssl_context()


class Client:
    def __init__(self, endpoint: Endpoint, abandoned: threading.Event | None = None) -> None:
        """Setting `abandoned` hangs up on every call in flight."""
        self.endpoint = endpoint
        self.dialect = Dialect(endpoint)
        self._abandoned = abandoned or threading.Event()

    def complete(self, messages: Messages, schema: Schema, *, name: str) -> Completion:
        host, waits = self.endpoint.host, iter(RETRY_SECONDS)
        while True:
            request, retry_after = self.dialect.request(messages, schema, name), ""
            try:
                status, body, retry_after = asyncio.run(self._send(request))
            except (TimeoutError, openai.APITimeoutError) as error:
                raise ModelError(
                    f"{host} did not answer within its time limit of {self.endpoint.timeout:g} s."
                ) from error
            except openai.APIConnectionError:
                problem = f"The model endpoint at {host} could not be reached."
            else:
                answer = read_answer(status, body)
                if answer is None:
                    raise ModelError(f"{host} did not answer like an OpenAI-compatible endpoint. Check the base URL.")
                if isinstance(answer, Completion):
                    return replace(answer, fault=self._quote(answer.fault))
                if answer.cause is Cause.UNUSABLE_REPLY:
                    return Completion("", self._quote(answer.message))
                if answer.cause is Cause.BAD_REQUEST and self.dialect.adapt(answer.body, request):
                    continue
                problem = self._explain(answer)
                if answer.cause is not Cause.PASSING:
                    raise (TooLarge if answer.cause is Cause.TOO_LARGE else ModelError)(problem)
            if (wait := next(waits, None)) is None:
                raise ModelError(problem)
            if self._abandoned.wait(max(wait, min(int(retry_after), LONGEST_WAIT) if retry_after.isdecimal() else 0)):
                raise Abandoned

    async def _send(self, request: dict[str, Any]) -> tuple[int, str, str]:
        """Asynchronous only so that it can be hung up on, and so that the time limit covers a reply that trickles."""
        async with self._api() as api, asyncio.timeout(self.endpoint.timeout):
            call = asyncio.ensure_future(api.chat.completions.with_raw_response.create(**request))
            try:
                while not (await asyncio.wait([call], timeout=0.2))[0]:
                    if self._abandoned.is_set():
                        raise Abandoned
                response = call.result().http_response
            except openai.APIStatusError as error:
                response = error.response
            finally:
                call.cancel()
            return response.status_code, response.text, response.headers.get("Retry-After", "")

    def _api(self) -> openai.AsyncOpenAI:
        url, key = urlsplit(self.endpoint.base_url), self.endpoint.api_key or "none"
        return openai.AsyncOpenAI(
            base_url=url._replace(query="").geturl(),
            api_key=key,
            # Azure's deployments take their version in the query, and their key in a header of its own.
            default_query=dict(parse_qsl(url.query)),
            default_headers={"api-key": key} if "/openai/deployments/" in url.path else {},
            timeout=openai.Timeout(self.endpoint.timeout, connect=10),
            max_retries=0,
            http_client=openai.DefaultAsyncHttpxClient(verify=_certificates()),
        )

    def _explain(self, refusal: Refusal) -> str:
        verb = f"answered {refusal.status}" if refusal.status >= 400 else "reported an error"
        return (
            f"{self.endpoint.host} {verb}: {self._quote(refusal.message).rstrip('.')}.{HINTS.get(refusal.status, '')}"
        )

    def _quote(self, text: str) -> str:
        """An endpoint's words, fit to store and show: some repeat the key that they were sent."""
        if len(self.endpoint.api_key) >= 8:
            text = text.replace(self.endpoint.api_key, "[key]")
        return " ".join(UNSTORABLE.sub("", text).split())[:400]
