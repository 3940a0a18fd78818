from typing import Any

from django.db import migrations, models


def narrow(apps: Any, schema_editor: Any) -> None:
    """All that is known of such a chooser's rights is the source that they chose."""
    for choice in apps.get_model("filing", "CameraName").objects.filter(for_all=False):
        choice.within = [choice.source_id]
        choice.save(update_fields=["within"])


class Migration(migrations.Migration):
    dependencies = [("filing", "0001_filing")]

    operations = [
        migrations.AddField(
            "cameraname",
            "within",
            models.JSONField(help_text="The sources of whoever chose it, or null for all.", null=True),
        ),
        migrations.RunPython(narrow, migrations.RunPython.noop),
        migrations.RemoveField("cameraname", "for_all"),
    ]
