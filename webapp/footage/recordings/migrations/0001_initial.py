import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("sources", "0002_first_source"),
    ]

    operations = [
        migrations.CreateModel(
            name="Analysis",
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
                        max_length=16,
                    ),
                ),
                ("progress", models.FloatField(default=0)),
                ("error", models.TextField(blank=True)),
                ("model_name", models.CharField(blank=True, max_length=200)),
                ("labels", models.JSONField(default=list)),
                ("settings", models.JSONField(default=dict)),
                ("outdated", models.BooleanField(default=False, help_text="The source's settings have changed since.")),
                ("analysed_until", models.FloatField(default=0)),
                ("strip", models.JSONField(default=list)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Recording",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=255)),
                ("searchable_name", models.TextField()),
                ("folder_name", models.UUIDField(default=uuid.uuid4)),
                ("size", models.BigIntegerField()),
                ("sha256", models.CharField(max_length=64)),
                ("uploaded_by", models.CharField(max_length=150)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "filed_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="When it came to its present source."
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("video", "Video"), ("photo", "Photo"), ("sequence", "Sequence")],
                        max_length=16,
                        null=True,
                    ),
                ),
                ("width", models.PositiveIntegerField(default=0)),
                ("height", models.PositiveIntegerField(default=0)),
                ("duration", models.FloatField(default=0)),
                ("truncated", models.BooleanField(default=False)),
                ("started_at", models.DateTimeField(blank=True, null=True)),
                ("photo_times", models.JSONField(default=list)),
                ("thumbnail", models.CharField(blank=True, max_length=255)),
                (
                    "playback",
                    models.CharField(
                        choices=[
                            ("none", "None"),
                            ("preparing", "Preparing"),
                            ("ready", "Ready"),
                            ("failed", "Failed"),
                        ],
                        default="none",
                        max_length=16,
                    ),
                ),
                ("playback_copy", models.CharField(blank=True, max_length=255)),
                (
                    "analysis",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="recordings.analysis",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="recordings", to="sources.source"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Original",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=255)),
                ("stored_as", models.CharField(max_length=255)),
                ("sha256", models.CharField(max_length=64)),
                ("error", models.TextField(blank=True, help_text="Why this photo was left out of its sequence.")),
                (
                    "recording",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="originals", to="recordings.recording"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="analysis",
            name="recording",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="analyses", to="recordings.recording"
            ),
        ),
        migrations.CreateModel(
            name="Sighting",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("stretch", models.PositiveIntegerField()),
                ("start", models.FloatField()),
                ("end", models.FloatField()),
                ("truncated", models.BooleanField()),
                ("readings", models.BinaryField()),
                (
                    "analysis",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sightings", to="recordings.analysis"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Chunk",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("start", models.FloatField()),
                ("end", models.FloatField()),
                ("summary", models.BinaryField()),
                ("readings", models.BinaryField()),
                (
                    "analysis",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="chunks", to="recordings.analysis"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["analysis", "start", "end"], name="recordings__analysi_5c8fc0_idx")],
            },
        ),
        migrations.AddIndex(
            model_name="recording",
            index=models.Index(fields=["sha256", "source"], name="recordings__sha256_1c1e7a_idx"),
        ),
        migrations.AddIndex(
            model_name="sighting",
            index=models.Index(fields=["analysis", "stretch", "start"], name="recordings__analysi_968a53_idx"),
        ),
    ]
