import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("handler", models.CharField(help_text="A function of the job and its arguments.", max_length=200)),
                (
                    "on_failure",
                    models.CharField(help_text="A function of a sentence and the same arguments.", max_length=200),
                ),
                ("arguments", models.JSONField()),
                (
                    "subject",
                    models.CharField(
                        db_index=True, help_text="What it works on, to find or cancel it by.", max_length=100
                    ),
                ),
                (
                    "lane",
                    models.CharField(
                        choices=[
                            ("quick", "Quick"),
                            ("long", "Long"),
                            ("join", "Join"),
                            ("copy", "Copy"),
                            ("live", "Live"),
                        ],
                        max_length=16,
                    ),
                ),
                ("rank", models.FloatField(default=0, help_text="The lowest goes first.")),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("claim", models.UUIDField(help_text="Set by the worker that holds it.", null=True)),
                ("worker", models.CharField(blank=True, max_length=300)),
                ("heartbeat", models.DateTimeField(db_index=True, null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("claim", None)), fields=["lane", "rank", "id"], name="waiting_jobs"
                    )
                ],
            },
        ),
    ]
