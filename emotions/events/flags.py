"""What a flag is, and the settings that decide when one is raised."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

Kind = Literal["group_shift", "high_intensity", "sudden_shift", "rapid_change", "inconsistency"]
Polygon = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class FlagSettings:
    """When a flag is raised.

    sensitivity: 0 to 1. Raising it flags fainter expressions, and more calm people by mistake.
    group_size: the fewest neighbours that count as a group, 2 or more. Raising it gives fewer alerts.
    reach: how far, in face widths, a neighbour may stand from another member. Raising it merges groups.
    ignored_zones: polygons, in fractions of the frame's width and height, in which faces raise no flag.

    >>> [flag.expression for flag in analyse("gate.mp4", settings=FlagSettings(group_size=4)).flags if flag.alert]
    ['fear']
    """

    sensitivity: float = 0.5
    group_size: int = 3
    reach: float = 5.0
    ignored_zones: tuple[Polygon, ...] = ()


@dataclass(frozen=True)
class Member:
    """One face's part in a flag. `before` and `after` are the measure that the flag's threshold applies to."""

    track: int
    before_t: float  # the time of a reading of this track
    before_expression: str
    before: float
    after_t: float  # likewise
    after_expression: str
    after: float


@dataclass(frozen=True)
class Evidence:
    measure: str  # in words, such as "share of negative expression"
    threshold: float
    members: tuple[Member, ...]


@dataclass
class Flag:
    """A span of time that a person should look at. It grows while it is `open`, and keeps its number.

    >>> first = next(flag for flag in result.flags if flag.alert)
    >>> round(first.start), first.expression, len(first.tracks)
    (9, 'fear', 4)
    """

    number: int
    kind: Kind
    start: float
    end: float
    raised_at: float
    expression: str
    box: tuple[float, float, float, float]
    strength: float  # 0..1, for putting the most serious first
    sentence: str
    evidence: Evidence
    open: bool = True
    tracks: list[int] = field(default_factory=list)

    @property
    def is_alert(self) -> bool:
        """Flags on groups are alerts; flags on one person are notes on that person's track."""
        return len(self.tracks) > 1

    alert = is_alert  # its name in the result document

    def as_dict(self) -> dict[str, Any]:
        return {**asdict(self), "alert": self.is_alert}
