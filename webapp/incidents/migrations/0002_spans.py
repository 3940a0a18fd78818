from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("incidents", "0001_initial")]

    operations = [
        migrations.RenameField("part", "mark_start", "span_start"),
        migrations.RenameField("part", "mark_end", "span_end"),
        migrations.AlterField(
            "part",
            "span_start",
            models.FloatField(default=0, help_text="Where it lay when it was added. A flag has its own."),
        ),
    ]
