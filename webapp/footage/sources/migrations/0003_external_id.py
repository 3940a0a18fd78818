from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sources", "0002_first_source"),
    ]

    operations = [
        migrations.AddField(
            model_name="source",
            name="external_id",
            field=models.CharField(blank=True, db_index=True, help_text="Its id in another system.", max_length=255),
        ),
    ]
