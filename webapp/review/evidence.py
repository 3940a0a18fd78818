"""A flag's evidence in plain words, for the pages and the report."""

from collections import Counter
from collections.abc import Iterable

from emotions.expressions import UNCERTAIN, UNREADABLE, name_of
from webapp.analysis.models import Flag

_LOOKS = {
    "joy": "happy",
    "surprise": "surprised",
    "sadness": "sad",
    "anger": "angry",
    "disgust": "disgusted",
    "fear": "afraid",
    name_of(UNCERTAIN): "hard to read",
    name_of(UNREADABLE): "hard to read",
}


def in_words(flag: Flag) -> str:
    members = flag.evidence["members"]
    alone = len(members) == 1
    faces = "This face" if alone else f"{len(members)} faces near each other"
    before, after = (_looks(member[f"{moment}_expression"] for member in members) for moment in ("before", "after"))
    if flag.kind == "rapid_change":
        return f"This face changed its expression {members[0]['after']:g} times within a few seconds."
    if flag.kind == "inconsistency":
        return "The eyes and the mouth of this face showed different expressions."
    if flag.kind == "high_intensity":
        return f"{faces} clearly looked {after}."
    when = "suddenly" if alone else "at about the same time"
    if before == after:
        return f"{faces} already looked {before}, and then, {when}, much more so."
    return f"{faces} looked {before}, and then, {when}, {after}."


def _looks(expressions: Iterable[str]) -> str:
    """The most frequent first."""
    *others, last = (look for look, _ in Counter(_LOOKS.get(name, name) for name in expressions).most_common())
    return f"{', '.join(others)} or {last}" if others else last
