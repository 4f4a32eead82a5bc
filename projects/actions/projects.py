from collections.abc import Iterable
from typing import Any

from django.core.files import File
from django.db import transaction

from projects.actions.authors import Author
from projects.actions.patches import commit_patch, lock_project
from projects.live.announce import announce
from projects.models import Lab, Project
from projects.plan.nodes import Plan
from projects.plan.operations import Add, BriefChanges, EditBrief
from retrieval.ingest import start_import
from retrieval.models import Import, Paper


@transaction.atomic
def create_project(*, lab: Lab, plan: Plan, author: Author, seeds_only: bool = False) -> Project:
    """Start from a plan that has just a question and a brief, or import one with nodes."""
    project = lab.projects.create(question=plan.question, seeds_only=seeds_only)
    patch = [EditBrief(set=BriefChanges(question=plan.question, **dict(plan.brief)))]
    commit_patch(
        project,
        [*patch, *(Add(node=node) for node in plan.nodes)],
        base=0,
        author=author,
        summary="Imported a plan" if plan.nodes else "Created the project",
        is_import=True,
    )
    project.refresh_from_db()
    return project


@transaction.atomic
def add_seeds(*, project: Project, uploads: Iterable["File[Any]"] = (), papers: Iterable[Paper] = ()) -> list[Import]:
    """Uploads go into the lab's library, and their papers count as seeds once they are read."""
    imports = [start_import(library=project.lab.library, upload=upload) for upload in uploads]
    project = lock_project(project)
    project.seed_imports.add(*imports)
    project.seed_papers.add(*papers)
    announce(project.pk, "seeds")
    return imports


@transaction.atomic
def dismiss_seed_import(*, project: Project, job: Import) -> None:
    project.seed_imports.remove(job)
    announce(project.pk, "seeds")
