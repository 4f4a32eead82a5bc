from typing import Any, Literal

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import transaction

from retrieval.models import Import

Topic = Literal["plan", "review", "seeds", "run"]


def group_of(project_id: int) -> str:
    return f"project.{project_id}"


def announce(project_id: int, topic: Topic, **details: Any) -> None:
    """After commit, so that a page never fetches too early; robustly, so that Valkey cannot fail a stored change."""
    # Not a partial: Django logs a failed callback by its __qualname__.
    transaction.on_commit(lambda: _send(project_id, {"topic": topic, **details}), robust=True)


def announce_import(job: Import, **_: Any) -> None:
    for project_id in job.seeded_projects.values_list("pk", flat=True):
        announce(project_id, "seeds")


def _send(project_id: int, message: dict[str, Any]) -> None:
    if layer := get_channel_layer():
        async_to_sync(layer.group_send)(group_of(project_id), {"type": "relay", "message": message})
