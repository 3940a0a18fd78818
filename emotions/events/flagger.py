"""Readings to flags. It looks only backwards, so a file and a live camera run the same code."""

import math

import numpy as np

from emotions.events.alerts import Alerts
from emotions.events.flags import Flag, FlagSettings
from emotions.events.ledger import Ledger
from emotions.events.notes import DISAGREEMENT, Notes
from emotions.events.spells import GRACE, Spell, Thresholds
from emotions.events.trends import PAST, Trends, TrendWatcher
from emotions.events.zones import outside_zones
from emotions.expressions import EXPRESSIONS
from emotions.media.base import MediaInfo
from emotions.readings import Readings, runs_of


class Flagger:
    def __init__(self, info: MediaInfo, settings: FlagSettings = FlagSettings()) -> None:
        stills = info.kind != "video"
        self._info, self._settings, self._thresholds = info, settings, Thresholds.of(settings)
        self._watcher, self._ledger = TrendWatcher(stills), Ledger(info)
        self._alerts = Alerts(self._ledger, settings, stills)
        self._notes = Notes(self._ledger, self._thresholds, stills)
        self._spells: dict[int, Spell] = {}
        self._shown: dict[int, tuple[int, float]] = {}  # each track's last clear expression, and when

    @property
    def flags(self) -> list[Flag]:
        return self._ledger.flags

    def update(self, readings: Readings, until: float | None = None) -> list[Flag]:
        """Take the next readings, which reach up to `until`, and return the flags that are new or changed."""
        if len(readings):
            self._look_at(self._watcher.update(outside_zones(readings, self._info, self._settings.ignored_zones)))
        self._pass_time(readings.t.max(initial=-math.inf) if until is None else until)
        return self._ledger.take_changed()

    def finish(self) -> list[Flag]:
        self._pass_time(math.inf)
        return self._ledger.take_changed()

    def _look_at(self, trends: Trends) -> None:
        changed_from = self._changes(trends)
        negative, disagrees = trends.negative >= self._thresholds.faint, trends.disagreement >= DISAGREEMENT

        # Most faces are calm most of the time, and only the other rows need to be looked at one by one.
        rows = np.flatnonzero(negative | disagrees | (changed_from >= 0))
        for moment in runs_of(trends.t[rows]):
            now, spells = float(trends.t[rows[moment.start]]), {}
            self._ledger.close_stale(now)
            for row in rows[moment].tolist():
                if negative[row]:
                    spell = self._spell_at(trends, row)
                    spells[spell.track] = spell
                if changed_from[row] >= 0:
                    self._notes.on_change(trends, row, EXPRESSIONS[changed_from[row]])
                if disagrees[row]:
                    self._notes.on_disagreement(trends, row)
            self._alerts.update(now, spells)
            in_alerts = self._alerts.members()
            for track, spell in spells.items():
                self._notes.on_spell(spell, track in in_alerts)

    def forget_closed(self) -> None:
        """Keep only the open ones in `flags`, for a camera that runs for months."""
        self._ledger.forget_closed()

    def _spell_at(self, trends: Trends, row: int) -> Spell:
        track, now = int(trends.track[row]), float(trends.t[row])
        spell = self._spells.get(track)
        if spell is None or now - spell.seen_at > GRACE:
            spell = Spell(track, not trends.has_past[row], now, trends.box[row], trends.present[row])
            self._spells[track] = spell
        spell.update(trends, row, self._thresholds)
        return spell

    def _changes(self, trends: Trends) -> np.ndarray:
        """For each row at which a face clearly shows a new expression, the one before; elsewhere -1."""
        changed_from = np.full(len(trends.t), -1)
        clear = np.flatnonzero(trends.shown >= 0)
        clear = clear[np.argsort(trends.track[clear], kind="stable")]
        for run in runs_of(trends.track[clear]):
            rows, track = clear[run], int(trends.track[clear[run.start]])
            last, last_t = self._shown.get(track, (-1, -math.inf))
            shown, t = np.concatenate([[last], trends.shown[rows]]), np.concatenate([[last_t], trends.t[rows]])
            changed_from[rows] = np.where((shown[1:] != shown[:-1]) & (t[1:] - t[:-1] <= PAST[0]), shown[:-1], -1)
            self._shown[track] = shown[-1], t[-1]
        return changed_from

    def _pass_time(self, now: float) -> None:
        """Close what is over, and forget what can no longer matter, so that memory stays flat."""
        self._ledger.close_stale(now)
        self._notes.forget_before(now)
        self._spells = {track: spell for track, spell in self._spells.items() if now - spell.seen_at <= GRACE}
        self._shown = {track: last for track, last in self._shown.items() if now - last[1] <= PAST[0]}
