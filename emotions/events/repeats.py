"""One event gives one alert, also when its footage is flagged again or lies in two recordings."""

from collections.abc import Sequence

from emotions.events.flags import Flag
from emotions.events.neighbours import overlap

SAME_PLACE = 0.5


def is_same_event(flag: Flag, other: Flag) -> bool:
    # An alert's kind may depend on the settings; a person can have a note of each kind.
    same_sort = flag.is_alert == other.is_alert and (flag.is_alert or flag.kind == other.kind)
    same_time = flag.start <= other.end and other.start <= flag.end
    return same_sort and same_time and overlap(flag.box, other.box) >= SAME_PLACE


def pair_up(flags: Sequence[Flag], earlier: Sequence[Flag]) -> dict[int, int]:
    """For each flag's number, the place of the earlier flag that shows the same event. None is used twice."""
    pairs = []
    waiting, under_way = sorted(range(len(earlier)), key=lambda n: -earlier[n].start), list[int]()
    for flag in sorted(flags, key=lambda flag: flag.start):
        while waiting and earlier[waiting[-1]].start <= flag.end:
            under_way.append(waiting.pop())
        under_way = [n for n in under_way if earlier[n].end >= flag.start]
        pairs += [(_unlikeness(flag, earlier[n]), flag.number, n) for n in under_way if is_same_event(flag, earlier[n])]

    paired: dict[int, int] = {}
    taken = set()
    for _, number, place in sorted(pairs):
        if number not in paired and place not in taken:
            paired[number] = place
            taken.add(place)
    return paired


def without_repeats(flags: Sequence[Flag], own: Sequence[Flag], others: Sequence[Flag]) -> list[Flag]:
    """Recordings may overlap, and an event stays with the one that had it first. All are on one clock."""

    def is_among(flag: Flag, alerts: Sequence[Flag]) -> bool:
        return any(is_same_event(flag, alert) for alert in alerts)

    return [flag for flag in flags if is_among(flag, own) or not is_among(flag, others)]


def _unlikeness(flag: Flag, other: Flag) -> tuple[bool, float, float]:
    return flag.expression != other.expression, abs(flag.start - other.start), -overlap(flag.box, other.box)
