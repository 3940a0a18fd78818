"""
E-mail and chat, through Apprise. Its plugins open connections in many ways, so each message is sent by a process
of its own, in which every connection passes the guard and which can be ended if it hangs.
"""

import base64
import json
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from webapp.notifications.guard import PrivateAddress, Undeliverable, is_allowed

SEND_SECONDS = 60
# These act on the server itself.
LOCAL_SCHEMES = {"blink1", "dbus", "gio", "glib", "gnome", "kde", "macosx", "qt", "syslog", "windows"}
# These settings name files, which Apprise would read.
FILE_SETTINGS = {"template", "keyfile", "subfile", "pgpkey", "pgppub", "pgpprv", "pem"}


def describe(url: str) -> tuple[str, str] | None:
    """The service's name and the URL without its secrets, if Apprise can use it."""
    from apprise import Apprise  # slow to import, and most installations never need it

    service = Apprise.instantiate(url)
    if not service or not service.enabled:
        return None
    return str(service.service_name), service.url(privacy=True).partition("?")[0]


def send(url: str, title: str, text: str, picture: str | None, allowed: Sequence[str]) -> None:
    """`picture` is a JPEG file in base64."""
    order = json.dumps({"url": url, "title": title, "text": text, "picture": picture, "allowed": allowed})
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])}
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=order,
            capture_output=True,
            text=True,
            env=environment,
            timeout=SEND_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise Undeliverable("The service did not answer in time.") from None
    if done.returncode:
        raise Undeliverable(done.stdout.strip() or "Apprise could not send the message.")


def guard_connections(allowed: Sequence[str]) -> list[str]:
    """From now on this process connects only where it may. The list gathers the refusals."""
    refusals: list[str] = []
    looked_up = ""

    def check(event: str, arguments: tuple[Any, ...]) -> None:
        nonlocal looked_up
        if event == "socket.getaddrinfo":
            looked_up = str(arguments[0])
        elif event in ("socket.connect", "socket.sendto") and arguments[0].family != socket.AF_UNIX:
            name, port = arguments[1][:2]
            host = looked_up or name
            addresses = {str(info[4][0]) for info in socket.getaddrinfo(name, port, arguments[0].family)}
            looked_up = host
            if not all(is_allowed(host, address, port, allowed) for address in addresses):
                refusals.append(str(PrivateAddress(host)))
                raise PermissionError(refusals[-1])

    sys.addaudithook(check)
    return refusals


def notify(url: str, title: str, text: str, picture: str | None, allowed: Sequence[str]) -> str | None:
    """Why it failed, if it did."""
    from apprise import Apprise, AppriseAsset

    refusals = guard_connections(allowed)
    asset = AppriseAsset(app_id="Mien", app_desc="Mien", app_url="", image_url_mask="", image_url_logo="")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "alert.jpg")
        file.write_bytes(base64.b64decode(picture or ""))
        service = Apprise(url, asset=asset)
        attachment = str(file) if picture else None
        result = service.notify(text, title, "warning", body_format="text", attach=attachment)
    if result:
        return None
    said = [entry.message for entry in result.logs()]
    return next(iter(refusals + said), "")[:300]


if __name__ == "__main__":
    if (cause := notify(**json.load(sys.stdin))) is not None:
        print(cause)
        sys.exit(1)
