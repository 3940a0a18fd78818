"""Messages on a camera that has fallen silent, and on its return."""

from datetime import datetime
from typing import Any

from django.utils import timezone

from webapp.core.events.models import SOURCE_STREAM, publish
from webapp.footage.sources.models import Source
from webapp.notifications import outbox
from webapp.notifications.models import Delivery, DeliveryStatus, Target, Topic


def camera_silent(source: Source, since: datetime, cause: str = "", **_: Any) -> None:
    sentence = f"The camera has sent no picture since {timezone.localtime(since):%H:%M:%S}. {cause}".strip()
    publish(f"{SOURCE_STREAM}{source.pk}", {"type": "camera.silent", "id": source.pk, "sentence": sentence})
    for target, rules in outbox.rules_for(source, Topic.CAMERA_SILENT, timezone.now()).items():
        outbox.post(about_camera("camera.silent", target, source, sentence, Topic.CAMERA_SILENT), rules)


def camera_back(source: Source, **_: Any) -> None:
    """Tell those whose last word of this camera was that it is silent."""
    for target in Target.objects.filter(enabled=True):
        told = target.deliveries.filter(source=source, recording=None).exclude(status=DeliveryStatus.HELD)
        if told.order_by("-pk").values_list("topic", flat=True).first() == Topic.CAMERA_SILENT:
            outbox.post(about_camera("camera.back", target, source, "The camera is sending pictures again."))


def about_camera(kind: str, target: Target, source: Source, sentence: str, topic: str = "") -> Delivery:
    place = {"source": source.pk, "source_name": source.name, "source_external_id": source.external_id}
    message = outbox.compose(kind, target, f"/sources/{source.pk}", {"sentence": sentence, **place})
    return Delivery(target=target, source=source, topic=topic, message=message, ordering_key=f"camera:{source.pk}")
