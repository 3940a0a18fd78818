"""Spells: the stretches in which one face looks negative. Flags on people and on groups are both made of them."""

import math
from dataclasses import dataclass

import numpy as np

from emotions.events.flags import FlagSettings, Member
from emotions.events.trends import Trends
from emotions.expressions import EXPRESSIONS, NEGATIVE, NEGATIVE_CODES

GRACE = 2.05  # seconds for which anything outlasts the last reading that supports it


@dataclass(frozen=True)
class Thresholds:
    """Levels of the negative expressions' share. docs/flags.md says how the defaults were chosen."""

    turned: float  # the rise, against the face's own past, that is a clear turn
    faint: float  # the rise that is enough for one member of a group whose others turned clearly
    strong: float
    lasting: float  # a flag goes on while the share stays above this

    @classmethod
    def of(cls, settings: FlagSettings) -> "Thresholds":
        def level(at_least_sensitive: float, default: float, at_most_sensitive: float) -> float:
            return round(
                float(np.interp(settings.sensitivity, (0, 0.5, 1), (at_least_sensitive, default, at_most_sensitive))), 3
            )

        return cls(
            turned=level(0.9, 0.45, 0.25),
            faint=level(0.6, 0.12, 0.07),
            strong=level(0.995, 0.92, 0.7),
            lasting=level(0.6, 0.3, 0.15),
        )


@dataclass
class Spell:
    track: int
    arrived_so: bool  # it was negative from the first, with no past to compare
    seen_at: float
    box: np.ndarray
    present: np.ndarray
    negative: float = 0.0
    rising: bool = False
    rise: float = 0.0  # the greatest since it turned
    turned_at: float = -math.inf
    turn: Member | None = None
    strong_since: float | None = None

    @property
    def expression(self) -> str:
        return strongest_negative(self.present)

    def update(self, trends: Trends, row: int, thresholds: Thresholds) -> None:
        self.seen_at, self.box, self.present = float(trends.t[row]), trends.box[row], trends.present[row]
        self.negative, gain = float(trends.negative[row]), trends.gain[row]
        if gain >= thresholds.faint:
            # A slow drift must not date a sudden turn that follows it.
            if not self.rising or gain >= self.rise + thresholds.turned:
                self.turned_at, self.rise = self.seen_at, 0
            if gain > self.rise:
                past, self.rise = trends.past[row], float(gain)
                # Measured in the expressions that rose, so that after less before is the gain.
                before = float(np.minimum(past, self.present)[NEGATIVE_CODES].sum())
                before_t = self.turn.before_t if self.turn and self.rising else float(trends.past_t[row])
                self.turn = self.member(before_t, EXPRESSIONS[past.argmax()], before)
        self.rising = gain >= thresholds.faint
        if self.negative < thresholds.strong:
            self.strong_since = None
        elif self.strong_since is None:
            self.strong_since = float(trends.since[row])

    def member(self, before_t: float, before_expression: str, before: float) -> Member:
        return Member(
            self.track,
            before_t,
            before_expression,
            round(before, 3),
            self.seen_at,
            self.expression,
            round(self.negative, 3),
        )

    def strong_for(self) -> float:
        """Seconds, or -1 if it is not strong now."""
        return -1 if self.strong_since is None else self.seen_at - self.strong_since

    def strong_member(self) -> Member:
        return self.member(self.strong_since or 0.0, self.expression, self.negative)


def strongest_negative(probabilities: np.ndarray) -> str:
    return NEGATIVE[probabilities[NEGATIVE_CODES].argmax()]
