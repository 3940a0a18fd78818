"""Readings to flags. It looks only backwards, so a file and a live camera run the same code."""

import math
from collections.abc import Sequence

import numpy as np

from emotions.events.alerts import Alerts
from emotions.events.episodes import GRACE, PAST, Episode, Thresholds
from emotions.events.flags import Flag, FlagSettings
from emotions.events.groups import LOOSELY_TOGETHER
from emotions.events.history import History
from emotions.events.ledger import Ledger
from emotions.events.notes import DISAGREEMENT, Notes, is_clear
from emotions.events.zones import outside_zones
from emotions.expressions import NEGATIVE_CODES
from emotions.media.base import MediaInfo
from emotions.readings import Readings, runs_of

SAMPLE_STANDS = 1.0  # seconds; what passes beyond them until the next sample, if under PAST in all, is a gap


class Flagger:
    def __init__(self, info: MediaInfo, settings: FlagSettings = FlagSettings()) -> None:
        self._stills = info.kind != "video"
        self._info, self._settings, self._thresholds = info, settings, Thresholds.of(settings, self._stills)
        self._history, self._ledger = History(), Ledger(info)
        self._alerts = Alerts(self._ledger, self._history, settings, self._thresholds)
        self._notes = Notes(self._ledger, self._history, self._thresholds)
        self._episodes: dict[int, Episode] = {}
        self._sampled_at, self._gaps = -math.inf, list[tuple[float, float]]()

    @property
    def flags(self) -> list[Flag]:
        return self._ledger.flags

    def update(self, readings: Readings, sampled: Sequence[float] = ()) -> list[Flag]:
        """Take the next readings and the times of all their samples, and return the flags that are new or changed."""
        self._note_gaps(sorted({*sampled, *np.unique(readings.t).tolist()}))
        if len(readings):
            self._look_at(self._history.extend(outside_zones(readings, self._info, self._settings.ignored_zones)))
        self._pass_time(self._sampled_at)
        return self._ledger.take_changed()

    def finish(self) -> list[Flag]:
        self._pass_time(math.inf)
        return self._ledger.take_changed()

    def forget_closed(self) -> None:
        """Keep only the open ones in `flags`, for a camera that runs for months."""
        self._ledger.forget_closed()

    def _note_gaps(self, times: list[float]) -> None:
        earliest = min((flag.end for flag in self._ledger.open), default=self._sampled_at)
        self._gaps = [gap for gap in self._gaps if gap[0] >= earliest]
        for t in times:
            if SAMPLE_STANDS < t - self._sampled_at <= PAST and not self._stills:
                self._gaps.append((self._sampled_at + SAMPLE_STANDS, t))
            self._sampled_at = t

    def _look_at(self, rows: np.ndarray) -> None:
        negative, disagrees = np.isin(rows["expression"], NEGATIVE_CODES), rows["disagreement"] >= DISAGREEMENT
        may_swing = is_clear(rows) & np.isin(rows["track"], [*self._episodes, *rows["track"][negative]])
        # Most faces are calm most of the time, and only the other rows need to be looked at one by one.
        wanted = np.flatnonzero(negative | disagrees | may_swing)
        for moment in runs_of(rows["t"][wanted]):
            present = wanted[moment]
            now = float(rows["t"][present[0]])
            self._pass_time(now)
            if going_on := [self._episode_with(row) for row in rows[present[negative[present]]]]:
                self._alerts.update(now, self._episodes)
            in_alerts = self._alerts.members()
            for episode in going_on:
                if not episode.in_alert and episode.track not in in_alerts:
                    self._notes.on_episode(episode, self._has_company(episode))
            swinging = present[may_swing[present]]
            for row in rows[swinging]:
                if row["track"] in self._episodes and row["track"] not in in_alerts:
                    self._notes.on_clear_label(row)
            for row in rows[present[disagrees[present]]]:
                self._notes.on_disagreement(row)

    def _episode_with(self, row: np.void) -> Episode:
        episode = self._episodes.get(int(row["track"]))
        if episode and episode.goes_on_with(row):
            episode.update(row)
        else:
            episode = Episode(row, self._history, self._thresholds, self._stills)
            self._episodes[episode.track] = episode
        return episode

    def _has_company(self, episode: Episode) -> bool:
        together = sum(abs(other.onset - episode.onset) <= LOOSELY_TOGETHER for other in self._episodes.values())
        return together >= self._settings.group_size

    def _pass_time(self, now: float) -> None:
        """Close what is over, and forget what can no longer matter, so that memory stays flat."""
        self._ledger.close_stale(now, self._gaps)
        self._notes.forget_closed()
        self._episodes = {track: e for track, e in self._episodes.items() if now - e.seen_at <= GRACE}
