"""A connection test: one small call of the kind that runs make."""

import time
from dataclasses import replace

from agents.llm.client import Client
from agents.llm.endpoint import Endpoint
from agents.llm.errors import BadReply, ModelError
from agents.llm.replies import parse_reply
from agents.llm.schemas import Reply, schema_of
from projects.plan.notices import is_starter


class Colour(Reply):
    colour: str


def probe(endpoint: Endpoint) -> str:
    """One sentence on how it went. Raises ModelError with the cause if it did not."""
    client = Client(replace(endpoint, timeout=min(endpoint.timeout, 60)))
    model, started = endpoint.model, time.monotonic()
    schema = schema_of(Colour, choices={"colour": ["red", "green", "blue"]}, counts={})
    completion = client.complete(
        [{"role": "user", "content": "Give the colour of grass, as JSON."}], schema, name="probe"
    )
    try:
        if completion.fault:
            raise BadReply(completion.fault)
        parse_reply(completion.text, Colour, schema)
    except BadReply as error:
        raise ModelError(f"{model} answered, but not with the JSON that was asked for: {error}.") from error
    caveat = " It is the starter model, too small for a usable plan." if is_starter(model) else ""
    return f"{model} at {client.endpoint.host} answered in {time.monotonic() - started:.1f} s.{caveat}"
