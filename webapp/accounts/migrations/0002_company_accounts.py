from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("sources", "0002_first_source"),
    ]

    operations = [
        migrations.AddField(
            model_name="apikey",
            name="made_by",
            field=models.CharField(default="", help_text="Who saw its secret; empty for `mien key`.", max_length=150),
        ),
        migrations.AddField(
            model_name="user",
            name="issuer",
            field=models.CharField(default="", max_length=1000),
        ),
        migrations.AddField(
            model_name="user",
            name="sessions_ended",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="user",
            name="subject",
            field=models.CharField(default="", max_length=255),
        ),
        migrations.AddConstraint(
            model_name="user",
            constraint=models.UniqueConstraint(
                condition=models.Q(("issuer", ""), _negated=True),
                fields=("issuer", "subject"),
                name="one_account_a_subject",
            ),
        ),
    ]
