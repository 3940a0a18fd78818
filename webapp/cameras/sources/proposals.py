"""Many cameras at once, from a recorder's channels or from a table. Nothing here is stored or connected to."""

import re
from typing import NamedTuple

from emotions.errors import InputError
from emotions.spreadsheets import Layout
from webapp.cameras import addresses
from webapp.cameras.serializers import LONGEST_TEXT
from webapp.footage.sources.models import Source
from webapp.footage.sources.naming import as_read

MOST_CAMERAS = 500
TOO_MANY = f"At most {MOST_CAMERAS} cameras can be added at once."
# The paths of a channel's main stream and of its smaller one.
PATHS = {
    "hikvision": {"main": "/Streaming/Channels/{}01", "sub": "/Streaming/Channels/{}02"},
    "dahua": {"main": "/cam/realmonitor?channel={}&subtype=0", "sub": "/cam/realmonitor?channel={}&subtype=1"},
}
_RECORDER = re.compile(r"(?i)(?:(?P<scheme>rtsps?|https?)://)?(?P<host>[^/?#@]+?)(?P<port>:\d+)?(?:/[^@]*)?")
_CHANNELS = re.compile(r"(\d{1,4})(?:-(\d{1,4}))?", re.ASCII)
_HEADINGS = {
    "address": {"address", "url", "uri", "stream", "rtsp", "link"},
    "password": {"password", "pass", "pwd"},
    "user": {"user", "username", "login", "account"},
    "group": {"group", "area"},
    "name": {"name", "camera", "title"},
}


class Proposal(NamedTuple):
    name: str
    group: str
    stream_url: str


def channels_in(text: str) -> list[int]:
    channels = set[int]()
    for part in re.split(r"[,;\s]+", re.sub(r"\s*(?:[-–—]|\.\.|to)\s*", "-", text).strip(",; ")):
        found = _CHANNELS.fullmatch(part)
        if not found or not 0 < int(found[1]) <= int(found[2] or found[1]):
            raise InputError("Write the channels as numbers from 1 on, and ranges, as in 1-16, 20.")
        channels.update(range(int(found[1]), int(found[2] or found[1]) + 1))
    if len(channels) > MOST_CAMERAS:
        raise InputError(TOO_MANY)
    return sorted(channels)


def of_recorder(
    make: str, address: str, user: str, password: str, channels: str, stream: str, name: str, group: str
) -> list[Proposal]:
    if not (parts := _RECORDER.fullmatch(address)):
        raise InputError("Give the recorder's host alone, as in 10.0.0.9 or 10.0.0.9:554, and its login apart.")
    scheme = (parts["scheme"] or "rtsp").lower()
    # People copy the address of the recorder's web page, whose port is not that of its streams.
    root = f"{scheme}://{parts['host']}{parts['port'] or ''}" if "rtsp" in scheme else f"rtsp://{parts['host']}"
    root, path = addresses.checked(addresses.with_login(root, user, password)), PATHS[make][stream]
    return [Proposal(f"{name} {number}", group, root + path.format(number)) for number in channels_in(channels)]


def _is_address(cell: str) -> bool:
    return bool(re.match(r"[A-Za-z]+://", cell))


def _guess_columns(cells: list[str]) -> dict[str, int] | None:
    """With no headings, the cells beside the address are the name and then the group. More could be a password."""
    found = [column for column, cell in enumerate(cells) if _is_address(cell)]
    others = [column for column, cell in enumerate(cells) if cell and column not in found]
    if len(found) != 1 or len(others) not in (1, 2) or any(re.search(r"[;\t|]", cells[n]) for n in found):
        return None
    return {"address": found[0], **dict(zip(("name", "group"), others, strict=False))}


def of_table(content: bytes, name: str) -> list[Proposal]:
    """A row that repeats an earlier one is taken once. No message quotes a cell, which may hold a password."""
    rows = Layout(_HEADINGS, ("name", "address"), _guess_columns, _is_address).read(content, name)
    if not rows:
        raise InputError(f"{name} lists no cameras.")
    if len(rows) > MOST_CAMERAS:
        raise InputError(TOO_MANY)
    by_name, by_url = dict[tuple[str, ...], Proposal](), dict[str, Proposal]()
    for where, cells in rows:
        camera = _proposal_in(cells, where)
        if by_name.setdefault(tuple(as_read(camera.name)), camera) != camera:
            raise InputError(f"The name {where} is also that of an earlier camera.")
        if by_url.setdefault(camera.stream_url, camera) != camera:
            raise InputError(f"The address {where} is also that of an earlier camera.")
    return list(by_name.values())


def _proposal_in(cells: dict[str, str], where: str) -> Proposal:
    if empty := [role for role in ("name", "address") if not cells[role]]:
        raise InputError(f"There is no {empty[0]} {where}.")
    longest = {field.name: field.max_length for field in Source._meta.fields}
    for role, text in cells.items():
        if len(text) > (most := longest.get(role) or LONGEST_TEXT):
            raise InputError(f"The {role} {where} is longer than {most} characters.")
    try:
        url = addresses.with_login(cells["address"], cells.get("user", ""), cells.get("password", ""))
        url = addresses.unmasked(addresses.checked(url), "")
    except InputError as error:
        cause = str(error)
        raise InputError(f"The address {where} cannot be used: {cause[0].lower()}{cause[1:]}") from None
    return Proposal(" ".join(cells["name"].split()), " ".join(cells.get("group", "").split()), url)
