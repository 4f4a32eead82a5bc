import pytest
from django.core.files.base import ContentFile

from agents.actions import start_run
from projects.actions.projects import add_seeds
from tests.conftest import work
from tests.samples import biofilm_pdf, coral_pdf


@pytest.fixture
def seeded(blank_project):
    uploads = [ContentFile(coral_pdf(), name="coral.pdf"), ContentFile(biofilm_pdf(), name="biofilm.pdf")]
    add_seeds(project=blank_project, uploads=uploads)
    return blank_project


def run_on(project, kind="plan", depth="quick", sources=()):
    run = start_run(project=project, kind=kind, depth=depth, sources=sources, by=None)
    work()
    run.refresh_from_db()
    return run


def console_of(run):
    return "\n".join(event.text for event in run.events.all())
