"""The JSON schema of a reply, narrowed to one call: its handles become enums, and its lists get bounds."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field

from projects.plan.values import MAX_LINE, MAX_TEXT, UNSTORABLE

Schema = dict[str, Any]


def _tidy_text(text: str) -> str:
    if not (text := UNSTORABLE.sub("", text).strip()):
        raise ValueError("must not be empty")
    return text[:MAX_TEXT]


def _tidy_title(text: str) -> str:
    title = " ".join(_tidy_text(text).split())[:MAX_LINE]
    if not any(character.isalnum() for character in title):
        raise ValueError("must hold some words")
    return title


# The lengths steer the decoder of a model that would run on. A longer reply is not turned down for it.
Title = Annotated[str, Field(json_schema_extra={"minLength": 8, "maxLength": 240}), AfterValidator(_tidy_title)]
Sentence = Annotated[str, Field(json_schema_extra={"minLength": 8, "maxLength": 400}), AfterValidator(_tidy_text)]
Paragraph = Annotated[str, Field(json_schema_extra={"minLength": 8, "maxLength": 900}), AfterValidator(_tidy_text)]


class Reply(BaseModel):
    """Fields are written in order, so put a reason before the verdict that should follow from it."""


def schema_of(
    reply: type[Reply], *, choices: Mapping[str, Sequence[str]], counts: Mapping[str, tuple[int, int]]
) -> Schema:
    """A schema in the strict form that providers share: no references or defaults, and every property required.

    `choices` and `counts` go by property name. A list with nothing to choose from, or no room, is left out.
    """
    source = reply.model_json_schema()

    def is_possible(option: Schema) -> bool:
        target = source["$defs"][option["$ref"].rsplit("/", 1)[1]] if "$ref" in option else option
        return all(choices.get(key, True) for key in target.get("required", []))

    def narrow(node: Schema, name: str = "") -> Schema:
        if "$ref" in node:
            return narrow(source["$defs"][node["$ref"].rsplit("/", 1)[1]], name)
        node = {key: value for key, value in node.items() if key not in {"$defs", "title", "default", "description"}}
        if "const" in node:
            node["enum"] = [node.pop("const")]
        elif "anyOf" in node:
            node["anyOf"] = [narrow(option, name) for option in node["anyOf"] if is_possible(option)]
        elif "properties" in node:
            wanted = [key for key in node["properties"] if choices.get(key, True) and counts.get(key, (0, 1))[1]]
            node["properties"] = {key: narrow(node["properties"][key], key) for key in wanted}
            node |= {"required": wanted, "additionalProperties": False}
        elif "items" in node:
            node["items"] = narrow(node["items"], name)
            if name in counts:
                node["minItems"], node["maxItems"] = counts[name]
        elif name in choices:
            node["enum"] = list(choices[name])
        return node

    return narrow(source)


def with_text_lengths(schema: Any, *, scale: float | None) -> Any:
    """Scale the longest length of each string or, for None, drop the lengths, which strict providers refuse."""
    if isinstance(schema, list):
        return [with_text_lengths(item, scale=scale) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if "maxLength" not in schema:
        return {key: with_text_lengths(value, scale=scale) for key, value in schema.items()}
    if scale is None:
        return {key: value for key, value in schema.items() if key not in {"minLength", "maxLength"}}
    return schema | {"maxLength": max(100, int(schema["maxLength"] * scale))}
