"""In 0.1.0 each step of a review repeated the status and the note of the step before, under its own author's name.

So a step that changed the note wrote a comment, and one that changed only the note gave no verdict.
"""

from itertools import groupby
from typing import Any

from django.db import migrations


def separate(apps: Any, schema_editor: Any) -> None:
    flags, verdicts, comments = (apps.get_model("review", name).objects for name in ("Flag", "Verdict", "FlagComment"))
    for flag, steps in groupby(verdicts.order_by("flag_id", "pk"), lambda step: step.flag_id):
        status, note, in_force, last_comment, not_given = "open", "", None, None, []
        for step in steps:
            if step.note and step.note != note:
                last_comment = comments.create(flag_id=flag, text=step.note, by=step.by, at=step.at)
            if step.status == status and step.note != note:
                not_given.append(step.pk)
            else:
                in_force = step
            status, note = step.status, step.note
        flags.filter(pk=flag).update(verdict=in_force, commented=bool(last_comment))
        verdicts.filter(pk__in=not_given).delete()


class Migration(migrations.Migration):
    dependencies = [("review", "0002_comments")]

    operations = [migrations.RunPython(separate)]
