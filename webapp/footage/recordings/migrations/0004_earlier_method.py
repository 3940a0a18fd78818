"""Marks what 0.1.0 read as such, and starts the analyses that it left unfinished from the beginning."""

from typing import Any

from django.db import migrations

OPENING = {"handler": "webapp.analysis.opening.analyse", "on_failure": "webapp.analysis.scheduling.fail"}


def mark_and_restart(apps: Any, schema_editor: Any) -> None:
    Analysis, Job = apps.get_model("recordings", "Analysis"), apps.get_model("jobs", "Job")
    apps.get_model("recordings", "Sighting").objects.all().delete()
    Analysis.objects.update(method_version=1)
    for analysis in Analysis.objects.filter(status__in=["queued", "running"]):
        subject = f"analysis:{analysis.pk}:"
        jobs = Job.objects.filter(subject__startswith=subject)
        # What a camera was still keeping has no such job. It waits only for its video, and keeps its readings.
        if jobs.exists():
            lane = jobs.filter(**OPENING).values_list("lane", flat=True).first() or "long"
            jobs.delete()
            Job.objects.create(**OPENING, arguments={"analysis": analysis.pk}, subject=subject, lane=lane)
            Analysis.objects.filter(pk=analysis.pk).update(method_version=2, status="queued", progress=0)


class Migration(migrations.Migration):
    dependencies = [("recordings", "0003_coverage"), ("jobs", "0001_initial")]
    operations = [migrations.RunPython(mark_and_restart)]
