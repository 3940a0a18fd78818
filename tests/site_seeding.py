"""A made-up week of a site in a running server's data folder, for its benchmark."""

import os
import sys
from copy import copy
from datetime import UTC, datetime, timedelta

import numpy as np

from tests.server import Server

FIRST_DAY = datetime(2026, 3, 2, tzinfo=UTC)
ALERTS_A_DAY = 6  # for each camera


def seed_site(server: Server, cameras: int, days: int, minutes: int) -> str:
    """Each camera films without a break, in files of so many minutes. Returns what was stored, in words."""
    return server.run(sys.executable, "-m", __name__, str(cameras), str(days), str(minutes))


def counts_at(hour, seconds, chance):
    """Busy by day and empty at night, with moods that last a few seconds."""
    from webapp.review.site.counts import COLUMNS, FACES

    counts = np.zeros((seconds, len(COLUMNS)))
    faces = chance.poisson(9 * max(np.sin((hour - 5) / 19 * np.pi), 0) ** 2, seconds // 5).repeat(5)
    moods = [chance.binomial(faces[::5], share).repeat(5) for share in (0.12, 0.03, 0.02, 0.01, 0.002, 0.005)]
    counts[:, :FACES] = np.column_stack([np.ones((seconds, 2)), faces > 0, faces > 4])
    counts[:, FACES:] = np.column_stack([faces, *moods])
    return counts


def copy_of(row, **changes):
    row = copy(row)
    for name, value in changes.items():
        setattr(row, name, value)
    return row


def store_site(cameras, days, minutes):
    """The files are copies of one short recording, with counts of their own. The roll-ups are made as usual."""
    from django.db import transaction

    from tests.webapp.crowd import store_crowd
    from webapp.analysis.models import Flag
    from webapp.footage.recordings.models import Analysis, Recording
    from webapp.footage.sources.models import Source
    from webapp.review.site import rollups
    from webapp.review.site.counts import packed
    from webapp.review.site.models import PlacedAlert, Series

    model, chance, seconds = store_crowd(), np.random.default_rng(0), minutes * 60
    alert, analysis, pk = model.flags.filter(alert=True).first(), model.current, model.pk + 1000
    stored = [[packed(counts_at(hour, seconds, chance)) for _ in range(20)] for hour in range(24)]
    common = {"duration": seconds, "playback_copy": model.originals.get().stored_as}
    for camera in range(cameras):
        source, recordings, analyses, series, flags = Source.objects.create(name=f"Camera {camera + 1}"), [], [], [], []
        for minute in range(0, days * 1440, minutes):
            pk, began = pk + 1, FIRST_DAY + timedelta(minutes=minute)
            own = {"pk": pk, "analysis_id": pk, "source": source, "started_at": began, "sha256": f"{pk:064x}"}
            recordings.append(copy_of(model, **own, **common))
            analyses.append(copy_of(analysis, pk=pk, recording_id=pk))
            place = {"start": int(began.timestamp()), "end": int(began.timestamp()) + seconds, "length": seconds}
            counts = {"seconds": stored[began.hour][chance.integers(20)], "analysed_until": analysis.analysed_until}
            series.append(Series(source=source, recording_id=pk, **place, **counts))
            if began.hour >= 8 and chance.random() < ALERTS_A_DAY * minutes / (16 * 60):
                flags.append((copy_of(alert, pk=pk, recording_id=pk), began.timestamp() + alert.start))
        with transaction.atomic():
            Recording.objects.bulk_create(recordings)
            Analysis.objects.bulk_create(analyses)
            Flag.objects.bulk_create(flag for flag, _ in flags)
            PlacedAlert.objects.bulk_create(
                PlacedAlert(flag=flag, source=source, at=at, status="open") for flag, at in flags
            )
            rollups.renew(rollups.hours_of(Series.objects.bulk_create(series)))
    print(f"{Recording.objects.count() - 1:,} recordings with {PlacedAlert.objects.count():,} alerts")


if __name__ == "__main__":
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    django.setup()
    store_site(*map(int, sys.argv[1:]))
