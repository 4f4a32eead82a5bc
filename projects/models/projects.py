from functools import cached_property

from django.db import models
from django.urls import reverse

from jobs.models import Job
from projects.models.accounts import User
from projects.models.labs import Lab
from projects.plan.nodes import Plan
from retrieval.models import Import, Paper


class Project(models.Model):
    lab = models.ForeignKey(Lab, models.CASCADE, related_name="projects")
    question = models.TextField(editable=False, help_text="A copy from the latest revision, for lists.")
    head = models.PositiveIntegerField(default=0, editable=False, help_text="The number of the latest revision.")
    seed_papers = models.ManyToManyField(Paper, related_name="+", blank=True)
    seed_imports = models.ManyToManyField(Import, related_name="seeded_projects", blank=True)
    seeds_only = models.BooleanField(default=False, help_text="Whether agents leave the rest of the library aside.")
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["-updated_at", "-id"]

    def __str__(self) -> str:
        return self.question

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.pk])

    def latest(self) -> "Revision":
        return self.revisions.latest("number")

    def seeds(self) -> models.QuerySet[Paper]:
        """The papers that were chosen from the library, and those that were uploaded to the project."""
        uploaded = Import.papers.through.objects.filter(import_id__in=self.seed_imports.values("pk")).values("paper_id")
        chosen = self.seed_papers.values("pk")
        return Paper.objects.filter(
            models.Q(pk__in=chosen) | models.Q(pk__in=uploaded), library__in=self.lab.library_ids()
        )


class Authored(models.Model):
    """Written by a person, or by an agent in a run. `projects` holds the run's id, and knows nothing else of it."""

    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    author_name = models.CharField(max_length=254, help_text="The person's name, or the agent's job.")
    model = models.CharField(max_length=200, blank=True)
    run_id = models.BigIntegerField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True


class Revision(Authored):
    """A whole plan, as one patch left it. Never changed once stored."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField()
    document = models.JSONField()
    ops = models.JSONField()
    changes = models.JSONField(help_text="By node id, what this revision changed.")
    summary = models.TextField(blank=True)
    accepted_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_revision_a_number")]

    def __str__(self) -> str:
        return f"Revision {self.number}"

    @cached_property
    def plan(self) -> Plan:
        return Plan.model_validate(self.document)


class NodeRecord(models.Model):
    """Every id that a project has used. It outlives its node, so the id is never reused and comments keep a home."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="node_records", db_index=False)
    key = models.CharField(max_length=64)
    run_id = models.BigIntegerField(null=True, help_text="The run that made the node, until a person touches it.")
    moved_in = models.PositiveIntegerField(default=0, help_text="The last revision that moved the node.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_node_an_id")]

    def __str__(self) -> str:
        return self.key


class Export(Job):
    """A revision rendered by a worker. Revisions never change, so the file is kept for the next download."""

    task = "projects.tasks.carry_out_export"

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="exports", db_index=False)
    format = models.CharField(max_length=8)
    content = models.BinaryField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["revision", "format"], name="one_export_a_format")]

    def __str__(self) -> str:
        return f"{self.revision} as {self.format}"
