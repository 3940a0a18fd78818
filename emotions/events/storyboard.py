"""The few frames that tell a recording's story, each with a caption."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from emotions.events.flags import Flag
from emotions.events.shots import Shot
from emotions.events.wording import people, place_of
from emotions.expressions import UNREADABLE, name_of
from emotions.media.base import MediaInfo

FEWEST, MOST = 3, 24
_OVERVIEW = 8  # frames that a calm recording gets, if as much happens in it
_SETTLED = 2  # seconds on each side of a change that are compared


@dataclass(frozen=True)
class Scene:
    t: float
    caption: str
    flag: int | None = None
    box: tuple[float, float, float, float] | None = None


def make_storyboard(
    info: MediaInfo,
    labels: tuple[str, ...],
    seconds: np.ndarray,
    flags: Sequence[Flag],
    shot_near: Callable[[float], Shot],
) -> list[Scene]:
    """`seconds` are the recording's TRACK_SECOND rows."""
    # People by second and by expression. The negative codes of the two states index the last columns.
    crowd = np.zeros((max(math.ceil(info.duration), seconds["second"].max(initial=0) + 1), len(labels) + 2), np.int16)
    np.add.at(crowd, (seconds["second"], seconds["expression"]), 1)
    alerts = sorted((flag for flag in flags if flag.is_alert), key=lambda flag: -flag.strength)

    def overview(t: float) -> Scene:
        shot = shot_near(t)
        return Scene(shot.t, _describe(shot, labels, "frame" if len(seconds) else _NOUNS[info.kind]))

    if info.kind == "photo":
        return [Scene(0, alerts[0].sentence, alerts[0].number, alerts[0].box) if alerts else overview(0)]

    last = max(math.ceil(info.duration * 5 - 1.5) / 5, 0)  # the time of the last sample
    scenes = [
        Scene(_within(_clearest_time(flag), info, last), flag.sentence, flag.number, flag.box) for flag in alerts[:MOST]
    ]
    for flag in alerts:
        scenes += islice(_around(flag, info, labels, last, shot_near), MOST - len(scenes))

    spacing = min(max(info.duration / 40, 2), info.duration / 4)
    wanted = min(max(_OVERVIEW, len(scenes) + 4), MOST)

    def is_apart(t: float, by: float) -> bool:
        return all(abs(t - scene.t) >= by for scene in scenes)

    for t in _main_moments(crowd, seconds):
        if (
            len(scenes) < wanted
            and t <= last
            and is_apart(t, spacing)
            and is_apart((new := overview(t)).t, spacing / 2)
        ):
            scenes.append(new)
    if len(scenes) < FEWEST:
        # Footage of very few frames has to show one twice.
        fillers = [overview(t) for t in (0.0, last, round(last * 2.5) / 5)]
        while len(scenes) < FEWEST:
            scenes.append(next((new for new in fillers if is_apart(new.t, 1e-3)), fillers[-1]))
    return sorted(scenes, key=lambda scene: scene.t)


_NOUNS = {"video": "clip", "photo": "photo", "sequence": "sequence"}


def _clearest_time(flag: Flag) -> float:
    return max(flag.raised_at, *(member.after_t for member in flag.evidence.members[:3]))


def _within(t: float, info: MediaInfo, last: float) -> float:
    """Evidence may lie in the file before or after."""
    return last if info.kind == "video" and t >= info.duration else max(t, 0)


def _around(
    flag: Flag, info: MediaInfo, labels: tuple[str, ...], last: float, shot_near: Callable[[float], Shot]
) -> Iterator[Scene]:
    place = place_of(flag.box, info)

    def members_at(t: float, when: str, without_them: str) -> Scene:
        shot = shot_near(t)
        shown = shot.expressions[np.isin(shot.tracks, flag.tracks)]
        caption = f"{people(len(shown))} {place}: {_mix(shown, labels)}" if len(shown) else without_them
        return Scene(shot.t, f"{when}: {caption}", flag.number, flag.box)

    not_yet = f"where {people(len(flag.tracks))} {place} will be"
    gone = f"the faces {place} are no longer seen"
    calm = min(member.before_t for member in flag.evidence.members)
    if (before := calm if flag.kind == "group_shift" else math.floor(flag.start - 1)) >= 0:
        yield members_at(before, "Before", not_yet)
    after = math.ceil(flag.end + 0.5)
    if not flag.open and after <= last:
        yield members_at(after, "After", gone)
    elif _clearest_time(flag) < flag.end <= info.duration:
        yield members_at(flag.end, "After", gone)


def _main_moments(crowd: np.ndarray, seconds: np.ndarray) -> Iterator[float]:
    """When faces are first seen, then the lasting changes in the crowd, the largest first."""
    if not len(seconds):
        return
    yield float(seconds["second"].min())
    sums = np.concatenate([np.zeros((1, crowd.shape[1])), crowd.cumsum(axis=0)])
    means = (sums[_SETTLED:] - sums[:-_SETTLED]) / _SETTLED
    change = np.abs(means[_SETTLED:] - means[:-_SETTLED])
    size = change[:, :UNREADABLE].sum(axis=1) + 0.25 * change[:, UNREADABLE:].sum(axis=1)
    for index in np.argsort(-size, kind="stable")[: min((size >= 0.75).sum(), 2000)].tolist():
        yield float(index + _SETTLED + 1)


def _describe(shot: Shot, labels: tuple[str, ...], searched: str) -> str:
    parts = [f"{people(len(shot.tracks))}: {_mix(shot.expressions, labels)}"] if len(shot.tracks) else []
    parts += [f"{people(shot.ignored)} in ignored zones"] if shot.ignored else []
    return "; ".join(parts) or f"No faces were found in this {searched}"


def _mix(expressions: np.ndarray, labels: tuple[str, ...]) -> str:
    """The most frequent first, and the two states last."""
    counts = Counter(expressions.tolist())
    codes = sorted(counts, key=lambda code: (-min(code, 0), -counts[code], code))
    return ", ".join(f"{counts[code]} " * (len(codes) > 1) + name_of(code, labels) for code in codes)
