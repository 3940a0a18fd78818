"""Why a camera did not let Mien in. FFmpeg gives a wrong password and a way to log in that it lacks the same error."""

import http.client
import re
import socket
import ssl
from contextlib import ExitStack
from urllib.parse import urlsplit

from emotions.errors import InputError, LoginRefused

_DIGESTS = ("MD5", "SHA-256", "SHA-512-256")  # those that FFmpeg has
_PORTS = {"rtsp": 554, "rtsps": 322, "http": 80, "https": 443}


def refusal_by(url: str, check_certificate: bool, timeout: float) -> InputError:
    """It asks the camera again with no password, which is no failed login."""
    try:
        lacking = _lacking(_challenges(url, check_certificate, timeout))
    except OSError, http.client.HTTPException:
        lacking = None
    if lacking:
        return InputError(
            f"The camera asks for a login by {lacking}, which Mien lacks; set it to MD5 or SHA-256 digest."
        )
    return LoginRefused("The camera refused the user name or the password.")


def _lacking(challenges: list[str]) -> str | None:
    """FFmpeg answers the last Digest that is offered, and Basic only where there is none."""
    by_scheme = {named[0].lower(): text for text in challenges if (named := re.match(r"[\w-]{1,20}", text))}
    if digest := by_scheme.get("digest"):
        algorithm = re.search(r'algorithm="?([\w-]{1,20})', digest)
        return f"{algorithm[1]} digest" if algorithm and algorithm[1].removesuffix("-sess") not in _DIGESTS else None
    return None if "basic" in by_scheme else " or ".join(list(by_scheme)[:3]).upper()


def _challenges(url: str, check_certificate: bool, timeout: float) -> list[str]:
    parts = urlsplit(url)
    host, path = parts.netloc.rpartition("@")[2], (parts.path or "/") + f"?{parts.query}" * bool(parts.query)
    if parts.scheme.startswith("rtsp"):
        request = f"DESCRIBE {parts.scheme}://{host}{path} RTSP/1.0\r\nCSeq: 1\r\n\r\n"
    else:
        request = f"GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n"
    with ExitStack() as stack:
        line = stack.enter_context(
            socket.create_connection((parts.hostname, parts.port or _PORTS[parts.scheme]), timeout)
        )
        if parts.scheme.endswith("s"):
            tls = ssl.create_default_context()
            if not check_certificate:
                tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
            line = stack.enter_context(tls.wrap_socket(line, server_hostname=parts.hostname))
        line.sendall(request.encode())
        answer = stack.enter_context(line.makefile("rb"))
        answer.readline(1024)
        return http.client.parse_headers(answer).get_all("WWW-Authenticate", [])
