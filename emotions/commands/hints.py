"""The options that say what a recorder's files do not."""

import functools
import zoneinfo
from collections.abc import Callable
from typing import Any

import click


def _zone(context: click.Context, option: click.Parameter, name: str | None) -> zoneinfo.ZoneInfo | None:
    try:
        return zoneinfo.ZoneInfo(name) if name else None
    except (KeyError, ValueError, OSError):
        raise click.BadParameter(f"Name a zone such as Europe/Kyiv; {name!r} is unknown.") from None


_OPTIONS = (
    click.option("--time-zone", "zone", envvar="MIEN_TIME_ZONE", callback=_zone, help="Of times that name no zone."),
    click.option("--date-order", type=click.Choice(["dmy", "mdy", "ymd"]), help="For names such as 03-04-2026."),
    click.option("--frame-rate", type=click.FloatRange(0.1, 240), help="Of raw streams that state none."),
    click.option("--turn", type=click.Choice([0, 90, 180, 270]), help="Degrees clockwise, whatever the faces say."),
    click.option("--stretch", type=click.FloatRange(0.5, 2), help="Times the width, whatever the faces say."),
)


def with_hints(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command `hints`, the fields of `emotions.recordings.Hints`, which is too slow to import for --help."""

    @functools.wraps(command)
    def gathering(**options: Any) -> None:
        hints = {name: options.pop(name) for name in ("zone", "date_order", "frame_rate", "turn", "stretch")}
        command(hints=hints, **options)

    return functools.reduce(lambda decorated, option: option(decorated), reversed(_OPTIONS), gathering)
