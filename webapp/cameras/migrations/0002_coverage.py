from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("live", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="camera",
            name="coverage",
            field=models.JSONField(help_text="Since it last connected, or the settings changed.", null=True),
        ),
    ]
