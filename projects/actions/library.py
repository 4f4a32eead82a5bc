"""Changes to a lab's own library, announced to whoever has it open."""

from collections.abc import Iterable
from typing import Any

from django.core.files import File
from django.db import transaction

from projects.errors import Busy
from projects.live.announce import announce_to_lab
from projects.models import Lab
from retrieval.corrections import correct_paper
from retrieval.ingest import retry_import, start_import
from retrieval.models import Import, Paper


def import_files(*, lab: Lab, uploads: Iterable["File[Any]"]) -> list[Import]:
    return [start_import(library=lab.library, upload=upload) for upload in uploads]


def try_import_again(*, job: Import) -> None:
    if not retry_import(job):
        raise Busy("Only an import that failed, and whose file was kept, can be tried again.")


@transaction.atomic
def save_paper(*, paper: Paper) -> None:
    correct_paper(paper)
    announce_to_lab(paper.library.lab.pk, "library")


@transaction.atomic
def delete_paper(*, paper: Paper) -> None:
    """Plans keep their quotations from it, and its reference."""
    announce_to_lab(paper.library.lab.pk, "library")
    paper.delete()
