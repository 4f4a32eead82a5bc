"""Reads JSON replies into typed shapes, so that a reply of another shape is a failure and never an empty result."""

import json
from typing import Annotated, Any, Self

from pydantic import AfterValidator, AliasPath, BaseModel, Field

from retrieval.sources.markup import plain_text

Prose = Annotated[str, AfterValidator(plain_text)]


class Shape(BaseModel):
    @classmethod
    def read(cls, body: bytes) -> Self:
        return cls.model_validate(_pruned(json.loads(body)))


def at(name: str, *path: str | int, default: Any = ...) -> Any:
    """A field that lies at this path in the reply. Without a default, the reply must have it."""
    return Field(default, validation_alias=AliasPath(name, *path))


def _pruned(value: object) -> object:
    """Services send null at any level, where it means absent, and cut text in the middle of a surrogate pair."""
    match value:
        case dict():
            return {_pruned(name): _pruned(item) for name, item in value.items() if item is not None}
        case list():
            return [_pruned(item) for item in value if item is not None]
        case str():
            return value.encode(errors="ignore").decode()
    return value
