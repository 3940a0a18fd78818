"""Flags on groups: `group_shift` and `high_intensity`. One event gives one alert."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from emotions.events.episodes import RISE, SHARE, Episode, Thresholds
from emotions.events.flags import Evidence, Flag, FlagSettings, Kind, Member
from emotions.events.groups import GroupFinder, boxes_of
from emotions.events.history import History
from emotions.events.ledger import Ledger, rounded
from emotions.events.neighbours import are_near, box_around, clusters_of
from emotions.expressions import EXPRESSIONS

_JOINING = 4.0  # seconds after the last member, in which a neighbour can still join
_SPREADING = 10.0  # and in which a whole group can; after that it has an alert of its own
_JOINS_FROM = 0.75  # seconds before an alert's start
_JOINER_HOLDS, _UNLIKE_HOLDS = 0.7, 1.8  # seconds, with the alert's expression or another; talk flickers for less
_SETTLING = 2.0  # seconds after raising in which an alert's expression and evidence may still change

Find = Callable[[Sequence[Episode], float], Iterator[list[Episode]]]


@dataclass
class _Group:
    flag: Flag
    episodes: list[Episode]  # those that made its members join
    grown_at: float


class Alerts:
    def __init__(self, ledger: Ledger, history: History, settings: FlagSettings, thresholds: Thresholds) -> None:
        self._ledger, self._settings, self._thresholds = ledger, settings, thresholds
        self._finder = GroupFinder(history, settings, thresholds.patience)
        self._groups: list[_Group] = []

    def members(self) -> set[int]:
        return {track for group in self._groups if group.flag.open for track in group.flag.tracks}

    def update(self, now: float, episodes: Mapping[int, Episode]) -> None:
        """`episodes` are those that are under way, by track."""
        self._groups = [group for group in self._groups if group.flag.open]
        for group in self._groups:
            self._continue(group, now, episodes)
        finders: dict[Kind, Find] = {
            "group_shift": self._finder.turning_together,
            "high_intensity": self._finder.staying_strong,
        }
        for kind, find in finders.items():
            while len(free := self._free(episodes)) >= self._settings.group_size:
                if not (cluster := next(find(free, now), None)):
                    break
                self._raise(kind, cluster, now, list(episodes.values()))

    def _free(self, episodes: Mapping[int, Episode]) -> list[Episode]:
        taken = self.members()
        return [episode for track, episode in episodes.items() if track not in taken and not episode.in_alert]

    def _raise(self, kind: Kind, cluster: list[Episode], now: float, others: list[Episode]) -> None:
        members = tuple(_member_of(episode, kind) for episode in cluster)
        expression = _commonest(cluster, members)
        # In a large crowd, two corners may be sure before those between them are.
        linked = next(
            some for some in clusters_of(boxes_of(others), self._settings.reach) if others.index(cluster[0]) in some
        )
        for group in self._groups:
            is_recent = max(episode.onset for episode in cluster) - group.grown_at <= _SPREADING
            if is_recent and group.flag.expression == expression and self._beside(group, [others[n] for n in linked]):
                # The same event has spread. Those whom its evidence cannot describe are covered, but not named.
                self._add(group, cluster, now)
                return
        measure = (RISE, self._thresholds.turned) if kind == "group_shift" else (SHARE, self._thresholds.strong)
        evidence = Evidence(*measure, members)
        start = (min if kind == "group_shift" else max)(episode.onset for episode in cluster)
        start = min(start, *(episode.seen_at for episode in cluster))
        flag = self._ledger.raise_flag(kind, start, now, expression, box_around(boxes_of(cluster)), evidence)
        self._groups.append(_Group(flag, cluster, now))
        for episode in cluster:
            episode.in_alert = True

    def _continue(self, group: _Group, now: float, episodes: Mapping[int, Episode]) -> None:
        flag = group.flag
        seen = sorted((episodes[track].seen_at for track in flag.tracks if track in episodes), reverse=True)
        fewest = max(self._settings.group_size - 1, 2)
        if len(seen) >= fewest and seen[fewest - 1] > flag.end:
            self._ledger.extend(flag, seen[fewest - 1])
        if now - flag.raised_at <= _SETTLING:
            self._revise(group)
        if now - group.grown_at <= _JOINING:
            others = [episode for episode in self._free(episodes) if self._may_join(flag, episode)]
            if joining := self._beside(group, others):
                self._add(group, joining, now)

    def _may_join(self, flag: Flag, episode: Episode) -> bool:
        in_time = flag.kind == "high_intensity" or episode.onset >= flag.start - _JOINS_FROM
        due = _JOINER_HOLDS if episode.expression == flag.expression else _UNLIKE_HOLDS
        return in_time and _fits(episode, flag.kind) and episode.held >= due * self._thresholds.patience

    def _beside(self, group: _Group, others: list[Episode]) -> list[Episode]:
        if not others:
            return []
        near = are_near(boxes_of(others), boxes_of(group.episodes), self._settings.reach).any(axis=1)
        return [others[index] for index in np.flatnonzero(near)]

    def _add(self, group: _Group, joining: list[Episode], now: float) -> None:
        flag, group.grown_at = group.flag, now
        named = [episode for episode in joining if _fits(episode, flag.kind)]
        group.episodes += named
        for episode in joining:
            episode.in_alert = True
        members = (*flag.evidence.members, *(_member_of(episode, flag.kind) for episode in named))
        flag.evidence = replace(flag.evidence, members=members)
        flag.box = rounded(box_around(np.vstack([flag.box, boxes_of(joining)])))
        self._ledger.revise(flag)
        self._ledger.extend(flag, now)

    def _revise(self, group: _Group) -> None:
        """An alert is raised while faces are still changing, so its evidence takes each at its clearest."""
        flag, members = group.flag, tuple(_member_of(episode, group.flag.kind) for episode in group.episodes)
        if (members, expression := _commonest(group.episodes, members)) != (flag.evidence.members, flag.expression):
            flag.evidence, flag.expression = replace(flag.evidence, members=members), expression
            self._ledger.revise(flag)


def _fits(episode: Episode, kind: Kind) -> bool:
    return episode.has_turned if kind == "group_shift" else episode.is_strong


def _member_of(episode: Episode, kind: Kind) -> Member:
    return episode.turn() if kind == "group_shift" else episode.strength()


def _commonest(episodes: Sequence[Episode], members: Sequence[Member]) -> str:
    """Of the expressions in the evidence, the one that the faces showed most."""
    shown = np.sum([episode.shown for episode in episodes], axis=0)
    return max(sorted({member.after_expression for member in members}), key=lambda name: shown[EXPRESSIONS.index(name)])
