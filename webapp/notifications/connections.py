"""Connecting past the guard, and saying why that failed."""

import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from django.conf import settings

from webapp.notifications.guard import Undeliverable, addresses_of

CONNECT_SECONDS = 5

tls = cache(ssl.create_default_context)


def connect(host: str, port: int) -> socket.socket:
    *others, last = addresses_of(host, port, settings.WEBHOOK_ALLOWED_HOSTS)
    for address in others:
        with suppress(OSError):
            return socket.create_connection((address, port), CONNECT_SECONDS)
    return socket.create_connection((last, port), CONNECT_SECONDS)


@contextmanager
def explaining_failure(peer: str, host: str | None) -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise Undeliverable(f"The {peer} did not answer in time.") from None
    except socket.gaierror:
        raise Undeliverable(f"The name {host} could not be looked up.") from None
    except ssl.SSLCertVerificationError as error:
        raise Undeliverable(f"The {peer}'s certificate was refused: {error.verify_message.rstrip('.')}.") from None
    except OSError as error:
        raise Undeliverable(f"The connection failed: {error.strerror or error}.") from None
