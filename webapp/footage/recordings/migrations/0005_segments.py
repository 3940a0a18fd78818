from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("recordings", "0004_earlier_method")]
    operations = [
        migrations.RemoveIndex("sighting", "recordings__analysi_968a53_idx"),
        migrations.RenameField("sighting", "stretch", "segment"),
        migrations.AddIndex(
            "sighting", models.Index(fields=["analysis", "segment", "start"], name="sightings_in_order")
        ),
    ]
