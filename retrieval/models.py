import uuid

from django.db import models
from django.db.models import Q
from pgvector.django import HalfVectorField

from jobs.models import Job


def upload_name(instance: models.Model, filename: str) -> str:
    """The name that a user gave never reaches the file system."""
    return f"uploads/{uuid.uuid4().hex}"


class Library(models.Model):
    """A set of papers: one lab's own, or a corpus that admins curate."""

    name = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    is_corpus = models.BooleanField(default=False, editable=False)

    class Meta:
        ordering = ["name"]
        verbose_name_plural = "libraries"

    def __str__(self) -> str:
        return self.name


class CorpusManager(models.Manager["Corpus"]):
    def get_queryset(self) -> models.QuerySet["Corpus"]:
        return super().get_queryset().filter(is_corpus=True)


class Corpus(Library):
    objects = CorpusManager()  # type: ignore[misc]

    class Meta:
        proxy = True
        verbose_name_plural = "corpora"


class Paper(models.Model):
    # Exported plans carry this id to other installations, where a serial number would name another paper.
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    library = models.ForeignKey(Library, models.CASCADE, related_name="papers")
    title = models.TextField()
    authors = models.JSONField(default=list, blank=True)
    year = models.PositiveSmallIntegerField(null=True, blank=True)
    venue = models.CharField(max_length=1000, blank=True)
    doi = models.CharField("DOI", max_length=300, blank=True)
    arxiv_id = models.CharField("arXiv id", max_length=40, blank=True)
    url = models.URLField("URL", max_length=2000, blank=True)
    abstract = models.TextField(blank=True)
    file = models.FileField(blank=True, editable=False, db_index=True)
    checksum = models.CharField(max_length=64, blank=True, editable=False)
    page_count = models.PositiveIntegerField(null=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-created_at", "id"]
        constraints = [
            models.UniqueConstraint(fields=["library", "checksum"], condition=~Q(checksum=""), name="one_paper_a_file")
        ]

    def __str__(self) -> str:
        return self.title


class Passage(models.Model):
    """A few whole sentences from one page: the unit of search, and the text that quotations are copied from."""

    paper = models.ForeignKey(Paper, models.CASCADE, related_name="passages", db_index=False)
    position = models.PositiveIntegerField()
    page = models.PositiveIntegerField(null=True)
    section = models.TextField(blank=True)
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["paper", "position"], name="one_passage_a_position")]

    def __str__(self) -> str:
        return self.text[:80]


class Embedding(models.Model):
    passage = models.ForeignKey(Passage, models.CASCADE, related_name="embeddings", db_index=False)
    model = models.CharField(max_length=200)
    vector = HalfVectorField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["passage", "model"], name="one_vector_a_model")]

    def __str__(self) -> str:
        return f"Passage {self.passage_id} under {self.model}"


class Import(Job):
    """One uploaded file on its way into a library. Done means that its papers are searchable."""

    task = "retrieval.tasks.carry_out_import"

    library = models.ForeignKey(Library, models.CASCADE, related_name="imports")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=upload_name, db_index=True)
    checksum = models.CharField(max_length=64)
    papers = models.ManyToManyField(Paper, related_name="imports", editable=False)
    added = models.PositiveIntegerField(default=0)
    merged = models.PositiveIntegerField(default=0)
    warnings = models.JSONField(default=list)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name
