"""Jobs name their functions by import path, so those that wait must follow the code that moved."""

from typing import Any

from django.db import migrations
from django.db.models import Value
from django.db.models.functions import Replace

MOVED = {
    "webapp.live.clips.": "webapp.cameras.completion.",
    "webapp.live.": "webapp.cameras.",
    "webapp.privacy.retention.": "webapp.footage.retention.",
    "webapp.analysis.stretches.": "webapp.analysis.segments.",
}


def follow_the_code(apps: Any, schema_editor: Any) -> None:
    jobs = apps.get_model("jobs", "Job").objects
    for old, new in MOVED.items():
        jobs.update(**{column: Replace(column, Value(old), Value(new)) for column in ("handler", "on_failure")})


class Migration(migrations.Migration):
    dependencies = [("jobs", "0002_failure_cause")]
    operations = [migrations.RunPython(follow_the_code)]
