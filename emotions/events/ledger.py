"""Keeps the flags of one analysis: numbers them, words them, closes them, and knows which have changed."""

import itertools
from collections.abc import Sequence

import numpy as np

from emotions.events.episodes import GRACE
from emotions.events.flags import Evidence, Flag, Kind
from emotions.events.wording import sentence_of
from emotions.media.base import MediaInfo


class Ledger:
    def __init__(self, info: MediaInfo) -> None:
        self._info = info
        self.flags: list[Flag] = []
        self.open: list[Flag] = []
        self._changed: dict[int, Flag] = {}
        self._numbers = itertools.count(1)

    def raise_flag(
        self, kind: Kind, start: float, now: float, expression: str, box: Sequence[float], evidence: Evidence
    ) -> Flag:
        flag = Flag(next(self._numbers), kind, start, now, now, expression, rounded(box), 0, "", evidence)
        self.flags.append(flag)
        self.open.append(flag)
        self.revise(flag)
        return flag

    def revise(self, flag: Flag) -> None:
        """Bring what follows from a flag's evidence up to date."""
        members = flag.evidence.members
        flag.tracks = sorted(member.track for member in members)
        level = sum(min(member.after, 1) for member in members) / len(members)
        # Those who join are caught early, while still faint, and must not make an alert less serious.
        flag.strength = max(flag.strength, round(level * len(members) / (len(members) + 1), 3))
        flag.sentence = sentence_of(flag, self._info)
        self._changed[flag.number] = flag

    def extend(self, flag: Flag, now: float) -> None:
        flag.end = now
        self._changed[flag.number] = flag

    def close_stale(self, now: float, gaps: Sequence[tuple[float, float]]) -> None:
        """An alert waits through the gaps in which nothing was looked at, so that one event stays one alert."""
        for flag in self.open:
            unseen = sum(end - start for start, end in gaps if flag.is_alert and flag.end <= start and end <= now)
            if now - flag.end - unseen > GRACE:
                flag.open = False
                self._changed[flag.number] = flag
        self.open = [flag for flag in self.open if flag.open]

    def forget_closed(self) -> None:
        self.flags = list(self.open)

    def take_changed(self) -> list[Flag]:
        changed, self._changed = self._changed, {}
        return [changed[number] for number in sorted(changed)]


def rounded(box: Sequence[float] | np.ndarray) -> tuple[float, float, float, float]:
    x, y, width, height = (round(float(side), 1) for side in box)
    return x, y, width, height
