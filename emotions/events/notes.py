"""Flags on one person: `sudden_shift`, `high_intensity`, `rapid_change` and `inconsistency`."""

import numpy as np

from emotions.events.episodes import RISE, SHARE, Episode, Thresholds
from emotions.events.flags import Evidence, Flag, Kind, Member
from emotions.events.history import History
from emotions.events.ledger import Ledger
from emotions.expressions import NEGATIVE_CODES, NEUTRAL

DISAGREEMENT = 0.5
_DISAGREEING = 2.0  # seconds
_HELD = 1.1  # seconds
_IN_COMPANY = 2.5  # times as long while others have turned too, so that a group can claim the person first
_SWINGS, _SWING_SECONDS = 3, 5.0
_CLEAR = 0.9  # the probability at which an expression counts as one end of a swing


def is_clear(rows: np.ndarray) -> np.ndarray:
    return (rows["probabilities"].max(axis=1) >= _CLEAR) & (rows["expression"] >= 0)


class Notes:
    def __init__(self, ledger: Ledger, history: History, thresholds: Thresholds) -> None:
        self._ledger, self._history, self._thresholds = ledger, history, thresholds
        self._held = _HELD * thresholds.patience
        self._latest: dict[tuple[Kind, int], Flag] = {}

    def on_episode(self, episode: Episode, in_company: bool) -> None:
        """One episode gives one note at most."""
        track, now, box = episode.track, episode.seen_at, episode.box.tolist()
        if self._extend("sudden_shift", track, now) or self._extend("high_intensity", track, now):
            return
        if episode.may_be_surprise:  # one face has no neighbours to settle that doubt
            return
        due = self._held * (_IN_COMPANY if in_company else 1)
        if episode.has_turned and episode.held >= due:
            evidence = Evidence(RISE, self._thresholds.turned, (episode.turn(),))
            self._raise("sudden_shift", episode.onset, now, box, evidence)
        elif episode.is_strong and episode.strong_held >= due:
            evidence = Evidence(SHARE, self._thresholds.strong, (episode.strength(),))
            self._raise("high_intensity", episode.onset, now, box, evidence)

    def on_clear_label(self, row: np.void) -> None:
        """Of a face that has just looked negative. Talk takes any face to neutral and back, so those count for less."""
        track, now = int(row["track"]), float(row["t"])
        rows = self._history.of(track, now - _SWING_SECONDS, now)
        clear = rows[is_clear(rows)]
        changes = np.flatnonzero(np.diff(clear["expression"]))
        ends = clear["expression"][np.stack([changes, changes + 1])]
        direct = (ends != NEUTRAL).all(axis=0) & np.isin(ends, NEGATIVE_CODES).any(axis=0)
        swings = clear[changes + 1]
        is_rapid = len(swings) >= _SWINGS and direct.sum() >= _SWINGS - 1 and swings[-1]["t"] == now
        if is_rapid and not self._extend("rapid_change", track, now):
            first, label = swings[0], self._history.label_of
            member = Member(track, float(first["t"]), label(first), 0, now, label(row), len(swings))
            evidence = Evidence(f"changes of expression in {_SWING_SECONDS:g} seconds", _SWINGS, (member,))
            self._raise("rapid_change", member.before_t, now, row["box"].tolist(), evidence)

    def on_disagreement(self, row: np.void) -> None:
        track, now = int(row["track"]), float(row["t"])
        rows = self._history.of(track, now - _DISAGREEING, now)
        level, first, label = round(float(rows["disagreement"].mean()), 3), rows[0], self._history.label_of
        lasted = now - first["t"] >= 0.7 * _DISAGREEING
        if lasted and level >= DISAGREEMENT and not self._extend("inconsistency", track, now):
            member = Member(track, float(first["t"]), label(first), level, now, label(row), level)
            evidence = Evidence("disagreement between upper and lower face", DISAGREEMENT, (member,))
            self._raise("inconsistency", member.before_t, now, row["box"].tolist(), evidence)

    def forget_closed(self) -> None:
        self._latest = {key: flag for key, flag in self._latest.items() if flag.open}

    def _extend(self, kind: Kind, track: int, now: float) -> bool:
        flag = self._latest.get((kind, track))
        if flag and flag.open:
            self._ledger.extend(flag, now)
        return bool(flag and flag.open)

    def _raise(self, kind: Kind, start: float, now: float, box: list[float], evidence: Evidence) -> None:
        member = evidence.members[0]
        self._latest[kind, member.track] = self._ledger.raise_flag(
            kind, start, now, member.after_expression, box, evidence
        )
