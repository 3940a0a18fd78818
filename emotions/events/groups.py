"""Which neighbours' episodes are one event, and not chance or a misread cheer."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from emotions.events.episodes import Episode
from emotions.events.flags import FlagSettings
from emotions.events.history import History
from emotions.events.neighbours import are_near, clusters_of
from emotions.expressions import JOY, NEGATIVE, NEGATIVE_CODES, SURPRISE


class _Timing(NamedTuple):
    spread: float  # seconds between the first turn and the last
    hold: float  # seconds for which each must then hold its expression
    alike: tuple[str, ...]  # the expressions that may make such a group on their own
    mixed: bool  # whether different ones may, if they are held longer and none may be surprise
    extra: int = 0  # members beyond the group size


# In a crowd a few people often turn at about the same time by chance, so the further apart their turns are, the more
# is asked of them. Calm talk hardly ever looks like fear, which is therefore given the most time to spread.
LOOSELY_TOGETHER = 2.5
_TIMINGS = (
    _Timing(0.75, 0.5, NEGATIVE, mixed=True),
    _Timing(1.45, 1.0, NEGATIVE, mixed=True),
    _Timing(LOOSELY_TOGETHER, 1.7, NEGATIVE, mixed=False),
    _Timing(4.5, 1.5, ("fear",), mixed=False),
    _Timing(5.5, 1.3, NEGATIVE, mixed=False, extra=1),
)
_MIXED = 1.5  # times as long
_USUAL_CROWD = 12  # faces; eight times as many must hold it twice as long, since chance has more to choose from
_MOST_FROM_ONE = 1.45  # times its due, so that clear faces can make up for one faint one, but not for two
FRESH = 7.0  # seconds for which a turn can start a group
_STRONG_ON_ARRIVAL, _STRONG_LATER = 1.5, 6.0  # seconds that a group must be strong, if it did not turn together

# A few of many surprised or cheering faces always read as afraid or angry, so all who changed are taken together.
_CHANGED = 0.25  # the rise in surprise, or in negative expressions, at which a face is one of them
_LEAD = (1.8, 2.6)  # the mean lead of negative expressions over surprise, in log odds, that is asked
_SURPRISED = (1, 6)  # when so many of the others look surprised
_MOST_LEAD = 5.0  # from one face
_BEFORE = (6.0, 1.0)  # from and to, in seconds before the first turn
_TINY = 1e-9


class GroupFinder:
    def __init__(self, history: History, settings: FlagSettings, patience: float) -> None:
        self._history, self._settings, self._patience = history, settings, patience

    def turning_together(self, episodes: Sequence[Episode], now: float) -> Iterator[list[Episode]]:
        turned = [episode for episode in episodes if now - episode.onset <= FRESH and episode.has_turned]
        patience = self._patience * max(len(self._history.between(now, now)) / _USUAL_CROWD, 1) ** (1 / 3)
        for timing in _TIMINGS:
            for first in sorted({episode.onset for episode in turned}):
                together = [episode for episode in turned if 0 <= episode.onset - first <= timing.spread]
                alike = [(some, timing.hold) for some in _by_expression(together) if some[0].expression in timing.alike]
                plain = [episode for episode in together if not episode.may_be_surprise]
                for some, due in [(plain, timing.hold * _MIXED)] * timing.mixed + alike:
                    for cluster in self._clusters(some, timing.extra):
                        has_held = self._has_held(cluster, due * patience, timing.extra)
                        if has_held and not self._is_outshown(cluster, now):
                            yield cluster

    def staying_strong(self, episodes: Sequence[Episode], now: float) -> Iterator[list[Episode]]:
        strong = [episode for episode in episodes if episode.is_strong and episode.seen_at == now]
        arrived = [e for e in strong if e.arrived_so and e.strong_held >= _STRONG_ON_ARRIVAL * self._patience]
        lasting = [e for e in strong if e.has_turned and e.strong_held >= _STRONG_LATER * self._patience]
        for some in (arrived if self._patience else strong, *_by_expression(lasting)):
            yield from (cluster for cluster in self._clusters(some) if not self._is_outshown(cluster, now))

    def _clusters(self, episodes: Sequence[Episode], extra: int = 0) -> list[list[Episode]]:
        size = self._settings.group_size + extra
        if len(episodes) < size:
            return []
        clusters = clusters_of(boxes_of(episodes), self._settings.reach)
        return [[episodes[index] for index in cluster] for cluster in clusters if len(cluster) >= size]

    def _has_held(self, cluster: Sequence[Episode], due: float, extra: int) -> bool:
        held = sum(min(episode.held, _MOST_FROM_ONE * due) for episode in cluster)
        return held >= due * (self._settings.group_size + extra)

    def _is_outshown(self, cluster: Sequence[Episode], now: float) -> bool:
        """Whether what happened is better told as surprise, or as the neighbours' joy."""
        start = max(min(episode.onset for episode in cluster), now - FRESH)
        since, before = self._history.between(start, now), self._history.between(*(start - ago for ago in _BEFORE))
        tracks = np.unique(since["track"])
        shown = _means(since, tracks, since["probabilities"])
        rise = shown - _means(before, tracks, before["probabilities"])
        members = np.isin(tracks, [episode.track for episode in cluster])

        near = are_near(since["box"], boxes_of(cluster), self._settings.reach).any(axis=1)
        if rise[np.isin(tracks, since["track"][near]), JOY].sum() > shown[members][:, NEGATIVE_CODES].sum():
            return True
        odds = (since["negative"] + _TINY) / (since["probabilities"][:, SURPRISE] + _TINY)
        lead = _means(since, tracks, np.log(odds).clip(-_MOST_LEAD, _MOST_LEAD))
        surprised = ~members & (rise[:, SURPRISE] >= _CHANGED)
        changed = members | surprised | (rise[:, NEGATIVE_CODES].sum(axis=1) >= _CHANGED)
        return bool(lead[changed].mean() < np.interp(surprised.sum(), _SURPRISED, _LEAD))


def boxes_of(episodes: Sequence[Episode]) -> np.ndarray:
    return np.array([episode.box for episode in episodes])


def _means(rows: np.ndarray, tracks: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each track, or 0 if it has no row."""
    own = rows["track"] == tracks[:, None]
    return own / np.maximum(own.sum(axis=1, keepdims=True), 1) @ values


def _by_expression(episodes: Sequence[Episode]) -> list[list[Episode]]:
    alike = defaultdict(list)
    for episode in episodes:
        alike[episode.expression].append(episode)
    return list(alike.values())
