"""What a busy site has gathered after a year: its week of footage, with two alerts in each file, messages and a log."""

import os
import sys
from datetime import timedelta
from itertools import islice

import numpy as np

from tests.server import Server
from tests.site_seeding import FIRST_DAY, copy_of, store_site

CAMERAS, MINUTES, ROWS_AT_ONCE = 40, 5, 5000


def seed_year(server: Server, recordings: int) -> str:
    return server.run(sys.executable, "-m", __name__, str(recordings)).splitlines()[-1]


def store_all(rows):
    while some := list(islice(rows, ROWS_AT_ONCE)):
        type(some[0]).objects.bulk_create(some)


def store_year(count):
    from webapp.accounts import audit
    from webapp.accounts.models import Entry
    from webapp.analysis.models import Flag
    from webapp.footage.recordings.models import Recording
    from webapp.notifications.models import Delivery, Target
    from webapp.review.site.models import PlacedAlert

    store_site(CAMERAS, max(round(count * MINUTES / 1440 / CAMERAS), 1), MINUTES)
    alert, chance = Flag.objects.filter(alert=True).earliest("pk"), np.random.default_rng(0)
    recordings = list(Recording.objects.exclude(started_at=None).values_list("pk", "source", "started_at"))
    store_all(
        copy_of(alert, pk=None, recording_id=pk, happened_at=began, strength=round(chance.random(), 3), status=status)
        for pk, _, began in recordings
        for status in ("open", "dismissed")
    )
    unplaced = Flag.objects.filter(alert=True, pk__gt=alert.pk + 10).exclude(pk__in=PlacedAlert.objects.values("flag"))
    flags = list(unplaced.values_list("pk", "recording", "recording__source", "happened_at"))
    store_all(PlacedAlert(flag_id=pk, source_id=source, at=at.timestamp()) for pk, _, source, at in flags)
    message = {"type": "flag.raised", "data": {"sentence": alert.sentence, "source_name": "Camera"}}
    sent = {"target": Target.objects.create(name="Desk"), "message": message, "status": "delivered", "tries": 1}
    store_all(Delivery(flag_id=pk, recording_id=of, source_id=source, **sent) for pk, of, source, _ in flags)
    entry = audit.entry_of("viewed", audit.Subject("recording", "1", "gate.mp4"), "", "reviewer", "127.0.0.1")
    store_all(
        copy_of(entry, at=FIRST_DAY + timedelta(seconds=30 * n), subject_id=str(n // 10))
        for n in range(10 * len(recordings))
    )
    print(f"{len(recordings):,} recordings, {len(flags):,} alerts and messages, {Entry.objects.count():,} audit rows")


if __name__ == "__main__":
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    django.setup()
    store_year(int(sys.argv[1]))
