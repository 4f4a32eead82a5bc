"""The five operations of a patch. Leaving a key out differs from setting it to null, so both survive storage."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import Field, TypeAdapter, ValidationError, field_validator, model_validator

from projects.plan.errors import InvalidPlan
from projects.plan.nodes import MAX_NODES, Node, new_id
from projects.plan.values import Day, Evidence, Links, NodeId, Question, Text, Title, Value


class Placing(Value):
    after: NodeId | None = None

    @property
    def goes_last(self) -> bool:
        return "after" not in self.model_fields_set


class Add(Placing):
    op: Literal["add"] = "add"
    node: Node

    @field_validator("node", mode="before")
    @classmethod
    def _choose_an_id(cls, node: Any) -> Any:
        if isinstance(node, dict) and node.get("id") is None:
            return {**node, "id": new_id(str(node.get("kind") or "node"))}
        return node


class Settings(Value):
    """Only the keys that were given count; the defaults just make each one optional."""

    @property
    def given(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in type(self).model_fields if name in self.model_fields_set}

    @model_validator(mode="after")
    def _sets_something(self) -> Self:
        if not self.model_fields_set:
            raise ValueError("must set something")
        return self


class NodeChanges(Settings):
    title: Title = ""
    body: Text = ""
    fields: dict[str, Any] = {}
    addresses: Links = ()
    depends_on: Links = ()
    locked: bool = False
    evidence: tuple[Evidence, ...] = ()

    @field_validator("body", mode="before")
    @classmethod
    def _null_empties(cls, body: Any) -> Any:
        return "" if body is None else body

    @property
    def names(self) -> list[str]:
        return [*(name for name in self.given if name != "fields"), *self.fields]


class Edit(Value):
    op: Literal["edit"] = "edit"
    id: NodeId
    set: NodeChanges


class Move(Placing):
    op: Literal["move"] = "move"
    id: NodeId
    parent: NodeId | None = None

    @property
    def keeps_parent(self) -> bool:
        return "parent" not in self.model_fields_set


class Remove(Value):
    op: Literal["remove"] = "remove"
    id: NodeId


class BriefChanges(Settings):
    question: Question = ""
    background: Text = ""
    constraints: Text = ""
    start: Day | None = None
    end: Day | None = None

    @field_validator("background", "constraints", mode="before")
    @classmethod
    def _null_empties(cls, text: Any) -> Any:
        return "" if text is None else text


class EditBrief(Value):
    op: Literal["brief"] = "brief"
    set: BriefChanges


Operation = Annotated[Add | Edit | Move | Remove | EditBrief, Field(discriminator="op")]
Patch = Sequence[Operation]

_PATCH: TypeAdapter[list[Operation]] = TypeAdapter(Annotated[list[Operation], Field(max_length=MAX_NODES)])


def parse_patch(data: Any) -> list[Operation]:
    try:
        return _PATCH.validate_python(data)
    except ValidationError as error:
        raise InvalidPlan.explaining(error, root="ops") from error


def dump_patch(patch: Patch) -> list[dict[str, Any]]:
    return [{"op": op.op, **op.model_dump(mode="json", exclude_unset=True)} for op in patch]


def target_of(op: Operation) -> str | None:
    """The id of the node that an operation makes or changes."""
    if isinstance(op, EditBrief):
        return None
    return op.node.id if isinstance(op, Add) else op.id
