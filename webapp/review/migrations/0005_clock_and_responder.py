import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("review", "0004_remove_verdict_note")]

    operations = [
        migrations.AddField(
            "flag",
            "happened_at",
            models.DateTimeField(
                default=django.utils.timezone.now, help_text="`started_at`, or else when its recording was uploaded."
            ),
        ),
        migrations.AddField(
            "flag", "responder", models.CharField(blank=True, default="", help_text="Who is on it.", max_length=150)
        ),
        migrations.AddField("flag", "responded_at", models.DateTimeField(null=True)),
        migrations.AddIndex("flag", models.Index(fields=["happened_at", "start", "id"], name="flags_by_clock")),
        migrations.AddIndex(
            "flag",
            models.Index(
                condition=models.Q(("alert", True)),
                fields=["status", "happened_at", "start", "id"],
                name="review_queue_by_clock",
            ),
        ),
    ]
