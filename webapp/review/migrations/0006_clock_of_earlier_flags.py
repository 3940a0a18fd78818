from datetime import timedelta
from typing import Any

from django.db import migrations

ROWS_AT_ONCE = 500


def set_clocks(apps: Any, _: Any) -> None:
    flag = apps.get_model("review", "Flag")
    rows = flag.objects.order_by("pk").values_list("pk", "start", "recording__started_at", "recording__created_at")
    last = 0
    while batch := list(rows.filter(pk__gt=last)[:ROWS_AT_ONCE]):
        timed = [
            flag(pk=pk, happened_at=started_at + timedelta(seconds=start) if started_at else uploaded_at)
            for pk, start, started_at, uploaded_at in batch
        ]
        flag.objects.bulk_update(timed, ["happened_at"])
        last = batch[-1][0]


class Migration(migrations.Migration):
    dependencies = [("review", "0005_clock_and_responder")]

    operations = [migrations.RunPython(set_clocks, migrations.RunPython.noop)]
