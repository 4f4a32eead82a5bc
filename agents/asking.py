"""A journalled question to the model: asked again with the fault if the reply is unusable, and never paid for twice."""

import time
from typing import TypeVar

from agents.journal import Journal
from agents.llm.client import Client
from agents.llm.errors import BadReply
from agents.llm.prompts import Prompt
from agents.llm.replies import parse_reply
from agents.llm.schemas import Reply
from agents.models import ModelCall
from agents.slots import slot_at

R = TypeVar("R", bound=Reply)

TRIES = 3
CORRECTION_TOKENS = 150


def ask_model(prompt: Prompt[R], *, key: str, client: Client, journal: Journal) -> R:
    schema, endpoint = prompt.schema, client.endpoint
    if (used := journal.used_reply(key)) is not None:
        return parse_reply(used, prompt.reply, schema)
    system, question = prompt.messages(room=endpoint.context - endpoint.reply_tokens - CORRECTION_TOKENS)
    fault = ""
    for _ in range(TRIES):
        correction = f"\n\nYour last reply could not be used: {fault}. Answer again, and mend that." if fault else ""
        messages = [system, {**question, "content": question["content"] + correction}]
        with slot_at(endpoint, while_waiting=journal.check):
            journal.check()
            started = time.monotonic()
            completion = client.complete(messages, schema, name=prompt.name)
        reply, fault = None, completion.fault
        try:
            reply = None if fault else parse_reply(completion.text, prompt.reply, schema)
        except BadReply as error:
            fault = str(error)
        journal.record_call(
            ModelCall(
                key=key,
                model=endpoint.model,
                prompt_version=prompt.version,
                messages=messages,
                reply=completion.text,
                fault=fault,
                prompt_tokens=completion.prompt_tokens,
                completion_tokens=completion.completion_tokens,
                seconds=time.monotonic() - started,
            )
        )
        if reply is not None:
            return reply
    raise BadReply(f"The model gave no usable reply to the {prompt.name} prompt in {TRIES} tries: {fault}.")
