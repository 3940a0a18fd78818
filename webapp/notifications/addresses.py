"""Checking the address that an administrator gives for a target."""

import re
from contextlib import suppress
from urllib.parse import parse_qs

from django.conf import settings
from rest_framework.exceptions import ValidationError
from urllib3.exceptions import LocationParseError
from urllib3.util import parse_url

from webapp.notifications import services
from webapp.notifications.guard import PrivateAddress, addresses_of
from webapp.notifications.models import TargetKind
from webapp.notifications.mqtt.broker import PORTS, Broker
from webapp.notifications.services import MASK
from webapp.notifications.webhooks import endpoint_of

NOT_AN_ADDRESS = (
    "Enter a web address (https://…), an MQTT broker (mqtt://…) or an Apprise address (such as mailtos://…)."
)


def examine(url: str) -> dict[str, str]:
    """The target's `url`, `kind` and `address`, and a `name` to fall back on."""
    if not (found := re.match(r"(\w+)://", url)) or not url.isprintable():
        raise ValidationError(NOT_AN_ADDRESS)
    if MASK in url:
        raise ValidationError(f"Enter the whole address, with the real password instead of {MASK}.")
    if (scheme := found[1].lower()) in ("http", "https"):
        return {"url": url, "kind": TargetKind.WEBHOOK, **examine_webhook(url)}
    if scheme in PORTS:
        return {"url": url, "kind": TargetKind.MQTT, **examine_broker(url)}
    if scheme in services.LOCAL_SCHEMES:
        raise ValidationError("This service cannot be used, because it shows messages on the server itself.")
    if named := services.FILE_SETTINGS & {key.lower() for key in parse_qs(url.partition("?")[2].replace(";", "&"))}:
        raise ValidationError(f"The setting {min(named)} reads a file on the server, which is not allowed.")
    if not (service := services.describe(url)):
        raise ValidationError(NOT_AN_ADDRESS)
    if service.server:
        require_allowed(*service.server)
    return {"url": url, "kind": TargetKind.APPRISE, "name": service.name, "address": service.address}


def examine_webhook(text: str) -> dict[str, str]:
    try:
        url = parse_url(text)
        if not url.host or url.port == 0:
            raise LocationParseError(text)
    except ValueError:
        raise ValidationError("This web address has no valid host and port.") from None
    require_allowed(*endpoint_of(url))
    return {"name": url.host[:200], "address": url._replace(auth=url.auth and MASK).url}


def examine_broker(text: str) -> dict[str, str]:
    try:
        broker = Broker.at(text)
    except ValueError as error:
        raise ValidationError(str(error)) from None
    require_allowed(broker.host, broker.port)
    return {"name": broker.host[:200], "address": re.sub(r"(?<=://)([^:]*:)?.*@", rf"\1{MASK}@", text, count=1)}


def require_allowed(host: str, port: int) -> None:
    """A name that cannot be looked up now may work later. The check that counts is made at each connection."""
    try:
        with suppress(OSError):
            addresses_of(host, port, settings.WEBHOOK_ALLOWED_HOSTS)
    except PrivateAddress as refusal:
        raise ValidationError(str(refusal)) from None
    except ValueError:
        raise ValidationError("This address has no valid host and port.") from None
