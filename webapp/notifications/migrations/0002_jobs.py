"""Each waiting message gets its job."""

from typing import Any

from django.db import migrations


def queue_the_outbox(apps: Any, schema_editor: Any) -> None:
    Job, waiting = apps.get_model("jobs", "Job"), apps.get_model("alerts", "Delivery").objects.filter(status="waiting")
    Job.objects.bulk_create(
        Job(
            task="notifications.send",
            lane="send",
            arguments={"delivery": pk},
            subject=f"delivery:{pk}",
            group=str(target),
            rank=tries,
        )
        for pk, target, tries in waiting.order_by("pk").values_list("pk", "target", "tries")
    )


class Migration(migrations.Migration):
    dependencies = [("alerts", "0001_initial"), ("jobs", "0002_tasks")]
    operations = [migrations.RemoveField("delivery", "leased_until"), migrations.RunPython(queue_the_outbox)]
