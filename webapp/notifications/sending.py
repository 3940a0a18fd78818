"""One try at a delivery, and what follows from it."""

import base64
import logging
import random
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone

from emotions.errors import Fault
from emotions.events.wording import clock_time
from webapp.footage import thumbnails
from webapp.notifications import services, webhooks
from webapp.notifications.guard import Undeliverable
from webapp.notifications.models import Delivery, DeliveryStatus, PictureChoice, Target, TargetKind
from webapp.notifications.mqtt import broker
from webapp.review.results import flag_pictures

LONGEST_PAUSE_SECONDS, LONGEST_ASKED_PAUSE_SECONDS = 300, 3600
GIVE_UP_AFTER = timedelta(days=7)
LOGGED_ATTEMPTS = 10

log = logging.getLogger(__name__)


def attempt(delivery: Delivery, only: set[str] | None = None) -> None:
    """Send it once, to all recipients or `only` some, and note the outcome in `delivery`, which the caller stores."""
    began, failure = timezone.now(), None
    try:
        send(delivery, only)
        if only is not None:
            raise Undeliverable("Waiting for an earlier message to reach some of the recipients first.")
    except Undeliverable as cause:
        failure = cause
    except Exception as fault:
        log.exception("Message %s could not be sent", delivery.message_id)
        failure = Undeliverable(str(Fault.of(fault)))
    now, error = timezone.now(), failure and str(failure)
    entry = {"at": timezone.localtime(began).isoformat(), "seconds": (now - began).total_seconds(), "error": error}
    delivery.attempts = [*delivery.attempts, entry][-LOGGED_ATTEMPTS:]
    delivery.due_at = now + pause_after(delivery.tries, failure.pause_seconds if failure else 0)
    delivery.tries += 1
    if not failure:
        delivery.status = DeliveryStatus.DELIVERED
    elif now - delivery.created_at > GIVE_UP_AFTER or delivery.message["type"] == "test":
        delivery.status = DeliveryStatus.FAILED
    elif failure.gone:
        # Its messages wait, and the system page names it, until an administrator turns it on again or deletes it.
        Target.objects.filter(pk=delivery.target_id).update(enabled=False)


def pause_after(earlier_tries: int, asked_for: float = 0) -> timedelta:
    """A little shorter by chance, so that messages that failed together do not come back together."""
    usual = min(2**earlier_tries, LONGEST_PAUSE_SECONDS) * random.uniform(0.8, 1)
    return timedelta(seconds=max(usual, min(asked_for, LONGEST_ASKED_PAUSE_SECONDS)))


def send(delivery: Delivery, only: set[str] | None) -> None:
    target, message, picture = delivery.target, delivery.message, picture_of(delivery)
    if target.kind == TargetKind.APPRISE:
        services.send(target.url, *in_words(message), picture, delivery.reached, only)
        return
    if picture:
        message = {**message, "data": {**message["data"], "picture": picture}}
    if target.kind == TargetKind.MQTT:
        broker.send(target.url, delivery.message_id, message)
    else:
        webhooks.send(target.url, target.secret, delivery.message_id, message)


def picture_of(delivery: Delivery) -> str | None:
    """A JPEG file in base64. A message is worth more than its picture, so it goes without one that cannot be made."""
    if delivery.picture == PictureChoice.NONE or not delivery.flag:
        return None
    try:
        drawn = flag_pictures.picture_of(delivery.flag, "after", delivery.picture == PictureChoice.ANONYMOUS)
    except Exception as error:
        log.warning("Message %s goes without its picture: %s", delivery.message_id, error)
        return None
    return base64.b64encode(thumbnails.jpeg(drawn)).decode()


def in_words(message: dict[str, Any]) -> tuple[str, str]:
    """A title and a text, for people."""
    data = message["data"]
    lines = [headline := headline_of(message)]
    if place := data.get("source_name"):
        lines.append(f"Place: {place}")
    if "recording" in data and not data["started_at"]:
        lines.append(f"Time: {clock_time(data['start'])} into {data['recording_name']}")
    else:
        lines.append(f"Time: {local(data.get('started_at') or message['timestamp']):%Y-%m-%d %H:%M:%S %Z}")
    clock = f", {local(data['started_at']):%H:%M:%S}" if data.get("started_at") else ""
    title = f"{place or 'Mien'}{clock}: {headline}"
    return " ".join(title.split()), "\n".join([*lines, data["link"]])


def headline_of(message: dict[str, Any]) -> str:
    data = message["data"]
    match message["type"]:
        case "flag.updated":
            return f"Update: {data['sentence']}"
        case "flag.ended":
            return f"Ended: {data['sentence']}"
        case "flag.judged" if data["status"] == "open":
            return f"Open again: {data['sentence']}"
        case "flag.judged":
            return f"{data['status'].title()} by {data['verdict']['by']}: {data['sentence']}"
    return data["sentence"]


def local(moment: str) -> datetime:
    return timezone.localtime(datetime.fromisoformat(moment))
