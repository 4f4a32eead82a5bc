"""Changes to a lab's own library, announced to whoever has it open."""

from collections.abc import Collection, Iterable
from typing import Any

from django.core.files import File
from django.db import transaction

from jobs.models import Status
from projects.errors import Busy, Refused
from projects.live.announce import announce_to_lab
from projects.models import Export, Lab
from projects.sources import sources_of
from retrieval.corrections import correct_paper
from retrieval.fetching import start_adoption, start_fetches
from retrieval.ingest import retry_import, start_import
from retrieval.models import Import, Paper, Sighting
from retrieval.sightings import mark_retracted


def import_files(*, lab: Lab, uploads: Iterable["File[Any]"]) -> list[Import]:
    return [start_import(library=lab.library, upload=upload) for upload in uploads]


def fetch_papers(*, lab: Lab, text: str) -> list[Import]:
    """Import the DOIs and arXiv ids in pasted text."""
    if not (allowed := sources_of(lab)):
        raise Refused("Looking papers up needs an outside source, and none is switched on for this lab.")
    return start_fetches(library=lab.library, text=text, allowed=allowed)


def adopt_sighting(*, sighting: Sighting) -> Import:
    return start_adoption(sighting=sighting, allowed=sources_of(sighting.library.lab))


def note_retractions(*, lab: Lab, dois: Collection[str]) -> None:
    if dois and mark_retracted(lab.library_ids(), dois):
        Export.objects.filter(revision__project__lab=lab, status=Status.DONE).delete()  # they lack the mark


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
