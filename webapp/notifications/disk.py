"""Warnings about a disk that is filling up, or has reached its reserve."""

import math
import socket
from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Min, Q, Sum
from django.utils import timezone

from webapp.core import storage
from webapp.core.events.models import SOURCE_STREAM, publish
from webapp.core.machines.models import Machine
from webapp.footage.recordings.models import Recording
from webapp.footage.sources.models import Source
from webapp.notifications import outbox
from webapp.notifications.models import Delivery, DiskLevel, DiskWarning, Rule, Topic

HOUR = timedelta(hours=1)
LATELY = 24 * HOUR
# A warning is lifted only well clear of where it is given, so that a disk which hovers there gives one.
LOW_HOURS, RECOVERED_HOURS = 48, 7 * 24
FULL_BYTES, RECOVERED_BYTES = 10**7, 10**8  # cameras stop at the last segment that fits, just short of the reserve


def bytes_an_hour() -> float:
    """What cameras and watched folders have added lately. In a bucket it takes no room on a machine's disk."""
    now = timezone.now()
    added = Recording.objects.filter(Q(kept_live=True) | Q(uploaded_by="folder"), created_at__gt=now - LATELY)
    found = added.aggregate(size=Sum("size", default=0), since=Min("created_at", default=now))
    return 0 if storage.bucket() else found["size"] / max((now - found["since"]) / HOUR, 1)


def level_of(room: int, rate: float, full_bytes: int = FULL_BYTES, low_hours: int = LOW_HOURS) -> DiskLevel:
    if room < full_bytes:
        return DiskLevel.FULL
    return DiskLevel.LOW if room < rate * low_hours else DiskLevel.FINE


def sentence_on(host: str, room: int, rate: float) -> str:
    if level_of(room, rate) == DiskLevel.FULL:
        return f"The disk of {host} is full, so video is no longer kept. Alerts go on. Delete recordings to make room."
    hours = math.ceil(room / rate)
    return (
        f"The disk of {host} has room for {room // 10**6:,} MB more, which cameras and folders will fill within "
        f"{'an hour' if hours == 1 else f'{hours} hours'} at the current rate. After that, no video is kept."
    )


def problems(machines: Iterable[Machine]) -> list[str]:
    """This machine's disk is looked at afresh, since one that is quite full can store no report."""
    rooms = {m.name.rpartition(":")[0]: m.disk_free - settings.RESERVED_DISK_BYTES for m in machines}
    rooms[socket.gethostname()], rate = storage.room(), bytes_an_hour()
    return [sentence_on(host, room, rate) for host, room in rooms.items() if level_of(room, rate)]


def watch() -> None:
    """Each launcher does this for its own disk."""
    host, room, rate = socket.gethostname(), storage.room(), bytes_an_hour()
    warning, _ = DiskWarning.objects.get_or_create(host=host)
    level = max(level_of(room, rate), min(warning.level, level_of(room, rate, RECOVERED_BYTES, RECOVERED_HOURS)))
    if level == warning.level:
        return
    with transaction.atomic():
        is_ours = DiskWarning.objects.filter(host=host, level=warning.level).update(level=level)
        if is_ours and level > warning.level:
            tell(f"disk.{DiskLevel(level).name.lower()}", sentence_on(host, room, rate))


def tell(kind: str, sentence: str) -> None:
    """It is said only once, and concerns every source, so no rule's hours or sources hold it back."""
    for source in Source.objects.order_by("pk"):
        publish(f"{SOURCE_STREAM}{source.pk}", {"type": "disk", "sentence": sentence})
    rules = Rule.objects.filter(target__enabled=True).select_related("target")
    for target in {rule.target for rule in rules if Topic.CAMERA_SILENT in rule.kinds}:
        message = outbox.compose(kind, target, "/library", {"sentence": sentence})
        outbox.post(Delivery(target=target, message=message, ordering_key="disk"))
