"""One signed POST, as https://www.standardwebhooks.com describes it."""

import json
import socket
import threading
from contextlib import closing, suppress
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from typing import Any
from urllib.parse import unquote

from django.utils import timezone
from standardwebhooks import Webhook
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry, Url, make_headers, parse_url

from webapp.notifications.connections import connect, explaining_failure, tls
from webapp.notifications.guard import Undeliverable

ANSWER_SECONDS = 15


def endpoint_of(url: Url) -> tuple[str, int]:
    return (url.host or "").strip("[]"), url.port or (443 if url.scheme == "https" else 80)


def exchange(url: Url, headers: dict[str, str], body: bytes) -> tuple[int, str]:
    """The reply's status and its Retry-After. Its body is never read."""
    host, port = endpoint_of(url)
    with connect(host, port) as plain, plain.dup() as handle, closing(HTTPConnection(host, port)) as connection:
        late = threading.Event()

        # A socket's timeout starts again with each byte, so a receiver that drips its answer has to be cut off.
        def cut_off() -> None:
            late.set()
            with suppress(OSError):
                handle.shutdown(socket.SHUT_RDWR)

        deadline = threading.Timer(ANSWER_SECONDS, cut_off)
        deadline.start()
        try:
            plain.settimeout(None)
            connection.sock = tls().wrap_socket(plain, server_hostname=host) if url.scheme == "https" else plain
            connection.request("POST", url.request_uri, body, {**headers, "Host": url.netloc or host})
            with connection.getresponse() as reply:
                return reply.status, reply.headers.get("Retry-After", "0")
        except (OSError, HTTPException) as error:
            raise TimeoutError if late.is_set() else error from None
        finally:
            deadline.cancel()


def send(address: str, secret: str, message_id: str, message: dict[str, Any]) -> None:
    url, body, now = parse_url(address), json.dumps(message).encode(), timezone.now()
    headers = {
        **make_headers(user_agent="Mien", basic_auth=url.auth and unquote(url.auth, "latin-1")),
        "Content-Type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign(message_id, now, body),
    }
    try:
        with explaining_failure("receiver", url.host):
            status, retry_after = exchange(url, headers, body)
    except HTTPException:
        raise Undeliverable("The receiver's answer was not HTTP.") from None
    if 300 <= status < 400:
        raise Undeliverable(f"The receiver answered {status}, and redirects are not followed.")
    if status == HTTPStatus.GONE:
        raise Undeliverable("The receiver answered 410, which means that it wants no more messages.", gone=True)
    if not 200 <= status < 300:
        raise Undeliverable(f"The receiver answered {status}.", pause_seconds=seconds_in(retry_after))


def seconds_in(retry_after: str) -> float:
    try:
        return Retry().parse_retry_after(retry_after)
    except InvalidHeader, ValueError, OverflowError:
        return 0
