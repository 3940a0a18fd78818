from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("recordings", "0002_kept_live"),
    ]

    operations = [
        migrations.AddField(
            model_name="analysis",
            name="coverage",
            field=models.JSONField(help_text="Of the part that is analysed, under the source's settings.", null=True),
        ),
        migrations.AddField(
            model_name="analysis",
            name="method_version",
            field=models.PositiveSmallIntegerField(default=2, help_text="Of the reading method."),
        ),
        migrations.AddField(
            model_name="chunk",
            name="samples",
            field=models.BinaryField(default=b"", help_text="Empty in chunks of 0.1.0, which did not note them."),
        ),
        migrations.AddField(
            model_name="recording",
            name="playback_error",
            field=models.TextField(blank=True, default="", help_text="Why there is no playback copy."),
        ),
        migrations.AddField(
            model_name="sighting",
            name="samples",
            field=models.BinaryField(default=b""),
        ),
    ]
