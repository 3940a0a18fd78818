"""Cameras' addresses: checking them as people type them, and hiding the passwords in them."""

import re
from urllib.parse import quote, unquote, urlsplit

from emotions.errors import InputError
from emotions.media.streams import SCHEMES

HIDDEN = "***"
_PARTS = re.compile(r"(?P<scheme>[a-zA-Z]+)://(?:(?P<login>.*)@)?(?P<host>[^/?#]*)(?P<rest>.*)")
_HOST = re.compile(r"(\[[0-9a-fA-F:.]+\]|[\w.-]+)(:\d{1,5})?", re.ASCII)
# Many cameras take their password in the query or the path, as in /user=admin_password=secret_channel=1.
_NAMED_SECRET = re.compile(r"(?i)((?:pass|pwd|pw|pas|psw|token|key|secret|auth|sig|cred)[a-z]*=|[?&]p=)[^&]+")
_LONGEST_RTSP_LOGIN = 128  # FFmpeg cuts a longer one short
_USUAL_PORTS = {"rtsp": 554, "rtsps": 322, "http": 80, "https": 443}
_ALLOWED = "%!$&'()*+,;=:"


def checked(text: str) -> str:
    """The address as FFmpeg needs it. No message quotes it."""
    parts = _PARTS.fullmatch(text)
    if not parts or parts["scheme"].lower() not in SCHEMES:
        raise InputError("A camera's address starts with rtsp://, rtsps://, http:// or https://.")
    login, rest = parts["login"], parts["rest"]
    if login and re.search("[/?]", login):
        raise InputError("It is unclear where the password ends. In a password write / as %2F, ? as %3F and @ as %40.")
    host = _HOST.fullmatch(parts["host"])
    if not host or not 0 < int((host[2] or ":1")[1:]) < 2**16:
        raise InputError("The address needs a host and perhaps a port, as in rtsp://user:password@10.0.0.9:554/main.")
    login = quote(re.sub("%(?![0-9a-fA-F]{2})", "%25", login), safe=_ALLOWED) + "@" if login else ""
    if parts["scheme"].lower().startswith("rtsp") and len(login) > _LONGEST_RTSP_LOGIN:
        raise InputError("The user name and the password are too long for RTSP; give the camera shorter ones.")
    url = f"{parts['scheme'].lower()}://{login}{host[0]}{quote(rest, safe=_ALLOWED + '/?[]')}"
    try:
        urlsplit(url)
    except ValueError:
        raise InputError("The host in square brackets is no IPv6 address.") from None
    return url


def with_login(url: str, user: str, password: str) -> str:
    """For a user name and a password that were given apart from the address, and so are taken letter for letter."""
    parts = _PARTS.fullmatch(url)
    if not parts or not (user or password):
        return url
    if parts["login"]:
        raise InputError("The address has a login of its own; give the user name and the password only once.")
    return f"{parts['scheme']}://{quote(user, safe='')}:{quote(password, safe='')}@{parts['host']}{parts['rest']}"


def masked(url: str) -> str:
    """With *** for each password."""
    parts = _PARTS.fullmatch(url)
    if not parts:
        return HIDDEN if url else ""
    user, colon, _ = (parts["login"] or "").partition(":")
    login = "" if not parts["login"] else f"{user}:{HIDDEN}@" if colon else f"{HIDDEN}@"
    rest = _NAMED_SECRET.sub(rf"\1{HIDDEN}", parts["rest"])
    return f"{parts['scheme']}://{login}{parts['host']}{rest}"


def host_only(url: str) -> str:
    """For those who do not manage cameras, since a path can be a secret too."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def login_of(url: str) -> str:
    """The host with all that an address says to get in, which a recorder's channels share. Empty if it says nothing."""
    parts = urlsplit(url)
    login = parts.netloc.rpartition("@")[0]
    secrets = [found[0].partition("_channel=")[0] for found in _NAMED_SECRET.finditer(f"{parts.path}?{parts.query}")]
    port = parts.port or _USUAL_PORTS[parts.scheme]
    return " ".join([f"{parts.hostname}:{port}", unquote(login), *secrets]) if login or secrets else ""


def unmasked(url: str, stored: str) -> str:
    """An address that came back with *** gets the stored password again, unless it now leads to another host."""
    if url == masked(stored):
        return stored
    new, old = urlsplit(url), urlsplit(stored)
    if new.password == HIDDEN and old.password and host_only(url) == host_only(stored):
        url = url.replace(f":{HIDDEN}@", f":{old.password}@", 1)
    if re.search(rf"[:/]{re.escape(HIDDEN)}@|={re.escape(HIDDEN)}(&|$)", url):
        raise InputError(f"Type the password again in place of {HIDDEN}.")
    return url
