"""A paper shares its file with the import that brought it, so the file goes when the last of them does."""

from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction

from retrieval.models import Import, Paper


def discard_file_of(instance: Paper | Import, **_: Any) -> None:
    if name := instance.file.name:
        transaction.on_commit(lambda: _discard_if_unused(name), robust=True)


def _discard_if_unused(name: str) -> None:
    if not (Paper.objects.filter(file=name).exists() or Import.objects.filter(file=name).exists()):
        default_storage.delete(name)
