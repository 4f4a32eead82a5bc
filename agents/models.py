from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Count, Q, Sum

from agents.depths import DEPTHS
from agents.stages.findings import Finding
from jobs.models import ACTIVE, Job
from projects.models import Lab, Project, User
from retrieval.models import Sighting


class Stage(models.TextChoices):
    """In the order in which a plan run passes them."""

    PAPERS = "papers", "Reading the papers"
    SURVEY = "survey", "Surveying the literature"
    REPORT = "report", "Writing the report"
    GAPS = "gaps", "Finding gaps"
    HYPOTHESES = "hypotheses", "Proposing hypotheses"
    EXPERIMENTS = "experiments", "Designing experiments"
    DRAFT = "draft", "Drafting the roadmap"
    KNOWLEDGE = "knowledge", "Adding what the papers teach"
    CRITICS = "critics", "Criticising"
    REVISE = "revise", "Revising"
    EVALUATE = "evaluate", "Evaluating"
    SUGGEST = "suggest", "Leaving suggestions"


class Run(Job):
    task = "agents.tasks.carry_out_run"

    class Kind(models.TextChoices):
        PLAN = "plan"
        REVIEW = "review"
        SURVEY = "survey"

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    started_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(max_length=12, choices=Kind)
    depth = models.CharField(max_length=12, choices={name: name.capitalize() for name in DEPTHS})
    sources = models.JSONField(default=list)
    model = models.CharField(max_length=200)
    stage = models.CharField(max_length=20, choices=Stage, blank=True)
    percent = models.PositiveSmallIntegerField(default=0)
    report = models.JSONField(null=True, editable=False)
    sightings = models.ManyToManyField(Sighting, related_name="+", editable=False)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["project"], condition=Q(kind="plan", status__in=ACTIVE), name="one_writing_run_a_project"
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} run {self.pk}"

    def warnings(self) -> list[str]:
        return [event.text for event in self.events.filter(level=Event.Level.WARNING)]

    def usage(self) -> dict[str, int | None]:
        """Token counts are None where the endpoint reported none."""
        return self.calls.aggregate(
            calls=Count("pk"), prompt_tokens=Sum("prompt_tokens"), completion_tokens=Sum("completion_tokens")
        )

    @property
    def stages(self) -> list[str]:
        """Those that this kind of run passes, for its progress bar."""
        shorter = {
            self.Kind.SURVEY.value: Stage.values[:3],
            self.Kind.REVIEW.value: [Stage.CRITICS.value, Stage.SUGGEST.value],
        }
        return shorter.get(self.kind, Stage.values)


class JournalEntry(models.Model):
    """Something that a run read, worked out or committed. A resumed run takes it from here."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="journal", db_index=False)
    key = models.CharField(max_length=200)
    value = models.JSONField(null=True)

    class Meta:
        verbose_name_plural = "journal entries"
        constraints = [models.UniqueConstraint(fields=["run", "key"], name="one_entry_a_key")]

    def __str__(self) -> str:
        return self.key


class ModelCall(models.Model):
    """One prompt and its reply. Of the replies under one key, all but at most one were turned down."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="calls")
    key = models.CharField(max_length=200)
    model = models.CharField(max_length=200)
    prompt_version = models.CharField(max_length=80)
    messages = models.JSONField()
    reply = models.TextField(blank=True)
    fault = models.TextField(blank=True, help_text="Why the reply was turned down.")
    prompt_tokens = models.PositiveIntegerField(null=True)
    completion_tokens = models.PositiveIntegerField(null=True)
    seconds = models.FloatField()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["run", "key"], condition=Q(fault=""), name="one_reply_used")]

    def __str__(self) -> str:
        return self.key


class Event(models.Model):
    """A line of the run's console."""

    class Level(models.TextChoices):
        STAGE = "stage"
        NOTE = "note"
        WARNING = "warning"

    run = models.ForeignKey(Run, models.CASCADE, related_name="events", db_index=False)
    key = models.CharField(max_length=200)
    level = models.CharField(max_length=12, choices=Level)
    stage = models.CharField(max_length=20, choices=Stage, blank=True)
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["run", "key"], name="one_event_a_key")]

    def __str__(self) -> str:
        return self.text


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
