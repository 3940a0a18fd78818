from typing import Any

from django.db import migrations


def end_sessions_of_the_suspended(apps: Any, schema_editor: Any) -> None:
    apps.get_model("accounts", "User").objects.filter(is_active=False).update(sessions_ended=1)


def name_the_makers_of_keys(apps: Any, schema_editor: Any) -> None:
    entries = apps.get_model("privacy", "Entry").objects.filter(kind="key", action="added")
    for entry in entries.exclude(actor="Mien (command line)").order_by("pk"):
        apps.get_model("accounts", "ApiKey").objects.filter(pk=entry.subject_id).update(made_by=entry.actor)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_company_accounts"), ("privacy", "0002_began")]
    operations = [
        migrations.RunPython(end_sessions_of_the_suspended, migrations.RunPython.noop),
        migrations.RunPython(name_the_makers_of_keys, migrations.RunPython.noop),
    ]
