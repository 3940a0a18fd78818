from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("privacy", "0002_began"),
    ]

    operations = [
        migrations.AlterField(
            model_name="entry",
            name="action",
            field=models.CharField(
                choices=[
                    ("viewed", "Viewed"),
                    ("exported", "Exported"),
                    ("judged", "Judged"),
                    ("added", "Added"),
                    ("changed", "Changed"),
                    ("deleted", "Deleted"),
                    ("ran", "Ran"),
                    ("began", "Began"),
                    ("signed_in", "Signed In"),
                    ("signed_out", "Signed Out"),
                    ("wrong_password", "Wrong Password"),
                    ("refused", "Refused"),
                ],
                max_length=16,
            ),
        ),
    ]
