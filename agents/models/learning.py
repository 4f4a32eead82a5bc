"""What runs leave behind for later ones, and for people to weigh."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from agents.models.runs import Run
from agents.stages.findings import Finding
from projects.models import Lab, User
from projects.plan.diff import Span, diff_words
from retrieval.models import Paper


class Memory(models.Model):
    """A good finding, kept for one lab's later runs."""

    lab = models.ForeignKey(Lab, models.CASCADE, related_name="memories", db_index=False)
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    key = models.CharField(max_length=500, help_text="Of the finding's question.")
    topic = models.TextField(help_text="The question of the project that it was found for.")
    data = models.JSONField()
    score = models.FloatField()
    model = models.CharField(max_length=200)
    embedder = models.CharField(max_length=300, blank=True)
    vectors = ArrayField(models.FloatField(), default=list, help_text="The topic's, then the question's.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "memories"
        constraints = [models.UniqueConstraint(fields=["lab", "key", "model"], name="one_memory_a_question")]

    def __str__(self) -> str:
        return self.key

    @property
    def finding(self) -> Finding:
        return Finding.model_validate(self.data)


class Guidance(models.Model):
    """One version of the few lines that are added to a stage's prompt. The prompt itself and its schema stay."""

    lab = models.ForeignKey(Lab, models.CASCADE, related_name="guidance")
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="guidance")
    prompt = models.CharField(max_length=40)
    text = models.TextField()
    previous = models.TextField(blank=True)
    model = models.CharField(max_length=200)
    score_before = models.FloatField()
    score_after = models.FloatField(null=True)
    is_kept = models.BooleanField(help_text="Whether the plan was shown to be no worse with it.")
    is_adopted = models.BooleanField(default=False, help_text="Whether the lab's runs start from it.")
    adopted_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "guidance"
        constraints = [
            models.UniqueConstraint(
                fields=["lab", "prompt"], condition=Q(is_adopted=True), name="one_adopted_a_prompt"
            ),
            models.CheckConstraint(condition=Q(is_kept=True) | Q(is_adopted=False), name="adopted_means_kept"),
        ]

    def __str__(self) -> str:
        return f"Guidance for the {self.prompt} prompt"

    @property
    def spans(self) -> list[Span]:
        return diff_words(self.previous, self.text)


class SkillExtraction(models.Model):
    """Says that a model has read a paper for skill points, even if it found none."""

    paper = models.ForeignKey(Paper, models.CASCADE, related_name="+", db_index=False)
    checksum = models.CharField(max_length=64, blank=True, help_text="So that it is read again once it has a file.")
    model = models.CharField(max_length=200)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["paper", "checksum", "model"], name="one_extraction_a_model")]

    def __str__(self) -> str:
        return f"{self.paper} read by {self.model}"
