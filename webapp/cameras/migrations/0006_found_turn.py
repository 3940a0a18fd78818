from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("live", "0005_logins"),
    ]

    operations = [
        migrations.AddField(
            model_name="camera",
            name="found_turn",
            field=models.PositiveSmallIntegerField(default=0, help_text="Degrees clockwise, as the faces have shown."),
        ),
    ]
