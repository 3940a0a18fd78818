from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("recordings", "0007_joins"),
        ("sources", "0003_external_id"),
    ]

    operations = [
        migrations.AddField(
            model_name="recording",
            name="external_id",
            field=models.CharField(blank=True, db_index=True, help_text="Its id in another system.", max_length=255),
        ),
        migrations.AddIndex(
            model_name="recording",
            index=models.Index(fields=["created_at"], name="recordings__created_a655dd_idx"),
        ),
    ]
