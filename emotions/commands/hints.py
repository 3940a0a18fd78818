"""Options for what a recorder's files may leave out: time zone, date order, frame rate, rotation and width."""

import functools
import zoneinfo
from collections.abc import Callable
from typing import Any

import click


def _zone(context: click.Context, option: click.Parameter, name: str | None) -> zoneinfo.ZoneInfo | None:
    try:
        return zoneinfo.ZoneInfo(name) if name else None
    except KeyError, ValueError, OSError:
        raise click.BadParameter(f"{name!r} is not a known time zone. Use a name such as Europe/Kyiv.") from None


_OPTIONS = (
    click.option(
        "--time-zone",
        "zone",
        envvar="MIEN_TIME_ZONE",
        callback=_zone,
        metavar="ZONE",
        help="The cameras' time zone, such as Europe/Kyiv.  [default: MIEN_TIME_ZONE, or this machine's]",
    ),
    click.option("--date-order", type=click.Choice(["dmy", "mdy", "ymd"]), help="How to read dates like 03-04-2026."),
    click.option(
        "--frame-rate", type=click.FloatRange(0.1, 240), help="Frames per second, for raw streams without it."
    ),
    click.option(
        "--turn",
        type=click.Choice([0, 90, 180, 270]),
        help="Rotate the picture clockwise by this many degrees. Turns off automatic correction, so 0 changes nothing.",
    ),
    click.option(
        "--stretch",
        type=click.FloatRange(0.5, 2),
        help="Multiply the picture's width by this. Turns off automatic correction.",
    ),
)


def with_hints(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command `hints`, the fields of `emotions.recordings.Hints`, which is too slow to import for --help."""

    @functools.wraps(command)
    def gathering(**options: Any) -> None:
        hints = {name: options.pop(name) for name in ("zone", "date_order", "frame_rate", "turn", "stretch")}
        command(hints=hints, **options)

    return functools.reduce(lambda decorated, option: option(decorated), reversed(_OPTIONS), gathering)
