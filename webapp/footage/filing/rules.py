"""What an uploader stated comes first, then what people chose for that camera, then what the file says."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, Self, cast

from django.utils import timezone

from emotions.media.names import Naming, read_name
from emotions.media.stamps import DateOrder
from emotions.recordings import Hints
from webapp.accounts.access import has_every_source
from webapp.footage.filing.models import CameraName
from webapp.footage.recordings.models import PLAUSIBLE_YEARS
from webapp.footage.sources.models import Source
from webapp.footage.sources.naming import as_read


@dataclass(frozen=True)
class Filing:
    """
    How one upload is filed. It is stored as JSON, since a worker files the other recordings in it.

    within: the sources that a camera's name may send it to, or None for all. Empty where a source was stated.
    started_at: ISO 8601, if it was stated.
    """

    within: list[int] | None
    started_at: str | None = None

    @classmethod
    def of(cls, actor: Any, source: Source | None = None, started_at: datetime | None = None) -> Self:
        return cls([] if source else rights_of(actor), started_at.isoformat() if started_at else None)

    def source_of(self, path: str, otherwise: Source) -> Source:
        camera = naming_in(path).camera
        return remembered([camera], self.within).get(key_of(camera), otherwise) if camera else otherwise

    def start_of(self, path: str, source: Source) -> datetime | None:
        if self.started_at:
            return datetime.fromisoformat(self.started_at)
        return corrected(naming_in(path, source.date_order).started_at, source)


def rights_of(actor: Any) -> list[int] | None:
    return None if has_every_source(actor) else sorted(actor.sources.values_list("pk", flat=True))


def naming_in(path: str, order: str | None = None) -> Naming:
    return read_name(path, timezone.get_default_timezone(), cast(DateOrder | None, order))


def telling(*names: str | None) -> str:
    """The first of a file's names that says the most."""
    namings = {name: naming_in(name) for name in names if name}
    return max(namings, key=lambda name: (bool(namings[name].starts), bool(namings[name].camera)))


def hints_of(source: Source) -> Hints:
    order = cast(DateOrder | None, source.date_order)
    return Hints(timezone.get_default_timezone(), order, source.frame_rate, source.turn, source.stretch)


def corrected(clock: datetime | None, source: Source) -> datetime | None:
    """A recorder's time as the true one."""
    if clock is None or clock.year not in PLAUSIBLE_YEARS:
        return None
    return clock.astimezone(UTC) + timedelta(seconds=source.clock_offset)


def key_of(camera: str) -> str:
    return " ".join(as_read(camera.replace("_", " ")))


def remembered(cameras: Iterable[str], within: list[int] | None) -> dict[str, Source]:
    """By key. The latest choice that holds for an uploader with these sources."""
    choices = CameraName.objects.filter(name__in=set(map(key_of, cameras))).select_related("source")
    return {choice.name: choice.source for choice in choices.order_by("pk") if choice.holds_for(within)}


def remember(actor: Any, camera: str, source: Source) -> None:
    within = rights_of(actor)
    for earlier in CameraName.objects.filter(name=key_of(camera)):
        if earlier.within == within:
            earlier.delete()
    CameraName.objects.create(name=key_of(camera), source=source, within=within)
