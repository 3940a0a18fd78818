"""One event gives one alert, also when so many frames were dropped in its midst that the engine took it for two."""

import math

from emotions.events.episodes import PAST
from emotions.events.flags import Flag

GAP = 1.0  # seconds without a reading


class Repeats:
    def __init__(self) -> None:
        self._read_at = self._gap_ended_at = -math.inf
        self._latest: list[tuple[Flag, Flag]] = []  # each recent alert, and the flag that now carries it on

    def without(self, raised: list[Flag], now: float) -> list[Flag]:
        """The new flags, less those that only carry on an alert. That alert grows with them."""
        if now - self._read_at > GAP:
            self._gap_ended_at = now
        self._read_at = now
        # After this long, the engine no longer compares a face with how it looked before the alert.
        self._latest = [(alert, repeat) for alert, repeat in self._latest if now - repeat.end <= PAST]
        news = [flag for flag in raised if not (flag.is_alert and self._carries_on(flag))]
        for alert, repeat in self._latest:
            alert.end, alert.open = repeat.end, repeat.open
        return news

    def _carries_on(self, flag: Flag) -> bool:
        for place, (alert, repeat) in enumerate(self._latest):
            same = flag.expression == alert.expression and len({*flag.tracks} & {*alert.tracks, *repeat.tracks}) >= 2
            if same and repeat.end < self._gap_ended_at:
                self._latest[place] = alert, flag
                return True
        self._latest.append((flag, flag))
        return False
