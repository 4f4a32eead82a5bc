import uuid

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
                ("file", models.FileField(blank=True, db_index=True, editable=False, upload_to="")),
                ("checksum", models.CharField(blank=True, editable=False, max_length=64)),
                ("page_count", models.PositiveIntegerField(editable=False, null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "library",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="papers", to="retrieval.library"
                    ),
                ),
            ],
            options={
                "ordering": ["-created_at", "id"],
            },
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
                ("added", models.PositiveIntegerField(default=0)),
                ("merged", models.PositiveIntegerField(default=0)),
                ("warnings", models.JSONField(default=list)),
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
            name="Passage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                ("page", models.PositiveIntegerField(null=True)),
                ("section", models.TextField(blank=True)),
                ("text", models.TextField()),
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
            name="Embedding",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("model", models.CharField(max_length=200)),
                ("vector", pgvector.django.halfvec.HalfVectorField()),
                (
                    "passage",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="embeddings",
                        to="retrieval.passage",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="paper",
            constraint=models.UniqueConstraint(
                condition=models.Q(("checksum", ""), _negated=True),
                fields=("library", "checksum"),
                name="one_paper_a_file",
            ),
        ),
        migrations.AddConstraint(
            model_name="passage",
            constraint=models.UniqueConstraint(fields=("paper", "position"), name="one_passage_a_position"),
        ),
        migrations.AddConstraint(
            model_name="embedding",
            constraint=models.UniqueConstraint(fields=("passage", "model"), name="one_vector_a_model"),
        ),
    ]
