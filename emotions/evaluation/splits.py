"""Ways to part examples into those that a model learns from and those that it is tested on."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from zlib import crc32

import numpy as np
from sklearn.model_selection import LeaveOneGroupOut, StratifiedGroupKFold, StratifiedKFold

from emotions.errors import InputError
from emotions.methods.estimator import require_examples

LEAST_EXAMPLES = 3  # of each label, so that two are left to learn from when one is tested
MOST_FOLDS = 1000

Fold = tuple[np.ndarray, np.ndarray]  # the rows to learn from, and the rows to test


def k_fold(labels: np.ndarray, groups: np.ndarray | None = None, folds: int = 5, seed: int = 0) -> list[Fold]:
    """Folds with the labels in like shares, and no group on both sides. Few examples give fewer folds."""
    require_examples(labels, LEAST_EXAMPLES)
    group_count = len(labels) if groups is None else _count_groups(groups)
    folds = min(folds, group_count, int(np.unique(labels, return_counts=True)[1].max()))
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # a rare label may miss some folds
        if group_count == len(labels):
            found = list(StratifiedKFold(folds, shuffle=True, random_state=seed).split(labels, labels))
        else:
            found = list(StratifiedGroupKFold(folds, shuffle=True, random_state=seed).split(labels, labels, groups))
    return [(learn, test) for learn, test in found if len(test)]


def leave_groups_out(labels: np.ndarray, groups: np.ndarray) -> list[Fold]:
    """One fold for each group."""
    require_examples(labels, LEAST_EXAMPLES)
    if (count := _count_groups(groups)) > MOST_FOLDS:
        raise InputError(f"That would fit {count:,} models, and the most is {MOST_FOLDS:,}; use k-fold instead.")
    return list(LeaveOneGroupOut().split(labels, labels, groups))


def hold_out(labels: np.ndarray, groups: np.ndarray | None = None, seed: int = 0) -> Fold:
    """About a quarter of the examples to test, with no group on both sides and every label left to learn from."""
    names = set(labels.tolist())
    folds = k_fold(labels, groups, 4, seed)
    learn, test = max(folds, key=lambda fold: [len(set(labels[rows].tolist())) for rows in fold])
    if lost := sorted(names - set(labels[learn].tolist())):
        raise InputError(f"The examples of {lost[0]} come from too few people or tracks; add some from another.")
    return learn, test


def extend_split(examples: Iterable[tuple[str, str]], settled: Mapping[str, bool]) -> dict[str, bool]:
    """Whether each group of the (label, group) examples is held out, for a set that grows.

    Groups in `settled` keep their side, so a model is never tested on a face that an earlier one could learn from.
    The others keep about a quarter of each label held out, once there are two of it to learn from.
    """
    members: dict[str, Counter[str]] = defaultdict(Counter)
    for label, group in examples:
        members[group][label] += 1
    sides: dict[str, bool] = {}
    learned, held = Counter[str](), Counter[str]()
    for group in sorted(members, key=lambda group: (group not in settled, crc32(group.encode()), group)):
        [(commonest, _)] = members[group].most_common(1)
        can_spare = all(learned[label] >= LEAST_EXAMPLES - 1 for label in members[group])
        sides[group] = settled.get(group, can_spare and 3 * held[commonest] < learned[commonest])
        (held if sides[group] else learned).update(members[group])
    return sides


def _count_groups(groups: np.ndarray) -> int:
    if (count := len(np.unique(groups))) < 2:
        raise InputError("All the examples show one subject, so none can be held out; add examples of another.")
    return count
