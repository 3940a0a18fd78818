"""What the API's CSV files have beyond `emotions.spreadsheets`."""

from datetime import datetime

from django.utils import timezone

CSV = "text/csv; charset=utf-8"


def clock(moment: datetime | None) -> str:
    return timezone.localtime(moment).isoformat(timespec="seconds") if moment else ""
