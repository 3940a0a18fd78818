"""The words of flags and captions. They say what faces showed, never what people felt or meant."""

from collections import Counter
from collections.abc import Sequence

from emotions.events.flags import Flag
from emotions.media.base import MediaInfo


def people(count: int) -> str:
    return "1 person" if count == 1 else f"{count} people"


def place_of(box: Sequence[float], info: MediaInfo) -> str:
    x, _, width, _ = box
    if width > 0.7 * info.width:
        return "across the frame"
    centre = (x + width / 2) / info.width
    return "on the left" if centre < 0.4 else "on the right" if centre > 0.6 else "in the middle"


def usual_before(flag: Flag) -> str:
    return Counter(member.before_expression for member in flag.evidence.members).most_common(1)[0][0]


def sentence_of(flag: Flag, info: MediaInfo) -> str:
    change = f"{usual_before(flag)} to {flag.expression}"
    if usual_before(flag) == flag.expression:
        change = f"rising {flag.expression}"
    what = {
        "group_shift": change,
        "sudden_shift": change,
        "high_intensity": f"strong {flag.expression}",
        "rapid_change": "expression changes again and again",
        "inconsistency": "upper and lower face disagree",
    }
    return f"{people(len(flag.tracks))} {place_of(flag.box, info)}: {what[flag.kind]}"


def clock_time(seconds: float) -> str:
    """Cut off at the tenth that has begun, as a player's clock is."""
    minutes, tenths = divmod(int(seconds * 10 + 0.01), 600)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{tenths / 10:04.1f}" if hours else f"{minutes}:{tenths / 10:04.1f}"
