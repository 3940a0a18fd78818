"""What a busy site has gathered after a year: footage with two alerts in each file, and all that people made of it."""

import os
import sys
from datetime import timedelta
from itertools import islice

import numpy as np

from tests.server import Server
from tests.site_seeding import FIRST_DAY, copy_of, store_site

CAMERAS, MINUTES, ROWS_AT_ONCE = 40, 5, 5000
ALERTS_A_MARK, ALERTS_AN_INCIDENT, ALERTS_AN_EXAMPLE, PARTS, PEOPLE = 20, 50, 40, 5, 200


def seed_year(server: Server, recordings: int) -> str:
    """Before the server starts. Each table's first row has the id 1. Returns what was stored, in words."""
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
    flags = list(unplaced.values_list("pk", "recording", "recording__source", "happened_at", "status"))
    store_all(
        PlacedAlert(flag_id=pk, source_id=source, at=at.timestamp(), status=status)
        for pk, _, source, at, status in flags
    )
    message = {"type": "flag.raised", "data": {"sentence": alert.sentence, "source_name": "Camera"}}
    sent = {"target": Target.objects.create(name="Desk"), "message": message, "status": "delivered", "tries": 1}
    store_all(Delivery(flag_id=pk, recording_id=of, source_id=source, **sent) for pk, of, source, *_ in flags)
    entry = audit.entry_of("viewed", audit.Subject("recording", "1", "gate.mp4"), "", "reviewer", "127.0.0.1")
    store_all(
        copy_of(entry, at=FIRST_DAY + timedelta(seconds=30 * n), subject_id=str(n // 10))
        for n in range(10 * len(recordings))
    )
    print(f"{len(recordings):,} recordings, {len(flags):,} alerts and messages, {Entry.objects.count():,} audit rows")


def store_reviews():
    from webapp.accounts.models import User
    from webapp.analysis.models import Flag
    from webapp.incidents.models import Incident, Part
    from webapp.review.marks.models import Mark

    store_all(User(username=f"reviewer {number}") for number in range(PEOPLE))
    alerts = Flag.objects.filter(alert=True).order_by("pk").values_list("pk", "recording", "recording__source")
    alerts, by = list(alerts), {"by": "reviewer 1"}
    store_all(
        Mark(recording_id=of, source_id=source, start=1, end=5, **by) for _, of, source in alerts[::ALERTS_A_MARK]
    )
    firsts = range(0, len(alerts), ALERTS_AN_INCIDENT)
    incidents = Incident.objects.bulk_create(Incident(name="Crush", state="closed", **by) for _ in firsts)
    store_all(
        Part(incident=incident, flag_id=pk, recording_id=of, source_id=source, **by)
        for incident, first in zip(incidents, firsts, strict=True)
        for pk, of, source in alerts[first : first + PARTS]
    )
    return len(alerts)


def store_lab(examples):
    """A map, a comparison and a trial, which are tasks 1 to 3, and a model. Most examples come after them."""
    from rest_framework.test import APIClient

    from tests.webapp.lab_calls import made, save_drawing, store_examples
    from webapp.accounts.models import ApiKey

    analyst, some = APIClient(headers={"Authorization": f"Bearer {ApiKey.issue('lab', 'analyst')}"}), store_examples()
    model = save_drawing(analyst, made(analyst, "maps/")["id"], 1)
    made(analyst, "comparisons/", {"methods": [{"method": "kriging"}]})
    made(analyst, "trials/", {"model": model["id"], "recording": 1})
    store_all(copy_of(some[n % len(some)], pk=None, digest=f"{n:064x}", group=str(n // 5)) for n in range(examples))


if __name__ == "__main__":
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    django.setup()
    store_year(int(sys.argv[1]))
    store_lab(store_reviews() // ALERTS_AN_EXAMPLE)
