import django.contrib.postgres.fields
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=200)),
                (
                    "level",
                    models.CharField(
                        choices=[("stage", "Stage"), ("note", "Note"), ("warning", "Warning")], max_length=12
                    ),
                ),
                (
                    "stage",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("papers", "Reading the papers"),
                            ("survey", "Surveying the literature"),
                            ("report", "Writing the report"),
                            ("gaps", "Finding gaps"),
                            ("hypotheses", "Proposing hypotheses"),
                            ("experiments", "Designing experiments"),
                            ("draft", "Drafting the roadmap"),
                            ("knowledge", "Adding what the papers teach"),
                            ("critics", "Criticising"),
                            ("revise", "Revising"),
                            ("evaluate", "Evaluating"),
                            ("suggest", "Leaving suggestions"),
                        ],
                        max_length=20,
                    ),
                ),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="JournalEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=200)),
                ("value", models.JSONField(null=True)),
            ],
            options={
                "verbose_name_plural": "journal entries",
            },
        ),
        migrations.CreateModel(
            name="Memory",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(help_text="Of the finding's question.", max_length=500)),
                ("topic", models.TextField(help_text="The question of the project that it was found for.")),
                ("data", models.JSONField()),
                ("score", models.FloatField()),
                ("model", models.CharField(max_length=200)),
                ("embedder", models.CharField(blank=True, max_length=300)),
                (
                    "vectors",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.FloatField(),
                        default=list,
                        help_text="The topic's, then the question's.",
                        size=None,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "verbose_name_plural": "memories",
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="ModelCall",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=200)),
                ("model", models.CharField(max_length=200)),
                ("prompt_version", models.CharField(max_length=80)),
                ("messages", models.JSONField()),
                ("reply", models.TextField(blank=True)),
                ("fault", models.TextField(blank=True, help_text="Why the reply was turned down.")),
                ("prompt_tokens", models.PositiveIntegerField(null=True)),
                ("completion_tokens", models.PositiveIntegerField(null=True)),
                ("seconds", models.FloatField()),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Run",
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
                (
                    "kind",
                    models.CharField(
                        choices=[("plan", "Plan"), ("review", "Review"), ("survey", "Survey")], max_length=12
                    ),
                ),
                (
                    "depth",
                    models.CharField(
                        choices=[("quick", "Quick"), ("standard", "Standard"), ("deep", "Deep")], max_length=12
                    ),
                ),
                ("sources", models.JSONField(default=list)),
                ("model", models.CharField(max_length=200)),
                (
                    "stage",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("papers", "Reading the papers"),
                            ("survey", "Surveying the literature"),
                            ("report", "Writing the report"),
                            ("gaps", "Finding gaps"),
                            ("hypotheses", "Proposing hypotheses"),
                            ("experiments", "Designing experiments"),
                            ("draft", "Drafting the roadmap"),
                            ("knowledge", "Adding what the papers teach"),
                            ("critics", "Criticising"),
                            ("revise", "Revising"),
                            ("evaluate", "Evaluating"),
                            ("suggest", "Leaving suggestions"),
                        ],
                        max_length=20,
                    ),
                ),
                ("percent", models.PositiveSmallIntegerField(default=0)),
                ("report", models.JSONField(editable=False, null=True)),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
    ]
