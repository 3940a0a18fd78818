"""Jobs named their functions by import path, and now name a task. Cameras and folders are no jobs any more."""

from typing import Any

from django.db import migrations, models

TASKS = {
    "webapp.analysis.opening.analyse": "analysis.open",
    "webapp.analysis.reflagging.flag_again": "analysis.flag_again",
    "webapp.analysis.playback.copy": "analysis.copy_for_playback",
    "webapp.live.completion.complete": "cameras.complete_recording",
    "webapp.privacy.retention.enforce": "footage.enforce_retention",
}


def name_the_tasks(apps: Any, schema_editor: Any) -> None:
    jobs, lab_tasks = apps.get_model("jobs", "Job").objects, apps.get_model("lab", "Task").objects
    for handler, task in TASKS.items():
        jobs.filter(task=handler).update(task=task)
    for pk, work in lab_tasks.values_list("pk", "work"):
        jobs.filter(subject=f"lab:{pk}").update(task=f"lab.{work}")
    jobs.filter(task__startswith="webapp.").delete()


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial"), ("lab", "0001_initial"), ("recordings", "0004_earlier_method")]
    operations = [
        migrations.RenameField("job", "handler", "task"),
        migrations.RemoveField("job", "on_failure"),
        migrations.AlterField("job", "task", models.CharField(help_text="The task's name.", max_length=200)),
        migrations.AlterField(
            "job",
            "lane",
            models.CharField(
                choices=[
                    ("quick", "Quick"),
                    ("long", "Long"),
                    ("join", "Join"),
                    ("copy", "Copy"),
                    ("send", "Send"),
                    ("live", "Live"),
                ],
                max_length=16,
            ),
        ),
        migrations.AddField(
            "job",
            "group",
            models.CharField(blank=True, help_text="The task's `at_once` holds for each group.", max_length=100),
        ),
        migrations.AddField("job", "due_at", models.DateTimeField(help_text="It does not start sooner.", null=True)),
        migrations.RunPython(name_the_tasks),
    ]
