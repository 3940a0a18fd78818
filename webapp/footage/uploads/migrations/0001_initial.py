import uuid

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("recordings", "0001_initial"),
        ("sources", "0002_first_source"),
    ]

    operations = [
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("owner", models.CharField(max_length=64)),
                ("name", models.CharField(max_length=255)),
                ("length", models.BigIntegerField()),
                ("offset", models.BigIntegerField(default=0)),
                ("sha256", models.CharField(blank=True, max_length=64)),
                (
                    "metadata",
                    models.TextField(blank=True, help_text="The client's header, which tus gives back as it was."),
                ),
                ("for_sequence", models.BooleanField(default=False)),
                (
                    "duplicate",
                    models.BooleanField(default=False, help_text="The source had this file already, as `recording`."),
                ),
                ("updated_at", models.DateTimeField(auto_now=True)),
                (
                    "recording",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="recordings.recording",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="sources.source"
                    ),
                ),
            ],
        ),
    ]
