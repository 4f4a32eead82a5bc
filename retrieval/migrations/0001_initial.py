import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
import pgvector.django
import pgvector.django.halfvec
from django.db import migrations, models

import retrieval.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        pgvector.django.VectorExtension(),
        migrations.CreateModel(
            name="Library",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True)),
                ("is_corpus", models.BooleanField(default=False, editable=False)),
            ],
            options={
                "verbose_name_plural": "libraries",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Paper",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("title", models.TextField()),
                ("authors", models.JSONField(blank=True, default=list)),
                ("year", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("venue", models.CharField(blank=True, max_length=1000)),
                ("doi", models.CharField(blank=True, max_length=300, verbose_name="DOI")),
                ("arxiv_id", models.CharField(blank=True, max_length=40, verbose_name="arXiv id")),
                ("url", models.URLField(blank=True, max_length=2000, verbose_name="URL")),
                ("abstract", models.TextField(blank=True)),
                (
                    "tags",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=60), blank=True, default=list, size=None
                    ),
                ),
                (
                    "authority",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "File"), (1, "Bibliography"), (2, "Person")], default=0, editable=False
                    ),
                ),
                (
                    "fingerprint",
                    models.CharField(editable=False, help_text="Of the title and the first author.", max_length=32),
                ),
                ("file", models.FileField(blank=True, db_index=True, editable=False, upload_to="")),
                ("file_format", models.CharField(blank=True, editable=False, max_length=12)),
                ("checksum", models.CharField(blank=True, editable=False, max_length=64)),
                (
                    "read_at",
                    models.URLField(
                        blank=True, editable=False, help_text="Where readers are sent instead.", max_length=2000
                    ),
                ),
                ("is_retracted", models.BooleanField(default=False, verbose_name="retracted")),
                ("page_count", models.PositiveIntegerField(editable=False, null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "library",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="papers",
                        to="retrieval.library",
                    ),
                ),
            ],
            options={
                "ordering": ["-created_at", "id"],
            },
        ),
        migrations.CreateModel(
            name="Totals",
            fields=[
                (
                    "library",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="totals",
                        serialize=False,
                        to="retrieval.library",
                    ),
                ),
                ("passages", models.BigIntegerField(default=0)),
                ("terms", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Corpus",
            fields=[],
            options={
                "verbose_name_plural": "corpora",
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("retrieval.library",),
        ),
        migrations.CreateModel(
            name="Passage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                ("page", models.PositiveIntegerField(null=True)),
                ("section", models.TextField(blank=True)),
                ("text", models.TextField()),
                ("length", models.PositiveIntegerField(default=0, help_text="In terms, as indexed.")),
                (
                    "paper",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="passages",
                        to="retrieval.paper",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("paused", "Paused"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=12,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                (
                    "attempt",
                    models.PositiveIntegerField(
                        default=0, help_text="Rises with each claim. Only the latest may write."
                    ),
                ),
                (
                    "crashes",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="Leases lost since the job last made progress."
                    ),
                ),
                (
                    "due_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now,
                        help_text="When the lease ends, or the message counts as lost.",
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                ("name", models.CharField(max_length=255)),
                ("file", models.FileField(db_index=True, upload_to=retrieval.models.upload_name)),
                ("checksum", models.CharField(max_length=64)),
                ("request", models.JSONField(default=dict, help_text="What to fetch, where no file was uploaded.")),
                (
                    "entries",
                    models.PositiveIntegerField(
                        help_text="How many papers the file holds, once it is read.", null=True
                    ),
                ),
                ("added", models.PositiveIntegerField(default=0)),
                ("merged", models.PositiveIntegerField(default=0)),
                (
                    "failures",
                    models.JSONField(
                        default=list, help_text="Each entry that could not be read: where, and the cause."
                    ),
                ),
                ("warnings", models.JSONField(default=list)),
                ("percent", models.PositiveSmallIntegerField(default=0)),
                (
                    "library",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="imports", to="retrieval.library"
                    ),
                ),
                ("papers", models.ManyToManyField(editable=False, related_name="imports", to="retrieval.paper")),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Postings",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("term", models.TextField(db_collation="C")),
                ("block", models.IntegerField()),
                ("passages", django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None)),
                ("counts", django.contrib.postgres.fields.ArrayField(base_field=models.SmallIntegerField(), size=None)),
                (
                    "lengths",
                    django.contrib.postgres.fields.ArrayField(base_field=models.SmallIntegerField(), size=None),
                ),
                (
                    "library",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="retrieval.library",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Reembedding",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("paused", "Paused"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=12,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                (
                    "attempt",
                    models.PositiveIntegerField(
                        default=0, help_text="Rises with each claim. Only the latest may write."
                    ),
                ),
                (
                    "crashes",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="Leases lost since the job last made progress."
                    ),
                ),
                (
                    "due_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now,
                        help_text="When the lease ends, or the message counts as lost.",
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                ("percent", models.PositiveSmallIntegerField(default=0)),
                (
                    "library",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="reembeddings", to="retrieval.library"
                    ),
                ),
            ],
            options={
                "verbose_name": "re-embedding",
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Sighting",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("key", models.CharField(max_length=500)),
                ("doi", models.CharField(blank=True, max_length=300)),
                ("data", models.JSONField()),
                ("is_retracted", models.BooleanField(default=False)),
                (
                    "adoption",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="retrieval.import"
                    ),
                ),
                (
                    "library",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sightings",
                        to="retrieval.library",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Skill",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "quote",
                    models.TextField(
                        blank=True, editable=False, help_text="The sentence of the passage that shows it."
                    ),
                ),
                ("problem", models.TextField(max_length=2000)),
                ("name", models.CharField(max_length=300)),
                ("description", models.TextField(max_length=4000)),
                (
                    "made_by",
                    models.CharField(
                        blank=True, editable=False, help_text="A model, or empty for a person.", max_length=200
                    ),
                ),
                ("embedder", models.CharField(blank=True, editable=False, max_length=300)),
                ("vector", pgvector.django.halfvec.HalfVectorField(editable=False, null=True)),
                (
                    "library",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="skills", to="retrieval.library"
                    ),
                ),
                (
                    "paper",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="skills",
                        to="retrieval.paper",
                    ),
                ),
                (
                    "passage",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="retrieval.passage",
                    ),
                ),
            ],
            options={
                "verbose_name": "skill point",
                "ordering": ["name", "id"],
            },
        ),
        migrations.CreateModel(
            name="Embedding",
            fields=[
                (
                    "passage",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="embedding",
                        serialize=False,
                        to="retrieval.passage",
                    ),
                ),
                (
                    "model",
                    models.CharField(
                        blank=True, help_text="Empty where the vector is to be made again.", max_length=300
                    ),
                ),
                ("dimensions", models.PositiveSmallIntegerField()),
                ("vector", pgvector.django.halfvec.HalfVectorField()),
                (
                    "library",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="retrieval.library",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="passage",
            constraint=models.UniqueConstraint(fields=("paper", "position"), name="one_passage_a_position"),
        ),
        migrations.AddIndex(
            model_name="paper",
            index=models.Index(fields=["library", "-created_at"], name="retrieval_p_library_edd48e_idx"),
        ),
        migrations.AddIndex(
            model_name="paper",
            index=models.Index(fields=["library", "fingerprint"], name="retrieval_p_library_782f2b_idx"),
        ),
        migrations.AddConstraint(
            model_name="paper",
            constraint=models.UniqueConstraint(
                condition=models.Q(("checksum", ""), _negated=True),
                fields=("library", "checksum"),
                name="one_paper_a_checksum",
            ),
        ),
        migrations.AddConstraint(
            model_name="paper",
            constraint=models.UniqueConstraint(
                condition=models.Q(("doi", ""), _negated=True), fields=("library", "doi"), name="one_paper_a_doi"
            ),
        ),
        migrations.AddConstraint(
            model_name="paper",
            constraint=models.UniqueConstraint(
                condition=models.Q(("arxiv_id", ""), _negated=True),
                fields=("library", "arxiv_id"),
                name="one_paper_a_arxiv_id",
            ),
        ),
        migrations.AddIndex(
            model_name="postings",
            index=models.Index(fields=["library", "block"], name="retrieval_p_library_5dda0b_idx"),
        ),
        migrations.AddConstraint(
            model_name="postings",
            constraint=models.UniqueConstraint(fields=("library", "term", "block"), name="one_row_a_term_and_block"),
        ),
        migrations.AddConstraint(
            model_name="sighting",
            constraint=models.UniqueConstraint(fields=("library", "key"), name="one_sighting_a_key"),
        ),
        migrations.AddIndex(
            model_name="embedding",
            index=models.Index(fields=["library", "model"], name="retrieval_e_library_d9df15_idx"),
        ),
    ]
