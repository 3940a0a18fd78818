from typing import Any

from django.db import migrations


def add_first_source(apps: Any, schema_editor: Any) -> None:
    apps.get_model("sources", "Source").objects.create(name="Uploads")


class Migration(migrations.Migration):
    dependencies = [("sources", "0001_initial")]
    operations = [migrations.RunPython(add_first_source, migrations.RunPython.noop)]
