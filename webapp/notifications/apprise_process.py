"""
The process that sends one message through Apprise. It reads its order as JSON, and prints a line of JSON for each
recipient as soon as that one is reached, so that even a try that hangs later is not repeated for them.
"""

import base64
import hashlib
import json
import smtplib
import socket
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from apprise import Apprise, AppriseAsset
from apprise.plugins.email import NotifyEmail

from webapp.notifications.guard import PrivateAddress, is_allowed

LONGEST_CAUSE = 500


class Recipients:
    """They are known by digests, since some services address theirs by a secret."""

    def __init__(self, reached: Sequence[str], only: Sequence[str] | None) -> None:
        self._reached, self._only = set(reached), only

    def is_due(self, recipient: Any) -> bool:
        return digest(recipient) not in self._reached and (self._only is None or digest(recipient) in self._only)

    def note_reached(self, recipient: Any) -> None:
        self._reached.add(digest(recipient))
        print(json.dumps({"reached": digest(recipient)}), flush=True)


def digest(recipient: Any) -> str:
    return hashlib.sha256(repr(recipient).encode()).hexdigest()[:16]


def guard_connections(allowed: Sequence[str], causes: list[str]) -> None:
    """From now on this process connects only where it may."""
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
                causes.append(str(PrivateAddress(host)))
                raise PermissionError(causes[-1])

    sys.addaudithook(check)


def track_mail(recipients: Recipients, causes: list[str]) -> None:
    """Apprise counts an e-mail with its copies as one, and keeps the server's answers to itself."""
    sendmail, login = smtplib.SMTP.sendmail, smtplib.SMTP.login

    def note_refusal(what: str, code: int, answer: bytes | str) -> None:
        text = answer.decode(errors="replace") if isinstance(answer, bytes) else answer
        causes.append(f"The mail server refused {what} ({code} {' '.join(text.split())}).")

    def log_in(server: smtplib.SMTP, user: str, password: str) -> Any:
        try:
            return login(server, user, password)
        except smtplib.SMTPAuthenticationError as error:
            note_refusal("the user name or password", error.smtp_code, error.smtp_error)
            raise
        except smtplib.SMTPNotSupportedError:
            causes.append("The mail server does not accept a password on this connection; try mailtos://.")
            raise

    def send_once(server: smtplib.SMTP, sender: str, addresses: list[str], letter: str) -> Any:
        due = list(filter(recipients.is_due, addresses))
        try:
            refused = sendmail(server, sender, due, letter) if due else {}
        except smtplib.SMTPRecipientsRefused as error:
            refused, due = error.recipients, []
        except smtplib.SMTPResponseException as error:
            note_refusal(f"the e-mail from {sender}", error.smtp_code, error.smtp_error)
            raise
        for address in set(due) - refused.keys():
            recipients.note_reached(address)
        for address, answer in refused.items():
            note_refusal(address, *answer)
        return refused

    smtplib.SMTP.login, smtplib.SMTP.sendmail = log_in, send_once  # type: ignore[assignment,method-assign]


def track_service(service: Any, recipients: Recipients) -> list[Any]:
    """Plugins ask `is_delivered` before each recipient. The list holds those that were tried and not reached."""
    missed = []

    def is_delivered(key: Any, per_message: bool = False) -> bool:
        if type(key) is object:  # Apprise's mark for all recipients together
            return False
        if is_due := recipients.is_due(service._slot(key, per_message)):
            missed.append(key)
        return not is_due

    def mark_delivered(key: Any, per_message: bool = False) -> None:
        if key in missed:
            missed[:] = [other for other in missed if other != key]
            recipients.note_reached(service._slot(key, per_message))

    service.is_delivered, service.mark_delivered = is_delivered, mark_delivered
    return missed


def notify(url: str, title: str, text: str, picture: str | None, allowed: Sequence[str], **progress: Any) -> str | None:
    """Why it failed, if it did."""
    causes, missed, recipients = list[str](), list[Any](), Recipients(**progress)
    guard_connections(allowed, causes)
    asset = AppriseAsset(app_id="Mien", app_desc="Mien", app_url="", image_url_mask="", image_url_logo="")
    apprise = Apprise(url, asset=asset)
    if isinstance(service := apprise[0], NotifyEmail):
        track_mail(recipients, causes)
    else:
        missed = track_service(service, recipients)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "alert.jpg")
        file.write_bytes(base64.b64decode(picture or ""))
        result = apprise.notify(text, title, "warning", body_format="text", attach=str(file) if picture else None)
    if result:
        return None
    causes = causes or [entry.message for entry in result.logs()][:1]
    shown = unquote(service.url(privacy=True))
    parts = (part for key in missed for part in (key if isinstance(key, tuple) else [key]))
    if named := sorted({str(part) for part in parts if part and f"/{part}" in shown}):
        causes.append(f"It did not reach {', '.join(named)}.")
    return " ".join(dict.fromkeys(causes))[:LONGEST_CAUSE]


if __name__ == "__main__":
    if (cause := notify(**json.load(sys.stdin))) is not None:
        print(json.dumps({"cause": cause}))
        sys.exit(1)
