"""What real providers answered, replayed from a loopback server."""

import pytest

from agents.llm import client as client_module
from agents.llm.client import Client
from agents.llm.endpoint import Endpoint
from agents.llm.errors import BadReply, ModelError, TooLarge
from agents.llm.replies import parse_reply
from agents.llm.schemas import Reply
from tests.loopback import Response, serve
from tests.samples import shared_data


def replay(name, status, monkeypatch, requests=None, path="/v1"):
    monkeypatch.setattr(client_module, "RETRY_SECONDS", (0,))
    body, requests = shared_data(f"replies/{name}.json").read_bytes(), [] if requests is None else requests
    with serve(lambda it: requests.append(it) or Response(body, status, {"Content-Type": "application/json"})) as url:
        client = Client(Endpoint(url + path, "key", "model", context=8000, concurrency=1, timeout=10))
        return client.complete([{"role": "system", "content": "Hi"}, {"role": "user", "content": "Hi"}], {}, name="x")


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        *((f"{provider}/chat_json_schema", "") for provider in ("openai", "groq", "ollama", "openrouter")),
        *(
            (name, "")
            for name in ("openai/chat_reasoning_model", "deepseek/chat_reasoning_content", "ollama/chat_reasoning")
        ),
        ("openai/chat_refusal", "the model refused"),
        ("openai/chat_length", "the reply was cut off"),
        ("openrouter/chat_length", "the reply was cut off"),
    ],
)
def test_replies_are_read(name, fault, monkeypatch):
    completion = replay(name, 200, monkeypatch)
    assert completion.fault[: len(fault) or None] == fault
    assert completion.prompt_tokens > 0
    assert completion.text or fault


def test_a_reply_that_never_stopped_thinking_is_no_answer(monkeypatch):
    with pytest.raises(BadReply, match="still thinking"):
        parse_reply(replay("other_llm/chat_unclosed_think", 200, monkeypatch).text, Reply, {})


def test_a_failed_generation_is_a_bad_reply_and_no_reason_to_give_up_the_schema(monkeypatch):
    assert "validation failed" in replay("groq/error_400_failed_generation", 400, monkeypatch).fault


@pytest.mark.parametrize(
    ("name", "status", "kind", "tries"),
    [
        *((f"{it}/error_400_context", 400, TooLarge, 1) for it in ("openai", "deepseek", "llamacpp", "openrouter")),
        ("ollama/cloud_error_400_context", 400, TooLarge, 1),
        ("groq/error_413_tokens_per_minute", 413, TooLarge, 1),
        *((f"{it}/error_401", 401, ModelError, 1) for it in ("openai", "azure", "deepseek", "openrouter")),
        ("openai/error_429_insufficient_quota", 429, ModelError, 1),
        ("openai/error_400_unsupported_value", 400, ModelError, 2),
        ("azure/error_429", 429, ModelError, 2),
        ("openrouter/error_429", 429, ModelError, 2),
        ("openrouter/error_429", 200, ModelError, 2),
    ],
)
def test_each_error_is_retried_only_where_that_can_help(name, status, kind, tries, monkeypatch):
    requests = []
    with pytest.raises(ModelError) as raised:
        replay(name, status, monkeypatch, requests)
    assert (raised.type, len(requests)) == (kind, tries)


def test_an_azure_deployment_gets_its_version_and_its_header(monkeypatch):
    requests = []
    replay("azure/chat", 200, monkeypatch, requests, "/openai/deployments/mine?api-version=2026-01-01")
    assert requests[0].path == "/openai/deployments/mine/chat/completions?api-version=2026-01-01"
    assert requests[0].headers["api-key"] == "key"
