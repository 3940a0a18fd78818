"""The camera and the time that a recorder put into the names of a file and its folders."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo

from emotions.media.stamps import DateOrder, Stamp, dates_in, end_of, first_stamp

AMBIGUOUS = "The name's day and month cannot be told apart, so its start is unknown until their order is stated."

_LONGEST_SPAN = timedelta(hours=24)
_EDGES = " -_.,~@"
_CHANNEL = r"(?i)(?<![a-z])(?:ch|chn|channel|cam|camera|kamera|ipc)[ _-]?\d{1,3}(?![a-z\d])"
_HANDHELD = r"(?i)(vid|img|pxl|mov|mvi|dsc[fn]?|dji|win|signal|whatsapp|screen ?(shot|recording)|vlcsnap)(?![a-z])"
# Words that say what a file or a folder is, and not which camera it is from.
_PLAIN = re.compile(
    r"(?i)(video|clip|rec|record|recording|recm|export|backup|download|upload|event|incident|evidence|snap|snapshot"
    r"|photo|picture|image|pic|capture|file|media|movie|output|archive|schedule|motion|alarm|mdalarm|alert|manual|normal"
    r"|footage|cctv|camera|nvr|dvr|xvr|main|sub|stream|dav|jpg|mp|dcim|desktop|document|tmp|temp|data|new|folder|copy"
    r"|part|hour|min|usb|sd|card|ftp|test|untitled|[a-z])s?"
)
_RECORDER = r"(?i)^(nvr|dvr|xvr|hcvr)[-_]|[-_](main|sub|extra\d?)$|\[[^]]*\]|\(\d+\)"


@dataclass(frozen=True)
class Naming:
    """
    starts: one for each order of day, month and year that makes sense. Times have a zone.
    started_at: None where the name has no time, or where `starts` differ and no order was stated.
    """

    camera: str | None
    starts: dict[DateOrder, datetime]
    started_at: datetime | None = None
    ended_at: datetime | None = None

    @property
    def is_ambiguous(self) -> bool:
        return bool(self.starts) and self.started_at is None

    @property
    def seconds(self) -> float | None:
        return self.ended_at.timestamp() - self.started_at.timestamp() if self.started_at and self.ended_at else None


def read_name(path: str, zone: tzinfo | None = None, order: DateOrder | None = None) -> Naming:
    """`path` is relative. A time with no zone is in `zone`, or in the machine's. `order` only settles doubt.

    >>> read_name("NVR_ch3_main_20261114214200_20261114220000.dav", UTC).camera
    'ch3'
    """
    *folders, file = [step for step in re.split(r"[/\\]", path) if step not in ("", ".", "..")] or [""]
    text = stem = re.sub(r"(?i)\.(?=\d*[a-z]|26[45]$)\w{2,5}$", "", file)
    if not (start := first_stamp(stem)):
        text = _joined(folders, stem)
        start = first_stamp(text)
    if not start:
        return Naming(_camera_without_time(folders, stem), {})
    end = end_of(start, text)
    around = (text[: start.at.start], text[(end or start).at.stop :]) if text == stem else ("", "")
    camera = None if re.match(_HANDHELD, stem) else _camera_around(*around, folders)
    zone = UTC if stem.startswith("PXL_") else zone  # as Pixel phones name theirs
    starts, ends = _on_clock(start, zone), _on_clock(end, zone)
    chosen = next(iter(starts)) if len(set(starts.values())) == 1 else order
    if chosen is None or chosen not in starts:
        return Naming(camera, starts)
    is_span = chosen in ends and timedelta(0) < ends[chosen] - starts[chosen] <= _LONGEST_SPAN
    return Naming(camera, starts, starts[chosen], ends[chosen] if is_span else None)


def in_zone(moment: datetime, zone: tzinfo | None) -> datetime:
    if moment.tzinfo:
        return moment
    return moment.replace(tzinfo=zone) if zone else moment.astimezone()


def telling_part(file: str, given: str) -> str:
    """Of a file that was found at or under the path `given`, the relative path that may say something about it.

    The folders above count only from a recorder's own on: a camera's by number, or a day's and the one that holds it.
    """
    if file == given and not file.startswith(("/", "..")):
        return file
    above, _, below = file.rpartition("/") if file == given else (given, "", file[len(given) :].lstrip("/"))
    folders = above.rstrip("/").split("/")[-5:]
    dated = [max(n - 1, 0) for n, folder in enumerate(folders) if _is_day(folder)]
    numbered = [n for n, folder in enumerate(folders) if re.fullmatch(_CHANNEL, folder)]
    return "/".join([*folders[min(dated + numbered, default=len(folders)) :], below])


def _on_clock(stamp: Stamp | None, zone: tzinfo | None) -> dict[DateOrder, datetime]:
    return {order: in_zone(moment, zone) for order, moment in stamp.moments.items()} if stamp else {}


def _is_day(folder: str) -> bool:
    return any(at == slice(0, len(folder)) for at, _ in dates_in(folder))


def _joined(folders: list[str], stem: str) -> str:
    """The day in the folders and the time below it, as one stamp, or nothing."""
    above = "/".join(folders)
    if not (dates := dates_in(above)):
        return ""
    at = dates[-1][0]
    day, below = above[at], above[at.stop :]
    if first_stamp(folders[-1]):  # a folder for each event, unless it holds numbered pieces or dates an export
        return "" if stem.isdigit() or re.search("(?i)export|backup", folders[-1]) else folders[-1]
    if re.fullmatch(r"/\d\d/[^/]+", below) and re.fullmatch(r"\d\d\.\d\d", stem):  # Frigate, always in UTC
        return f"{day} {below[1:3]}.{stem}Z"
    if whole := re.search(r"(?<!\d)(\d\d?([-_.:h])\d\d(\2|m)\d\d|(?!000)\d{6})(?!\d).*", stem):
        return f"{day} {whole[0]}"
    hour_and_minute = re.findall(r"(?:^|/)(\d\d)(?:hour|h)?(?=/|$)", below)
    rest = re.match(r"(\d\d)(?:[-_.m](\d\d))?(?!\d)", stem, re.IGNORECASE)
    pieces = [*hour_and_minute, *filter(None, rest.groups())] if rest else []
    return f"{day} {'.'.join(pieces)}" if len(pieces) in (2, 3) else ""


def _camera_around(before: str, after: str, folders: list[str]) -> str | None:
    channel = re.search(_CHANNEL, after)
    worded = re.fullmatch(r"[^\W\d]{3,}([- ][^\W\d]+)*( ?\d{1,3})?", _bare(after))
    return _as_camera(before) or (
        channel[0] if channel else _camera_of(folders) or (worded and _as_camera(after)) or None
    )


def _camera_without_time(folders: list[str], stem: str) -> str | None:
    """Any folder may hold a file, so only one of numbered files, or one that says so, is taken for a camera's."""
    if channel := re.search(_CHANNEL, stem):
        return channel[0]
    if re.match(_HANDHELD, stem):
        return None
    numbered = [folder for folder in folders if re.search(_CHANNEL, folder)]
    return _camera_of(numbered or ([] if _as_camera(stem) or not re.search(r"\d", stem) else folders))


def _camera_of(folders: list[str]) -> str | None:
    for parent, folder in reversed(list(zip(["", *folders], folders, strict=False))):
        if re.fullmatch(r"\d{3}", folder) and _is_day(parent):  # Dahua's channels
            return folder
        dates = dates_in(folder)
        if camera := _as_camera(folder[: dates[0][0].start] if dates else folder):
            return camera
    return None


def _bare(text: str) -> str:
    return re.sub(_RECORDER, "", text.strip(_EDGES)).strip(_EDGES)


def _as_camera(text: str) -> str | None:
    name = _bare(text)
    has_number = re.search(rf"{_CHANNEL}|^[a-z]\d{{1,3}}$|\d+(\.\d+){{3}}", name)
    return name if has_number or not all(map(_PLAIN.fullmatch, re.findall(r"[^\W\d_]+", name))) else None
