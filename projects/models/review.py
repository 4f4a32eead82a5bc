from functools import cached_property

from django.db import models
from django.db.models import Q

from projects.models.accounts import User
from projects.models.projects import Authored, NodeRecord, Project, Revision
from projects.plan.operations import Operation, parse_patch


class Suggestion(Authored):
    """A patch that waits."""

    class Status(models.TextChoices):
        OPEN = "open"
        ACCEPTED = "accepted"
        REJECTED = "rejected"

    project = models.ForeignKey(Project, models.CASCADE, related_name="suggestions")
    base = models.PositiveIntegerField(help_text="The revision that its author saw.")
    ops = models.JSONField()
    reason = models.TextField(blank=True)
    priority = models.PositiveSmallIntegerField(default=0, help_text="A critic's rating: 1 minor, 2 serious, 3 fatal.")
    status = models.CharField(max_length=12, choices=Status, default=Status.OPEN)
    decided_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)
    revision = models.OneToOneField(Revision, models.CASCADE, null=True, related_name="suggestion")

    class Meta:
        ordering = ["-priority", "id"]
        constraints = [
            models.CheckConstraint(
                condition=Q(status="accepted", revision__isnull=False) | (~Q(status="accepted") & Q(revision=None)),
                name="accepted_means_applied",
            )
        ]

    def __str__(self) -> str:
        return f"Suggestion by {self.author_name}"

    @property
    def is_open(self) -> bool:
        return self.status == self.Status.OPEN

    @property
    def severity(self) -> str:
        return ("", "minor", "serious", "fatal")[self.priority]

    @cached_property
    def patch(self) -> list[Operation]:
        return parse_patch(self.ops)


class Comment(models.Model):
    MAX_LENGTH = 10_000

    project = models.ForeignKey(Project, models.CASCADE, related_name="comments")
    node = models.ForeignKey(NodeRecord, models.CASCADE, related_name="comments")
    node_title = models.TextField(help_text="As it stood, so that the comment can be read after the node is removed.")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    author_name = models.CharField(max_length=254)
    body = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Comment by {self.author_name}"
