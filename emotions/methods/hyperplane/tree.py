"""A decision tree of hyperplanes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from emotions.errors import InputError
from emotions.methods.estimator import Classifier
from emotions.methods.hyperplane.layout import Layout
from emotions.methods.hyperplane.lines import MOST_SEGMENTS, Boundary, best_line, gain, map_back

MOST_LINES = 50
ON_THE_PLANE = 1e-12  # a face this near to a hyperplane has no side: the papers' undefined state
_LEAST_GAIN = 0.002  # for a line to be proposed, as a share of all examples
_ELSEWHERE = 0.01  # how much a leaf counts that only the line's extension reaches


@dataclass(frozen=True)
class Line:
    """points: the corners of a line or a chain, on the map.
    node: the leaf that it splits; None takes the one that it runs through and parts best. The root is node 0,
        and line i (from 0) makes node 2i + 1 on its left and node 2i + 2 on its right.
    """

    points: Sequence[Sequence[float]]
    node: int | None = None


class HyperplaneTree(Classifier):
    """Each line splits one leaf. A leaf's probabilities are the shares of the examples that reached it.

    A face's score is its distance from the last hyperplane on its way, less how much rarer a label is in its leaf
    than the commonest.

    proposals: how many lines it may propose when it is given none. Raising it follows the examples more closely.
    """

    splits_by_feature = follows_a_rule = True
    other_parts = ("share of its leaf", "bias")
    stored = {"nodes_": "lines", "segments_": "lines", "agreement_": "lines", "counts_": "nodes classes"}
    stored |= {"drawn_": "corners 2", "corners_": "corners features", "mean_": "features"}
    stored |= {"weights_": "planes features", "biases_": "planes"}

    def __init__(self, proposals: int = 12) -> None:
        self.proposals = proposals

    def fit(
        self,
        X: np.ndarray,
        y: Sequence[str] | np.ndarray,
        lines: Sequence[Line] = (),
        layout: Layout | None = None,
        places: np.ndarray | None = None,
    ) -> Self:
        """`lines` were drawn on the fitted `layout`. Passing `places`, which is `layout.transform(X)`, saves time."""
        X, codes = self._examples(X, y)
        if len(lines) > MOST_LINES:
            raise InputError(f"A tree takes at most {MOST_LINES} lines; remove some.")
        layout = layout or Layout().fit(X)
        growth = Growth(X, codes, layout, layout.transform(X) if places is None else places)
        for line in lines:
            growth.add(line)
        if not lines:
            growth.add(growth.suggest())
            while len(growth.splits) < min(self.proposals, MOST_LINES) and growth.can_gain():
                growth.add(growth.suggest())
        nodes, drawn, boundaries, agreements = zip(*growth.splits, strict=True)
        self.nodes_, self.agreement_ = np.array(nodes), np.array(agreements)
        self.segments_ = np.array([len(boundary.biases) for boundary in boundaries])
        self.drawn_ = np.vstack([line.corners for line in drawn])
        self.corners_ = np.vstack([boundary.corners for boundary in boundaries])
        self.weights_ = np.vstack([boundary.weights for boundary in boundaries])
        self.biases_ = np.concatenate([boundary.biases for boundary in boundaries])
        self.counts_ = np.array([growth.counts(rows) for rows in growth.members])
        self.mean_ = X.mean(axis=0)
        self._prepare()
        return self

    def leaves(self, X: np.ndarray) -> np.ndarray:
        """The node at which each face ends, or -1 if it is undefined."""
        return self._walk(self._numbers(X))[0]

    def explain(self, X: np.ndarray) -> np.ndarray:
        """Each feature counts from the examples' mean, so the bias is the score of an average face."""
        X = self._numbers(X)
        leaves, weights, biases = self._walk(X)
        distance = np.column_stack([weights * (X - self.mean_), weights @ self.mean_ + biases])
        return np.insert(distance[:, :, None].repeat(len(self.classes_), axis=2), -1, self._rarity(leaves), axis=1)

    def describe(self, names: Sequence[str], node: int = 0) -> dict[str, Any]:
        """The tree as nested plain data. `names` are those of the features."""
        counts = dict(zip(self.classes_.tolist(), self.counts_[node].tolist(), strict=True))
        described = {"node": node, "label": max(counts, key=counts.__getitem__), "counts": counts}
        if node not in self.nodes_:
            return described
        line = self.nodes_.tolist().index(node)
        boundary = self._boundaries[line]
        return described | {
            "line": line,
            "points": self.lines()[line].points,
            "agreement": float(self.agreement_[line]),
            "hyperplanes": [
                {"weights": dict(zip(map(str, names), weights.tolist(), strict=True)), "bias": float(bias)}
                for weights, bias in zip(boundary.weights, boundary.biases, strict=True)
            ],
            "left": self.describe(names, 2 * line + 1),
            "right": self.describe(names, 2 * line + 2),
        }

    def lines(self) -> list[Line]:
        """The lines that it was given or proposed, each with the node that it splits."""
        chains = np.split(self.drawn_, np.cumsum(self.segments_ + 1)[:-1])
        return [Line(chain.tolist(), node) for chain, node in zip(chains, self.nodes_.tolist(), strict=True)]

    def _scores(self, X: np.ndarray) -> np.ndarray:
        leaves, weights, biases = self._walk(X)
        return ((weights * X).sum(axis=1) + biases)[:, None] + self._rarity(leaves)

    def _rarity(self, leaves: np.ndarray) -> np.ndarray:
        logs = np.log(self.counts_[leaves] + 1 / len(self.classes_))
        return (logs - logs.max(axis=1, keepdims=True)) * (leaves >= 0)[:, None]

    def _walk(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each face's leaf, and the last hyperplane on its way, turned so that the face is on the positive side."""
        nodes, weights, biases = np.zeros(len(X), int), np.zeros(X.shape), np.zeros(len(X))
        for line, (node, boundary) in enumerate(zip(self.nodes_, self._boundaries, strict=True)):
            rows = np.flatnonzero(nodes == node)
            segments, distances = boundary.sides(X[rows])
            signs = np.sign(distances) * (np.abs(distances) > ON_THE_PLANE)
            nodes[rows] = np.select([signs > 0, signs < 0], [2 * line + 1, 2 * line + 2], -1)
            weights[rows], biases[rows] = signs[:, None] * boundary.weights[segments], signs * boundary.biases[segments]
        return nodes, weights, biases

    def _prepare(self) -> None:
        lines, planes = len(self.nodes_), self.segments_.sum()
        sizes = (len(self.counts_), len(self.biases_), len(self.corners_)) == (2 * lines + 1, planes, planes + lines)
        ordered = all(node in range(2 * line + 1) for line, node in enumerate(self.nodes_[:MOST_LINES]))
        ordered &= len(np.unique(self.nodes_)) == lines
        bounded = lines <= MOST_LINES and np.isin(self.segments_, range(1, MOST_SEGMENTS + 1)).all()
        if not (sizes and ordered and bounded and self.counts_.min() >= 0):
            raise ValueError("the tree is not sound")
        ends = np.cumsum(self.segments_)[:-1]
        pieces = np.split(self.corners_, ends + np.arange(1, lines)), np.split(self.weights_, ends)
        self._boundaries = [Boundary(*piece) for piece in zip(*pieces, np.split(self.biases_, ends), strict=True)]


def suggest_line(
    X: np.ndarray,
    y: Sequence[str] | np.ndarray,
    layout: Layout,
    lines: Sequence[Line] = (),
    places: np.ndarray | None = None,
) -> Line:
    """The straight line that would help most, after those already drawn."""
    X, codes = HyperplaneTree()._examples(X, y)
    growth = Growth(X, codes, layout, layout.transform(X) if places is None else places)
    for line in lines:
        growth.add(line)
    return growth.suggest()


class Growth:
    """A tree while lines are added to it. Examples go down by the hyperplanes, as new faces will."""

    def __init__(self, X: np.ndarray, codes: np.ndarray, layout: Layout, places: np.ndarray) -> None:
        self.X, self.codes, self.layout, self.places = X, codes, layout, places
        self.members = [np.arange(len(X))]  # the rows at each node
        self.leaves = [0]
        self.splits: list[tuple[int, Boundary, Boundary, float]] = []  # node, as drawn, as mapped back, agreement
        self._best_lines: dict[int, tuple[float, np.ndarray]] = {}

    def add(self, line: Line) -> None:
        drawn, number = Boundary.drawn(np.asarray(line.points)), len(self.splits) + 1
        if line.node is not None and line.node not in self.leaves:
            raise InputError(f"Line {number} belongs to a part of the tree that is gone or already split; remove it.")
        left = drawn.sides(self.places)[1] > 0
        gains = {leaf: self._gain(self.members[leaf], left) for leaf in self.leaves if line.node in (None, leaf)}
        crossed = self._leaves_along(drawn)
        node = max(gains, key=lambda leaf: gains[leaf] * (np.mean(crossed == leaf) + _ELSEWHERE))
        if gains[node] < 1e-9:
            raise InputError(f"Line {number} separates nothing; draw it between examples of different expressions.")
        rows = self.members[node]
        boundary = map_back(drawn, self.layout, self.X[rows], self.places[rows])
        positive = boundary.sides(self.X[rows])[1] > 0
        self.splits.append((node, drawn, boundary, float(np.mean(positive == left[rows]))))
        # A side that only the drawing reaches still needs examples to take its label from.
        sides = positive if positive.any() and not positive.all() else left[rows]
        self.leaves.remove(node)
        self.leaves += [len(self.members), len(self.members) + 1]
        self.members += [rows[sides], rows[~sides]]

    def can_gain(self) -> bool:
        return max(self._best_line(leaf)[0] for leaf in self.leaves) > max(1, _LEAST_GAIN * len(self.X))

    def suggest(self) -> Line:
        node = max(self.leaves, key=lambda leaf: self._best_line(leaf)[0])
        gained, ends = self._best_line(node)
        if not gained:
            raise InputError("No further line would separate these examples; keep the tree or add more examples.")
        return Line(ends.tolist(), node)

    def counts(self, rows: np.ndarray) -> np.ndarray:
        return np.bincount(self.codes[rows], minlength=self.codes.max() + 1)

    def _leaves_along(self, drawn: Boundary) -> np.ndarray:
        """The leaves, as they were drawn on the map, at points along a line."""
        places = np.linspace(drawn.corners[:-1], drawn.corners[1:], 20).reshape(-1, 2)
        nodes = np.zeros(len(places), int)
        for line, (node, earlier, _, _) in enumerate(self.splits):
            nodes = np.where(nodes == node, np.where(earlier.sides(places)[1] > 0, 2 * line + 1, 2 * line + 2), nodes)
        return nodes

    def _gain(self, rows: np.ndarray, left: np.ndarray) -> float:
        return float(gain(self.counts(rows[left[rows]]), self.counts(rows[~left[rows]])))

    def _best_line(self, leaf: int) -> tuple[float, np.ndarray]:
        if leaf not in self._best_lines:
            rows = self.members[leaf]
            mixed = np.ptp(self.codes[rows]) > 0
            self._best_lines[leaf] = best_line(self.places[rows], self.codes[rows]) if mixed else (0.0, np.empty(0))
        return self._best_lines[leaf]
