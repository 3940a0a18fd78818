"""
E-mail and chat, through Apprise. Its plugins open connections in many ways, so each message is sent by a process
of its own, in which every connection passes the guard and which can be ended if it hangs.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings

from webapp.notifications.guard import Undeliverable

SEND_SECONDS = 60
MASK = "****"  # Apprise's too
# These act on the server itself.
LOCAL_SCHEMES = {"blink1", "dbus", "gio", "glib", "gnome", "kde", "macosx", "qt", "syslog", "windows"}
# These settings name files, which Apprise would read.
FILE_SETTINGS = {"template", "keyfile", "subfile", "pgpkey", "pgppub", "pgpprv", "pem"}
# Any other setting may hold a secret.
PLAIN_SETTINGS = {"from", "cc", "bcc", "reply", "name", "smtp", "mode", "format", "verify", "priority", "overflow"}


class Service(NamedTuple):
    name: str
    address: str  # without its secrets
    server: tuple[str, int] | None  # if the address names one


def describe(url: str) -> Service | None:
    """None if Apprise cannot use it."""
    from apprise import Apprise  # slow to import, and most installations never need it

    service = Apprise.instantiate(url)
    if not service or not service.enabled:
        return None
    typed = re.findall(r"([^&;=]+)=([^&;]*)", url.partition("?")[2])
    # Apprise shows the recipients in the path.
    shown = [f"{key}={value if key.lower() in PLAIN_SETTINGS else MASK}" for key, value in typed if key.lower() != "to"]
    address = "?".join(filter(None, [service.url(privacy=True).partition("?")[0], "&".join(shown)]))
    return Service(str(service.service_name), address, server_of(service))


def server_of(service: Any) -> tuple[str, int] | None:
    """Many addresses have a token in the place of a host, which must not be looked up."""
    if host := getattr(service, "smtp_host", None):
        return host, service.port
    with_host = ["{host}" in template for template in service.templates]
    if service.host and any(with_host) and (all(with_host) or service.port or "." in service.host):
        return service.host.strip("[]"), service.port or (443 if service.secure else 80)
    return None


def send(url: str, title: str, text: str, picture: str | None, reached: list[str], only: set[str] | None) -> None:
    """
    picture: a JPEG file in base64
    reached: the recipients who have it already; those whom it reaches now are added, even if it fails for others
    only: the recipients who may get it, or None for all
    """
    order = {"url": url, "title": title, "text": text, "picture": picture, "allowed": settings.WEBHOOK_ALLOWED_HOSTS}
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", f"{__package__}.apprise_process"],
            input=json.dumps({**order, "reached": reached, "only": only}, default=list).encode(),
            capture_output=True,
            env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])},
            timeout=SEND_SECONDS,
        )
        printed, cause = done.stdout, "Apprise could not send the message." if done.returncode else ""
    except subprocess.TimeoutExpired as late:
        printed, cause = late.stdout or b"", "The service did not answer in time."
    for line in map(json.loads, printed.splitlines()):
        reached += [line["reached"]] if "reached" in line else []
        cause = line.get("cause") or cause
    if cause:
        raise Undeliverable(cause)
