from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="job",
            name="on_failure",
            field=models.CharField(help_text="A function of the cause and the same arguments.", max_length=200),
        ),
    ]
