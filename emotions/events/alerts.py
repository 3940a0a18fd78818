"""Flags on groups: `group_shift` and `high_intensity`. One event gives one alert."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from emotions.events.flags import Evidence, Flag, FlagSettings, Kind, Member
from emotions.events.ledger import Ledger, rounded
from emotions.events.neighbours import are_near, box_around, clusters_of
from emotions.events.spells import Spell, Thresholds, strongest_negative
from emotions.expressions import EXPRESSIONS

RISE = "rise in the weighted share of negative expressions"
SHARE = "weighted share of negative expressions"

# Seconds within which turns count as together. In a crowd a few people often turn close together by chance, but
# rarely to the same expression, and rarely more than a few: so either of those allows a looser time.
TOGETHER, LOOSELY_TOGETHER = 0.7, 1.7
FAINT_TOGETHER = 1.1
_FRESH = 3.0  # seconds for which a turn can still start or join a group
_STRONG_ON_ARRIVAL, _STRONG_LATER = 1.3, 6.0  # seconds that a group must stay strong, if it did not turn together
_SETTLING = 2.0  # seconds after raising in which an alert's expression may still change


@dataclass
class _Group:
    flag: Flag
    last_turn: float
    shown: np.ndarray = field(default_factory=lambda: np.zeros(len(EXPRESSIONS)))


class Alerts:
    def __init__(self, ledger: Ledger, settings: FlagSettings, stills: bool) -> None:
        self._ledger, self._settings, self._stills = ledger, settings, stills
        self._thresholds = Thresholds.of(settings)
        self._groups: list[_Group] = []

    def members(self) -> set[int]:
        return {track for group in self._groups if group.flag.open for track in group.flag.tracks}

    def update(self, now: float, spells: Mapping[int, Spell]) -> None:
        """`spells` are those of the faces that look negative at this moment."""
        self._groups = [group for group in self._groups if group.flag.open]
        for group in self._groups:
            self._continue(group, now, spells)
        for find in (self._turning_together, self._staying_strong):
            taken = self.members()
            free = [spell for track, spell in spells.items() if track not in taken]
            if len(free) >= self._settings.group_size:
                for kind, cluster in find(free, now):
                    self._raise(kind, cluster, now, spells)

    def _turning_together(self, spells: list[Spell], now: float) -> Iterator[tuple[Kind, list[Spell]]]:
        size, fresh = self._settings.group_size, [spell for spell in spells if now - spell.turned_at <= _FRESH]
        clear = [spell for spell in fresh if spell.rise >= self._thresholds.turned]
        latest = max((spell.turned_at for spell in clear), default=0)
        clear = [spell for spell in clear if latest - spell.turned_at <= LOOSELY_TOGETHER]
        clusters = [cluster for cluster in self._clusters(clear, size) if self._is_no_accident(cluster, latest)]
        for cluster in clusters or self._with_one_faint(clear, fresh, latest):
            yield "group_shift", cluster

    def _with_one_faint(self, clear: list[Spell], fresh: list[Spell], latest: float) -> Iterator[list[Spell]]:
        """One face in a group often shows little. It counts if the others agree, and it changed just as they did."""
        size = max(self._settings.group_size, 3)
        if len(clear) < size - 1:
            return
        for alike in _by_expression(fresh):
            leaders = [spell for spell in clear if spell.expression == alike[0].expression]
            for spell in alike:
                is_faint = spell.rise < self._thresholds.turned and abs(latest - spell.turned_at) <= FAINT_TOGETHER
                if is_faint and (clusters := self._clusters([*leaders, spell], size)):
                    yield from clusters
                    break

    def _is_no_accident(self, cluster: list[Spell], latest: float) -> bool:
        size, tightly = self._settings.group_size, [spell for spell in cluster if latest - spell.turned_at <= TOGETHER]
        return len(cluster) > size or any(self._clusters(some, size) for some in (tightly, *_by_expression(cluster)))

    def _staying_strong(self, spells: list[Spell], now: float) -> Iterator[tuple[Kind, list[Spell]]]:
        size = self._settings.group_size
        at_once = [
            s
            for s in spells
            if s.strong_for() >= (0 if self._stills else _STRONG_ON_ARRIVAL) and (self._stills or s.arrived_so)
        ]
        clusters = self._clusters(at_once, size) or [
            cluster
            for same in _by_expression([spell for spell in spells if spell.strong_for() >= _STRONG_LATER])
            for cluster in self._clusters(same, size)
        ]
        for cluster in clusters:
            yield "high_intensity", cluster

    def _clusters(self, spells: Sequence[Spell], size: int) -> list[list[Spell]]:
        if len(spells) < size:
            return []
        clusters = clusters_of(_boxes(spells), self._settings.reach)
        return [[spells[index] for index in cluster] for cluster in clusters if len(cluster) >= size]

    def _raise(self, kind: Kind, cluster: list[Spell], now: float, spells: Mapping[int, Spell]) -> None:
        shown = np.sum([spell.present for spell in cluster], axis=0)
        for group in self._groups:
            if group.flag.expression == strongest_negative(shown) and self._beside(group, cluster, spells):
                self._add(group, cluster, now)  # the same event has spread
                return
        if kind == "group_shift":
            start = min(spell.turned_at for spell in cluster)
            clear = all(spell.rise >= self._thresholds.turned for spell in cluster)
            evidence = Evidence(
                RISE, self._thresholds.turned if clear else self._thresholds.faint, tuple(map(_member_of, cluster))
            )
        else:
            start = max(spell.strong_since or 0 for spell in cluster)
            evidence = Evidence(SHARE, self._thresholds.strong, tuple(spell.strong_member() for spell in cluster))
        flag = self._ledger.raise_flag(
            kind, start, now, strongest_negative(shown), box_around(_boxes(cluster)), evidence
        )
        self._groups.append(_Group(flag, now, shown))

    def _continue(self, group: _Group, now: float, spells: Mapping[int, Spell]) -> None:
        flag = group.flag
        still = [spells[track] for track in flag.tracks if track in spells]
        if sum(spell.negative >= self._thresholds.lasting for spell in still) < max(self._settings.group_size - 1, 2):
            return
        self._ledger.extend(flag, now)
        if now - flag.raised_at <= _SETTLING:
            group.shown = group.shown + np.sum([spell.present for spell in still], axis=0)
            flag.expression = strongest_negative(group.shown)
            self._strengthen(flag, spells)
        if now - group.last_turn <= _FRESH:
            taken = self.members()
            others = [spell for track, spell in spells.items() if track not in taken and self._may_join(flag, spell)]
            if joining := self._beside(group, others, spells):
                self._add(group, joining, now)

    def _may_join(self, flag: Flag, spell: Spell) -> bool:
        if flag.kind == "high_intensity":
            return spell.strong_for() >= 0
        return spell.rise >= self._thresholds.turned and spell.turned_at >= flag.start - TOGETHER

    def _strengthen(self, flag: Flag, spells: Mapping[int, Spell]) -> None:
        """An alert is raised while faces are still changing, so its evidence takes each at its clearest."""
        members = [
            spell.member(member.before_t, member.before_expression, member.before)
            if (spell := spells.get(member.track)) and spell.negative > member.after + 0.02
            else member
            for member in flag.evidence.members
        ]
        flag.evidence = replace(flag.evidence, members=tuple(members))
        self._ledger.revise(flag)

    def _beside(self, group: _Group, others: list[Spell], spells: Mapping[int, Spell]) -> list[Spell]:
        members = [spells[track] for track in group.flag.tracks if track in spells]
        if not members or not others:
            return []
        near = are_near(_boxes(others), _boxes(members), self._settings.reach).any(axis=1)
        return [others[index] for index in np.flatnonzero(near)]

    def _add(self, group: _Group, joining: list[Spell], now: float) -> None:
        flag, group.last_turn = group.flag, now
        members = [_member_of(s) if flag.kind == "group_shift" else s.strong_member() for s in joining]
        flag.evidence = replace(flag.evidence, members=(*flag.evidence.members, *members))
        flag.box = rounded(box_around(np.vstack([flag.box, _boxes(joining)])))
        self._ledger.revise(flag)
        self._ledger.extend(flag, now)


def _member_of(spell: Spell) -> Member:
    return spell.turn or spell.strong_member()


def _boxes(spells: Sequence[Spell]) -> np.ndarray:
    return np.array([spell.box for spell in spells])


def _by_expression(spells: Sequence[Spell]) -> list[list[Spell]]:
    alike = defaultdict(list)
    for spell in spells:
        alike[spell.expression].append(spell)
    return list(alike.values())
