import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("review", "0001_initial")]

    operations = [
        migrations.AlterModelOptions("verdict", {"ordering": ["pk"]}),
        migrations.AddField(
            "verdict", "undone_at", models.DateTimeField(null=True, help_text="When its author took it back.")
        ),
        migrations.AddField("flag", "commented", models.BooleanField(default=False)),
        migrations.AddField(
            "flag",
            "found_later",
            models.BooleanField(default=False, help_text="It was found in footage that had been analysed before."),
        ),
        migrations.CreateModel(
            "FlagComment",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField()),
                ("by", models.CharField(max_length=150)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("flag", models.ForeignKey("review.flag", django.db.models.deletion.CASCADE, related_name="comments")),
            ],
            options={"ordering": ["pk"], "abstract": False},
        ),
    ]
