"""Opens a recording with all that its name, its faces and its user can add to what its file says."""

from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from pathlib import PurePosixPath

from emotions.errors import InputError
from emotions.faces.mounting import corrections_from_faces
from emotions.media.base import Media, MediaInfo
from emotions.media.corrections import RATES, Corrections
from emotions.media.files import open_media
from emotions.media.names import AMBIGUOUS, Naming, in_zone, read_name
from emotions.media.parts import Part
from emotions.media.stamps import DateOrder
from emotions.media.video import Video


@dataclass(frozen=True)
class Hints:
    """What a user may state. With neither `turn` nor `stretch`, both are worked out from the faces."""

    zone: tzinfo | None = None
    date_order: DateOrder | None = None
    frame_rate: float | None = None
    turn: int | None = None
    stretch: float | None = None


_NO_HINTS = Hints()


def open_recording(part: Part, name: str, hints: Hints = _NO_HINTS) -> Media:
    """`name` is the relative path of the file that the part is from. The `info` has the camera and a zoned start."""
    return open_corrected(part, name, hints)[0]


def open_corrected(part: Part, name: str, hints: Hints) -> tuple[Media, Corrections]:
    """Also gives what `open_media` needs to show the same pictures again."""
    if part.error:
        raise InputError(part.error)
    plain = Corrections(part.track)
    media = open_media(part.path, plain)
    naming = naming_of(part, name, media.info, hints)
    if (corrections := corrections_for(media, part.track, naming.seconds, hints)) != plain:
        media = open_media(part.path, corrections)
    remarks = media.info.remarks + (AMBIGUOUS,) * naming.is_ambiguous
    start = start_of(naming, media.info, hints.zone)
    media.info = replace(media.info, camera=naming.camera, started_at=start, remarks=remarks)
    return media, corrections


def naming_of(part: Part, name: str, info: MediaInfo, hints: Hints) -> Naming:
    """A photo's own offset says which clock its name is on. Each of several tracks is a camera of its own."""
    own_zone = info.started_at.tzinfo if info.kind == "photo" and info.started_at else None
    naming = read_name(path_of(name, part.member), own_zone or hints.zone, hints.date_order)
    return replace(naming, camera=f"{naming.camera}#{part.track}") if naming.camera and part.track else naming


def path_of(name: str, member: str) -> str:
    """A ZIP's name tells as much of its members as a folder's would."""
    return f"{PurePosixPath(name).parent / PurePosixPath(name).stem}/{member}" if member else name


def start_of(naming: Naming, info: MediaInfo, zone: tzinfo | None) -> datetime | None:
    """A time in the name outranks the file's own, which is often when it was exported."""
    return naming.started_at if naming.starts or not info.started_at else in_zone(info.started_at, zone)


def corrections_for(media: Media, track: int | None, span: float | None, hints: Hints = _NO_HINTS) -> Corrections:
    """For media that was opened with no correction but its track. `span` is the seconds that its name states."""
    rate = None
    if isinstance(media, Video) and media.info.rate_guessed:
        rate = hints.frame_rate or _rate_over(span, media)
    stated = Corrections(track, hints.turn or 0, hints.stretch or 1.0, rate)
    return corrections_from_faces(media, stated) if hints.turn is None and hints.stretch is None else stated


def _rate_over(span: float | None, video: Video) -> float | None:
    rate = round(video.count_frames() / span, 6) if span else 0
    return rate if RATES[0] <= rate <= RATES[1] else None
