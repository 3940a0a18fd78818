"""One row for each track: when it was seen, and what it showed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from emotions.events.flags import Flag
from emotions.readings import Readings


def columns(labels: Sequence[str]) -> list[str]:
    facts = ["track", "start", "end", "readings", "expression", "valence", "arousal", "alerts", "notes"]
    return [*facts, *(f"{name} share" for name in (*labels, "uncertain", "unreadable"))]


@dataclass
class _Track:
    start: float
    end: float = 0.0
    shown: Counter[str] = field(default_factory=Counter)
    valence: float = 0.0  # sums over the readable readings
    arousal: float = 0.0


class TrackSummaries:
    """It takes readings as they come, and keeps only sums."""

    def __init__(self, labels: Sequence[str]) -> None:
        self._labels = labels
        self._tracks: dict[int, _Track] = {}

    def add(self, readings: Readings) -> None:
        rows = zip(
            readings.track.tolist(), readings.t.tolist(), readings.names(), readings.affect.tolist(), strict=True
        )
        for number, t, name, (valence, arousal) in rows:
            track = self._tracks.get(number) or self._tracks.setdefault(number, _Track(t))
            track.end = t
            track.shown[name] += 1
            if name != "unreadable":
                track.valence, track.arousal = track.valence + valence, track.arousal + arousal

    def rows(self, flags: Sequence[Flag]) -> list[dict[str, Any]]:
        flagged = Counter((number, flag.alert) for flag in flags for number in flag.tracks)
        return [
            self._row(number, track, flagged[number, True], flagged[number, False])
            for number, track in sorted(self._tracks.items())
        ]

    def _row(self, number: int, track: _Track, alerts: int, notes: int) -> dict[str, Any]:
        count = track.shown.total()
        readable = count - track.shown["unreadable"]
        answers = (name for name, _ in track.shown.most_common() if name in self._labels)
        expression = next(answers, "uncertain" if readable else "unreadable")
        affect = [round(total / readable, 2) if readable else None for total in (track.valence, track.arousal)]
        shares = [round(track.shown[name] / count, 4) for name in (*self._labels, "uncertain", "unreadable")]
        values = [number, track.start, track.end, count, expression, *affect, alerts, notes, *shares]
        return dict(zip(columns(self._labels), values, strict=True))
