"""A decision tree and a random forest, fitted by scikit-learn and kept as plain arrays."""

from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from emotions.methods.estimator import Classifier

MOST_LEAVES = 256  # in one tree; this bounds the file and the time, and prunes trees of many noisy faces
_MOST_FACES_A_TREE = 10_000


class Trees(Classifier):
    """Each tree is a row of nodes. A leaf is its own child, so that a face which has reached one stays there."""

    stored = {"feature_": "trees nodes", "threshold_": "trees nodes", "children_": "trees nodes 2"}
    stored |= {"shares_": "trees nodes classes"}

    def _grow(self, X: np.ndarray, codes: np.ndarray) -> list[Any]:
        raise NotImplementedError

    def _learn(self, X: np.ndarray, codes: np.ndarray) -> None:
        trees = [grown.tree_ for grown in self._grow(X, codes)]
        shape, classes = (len(trees), max(tree.node_count for tree in trees)), len(self.classes_)
        self.feature_, self.threshold_ = np.zeros(shape, np.int16), np.zeros(shape)
        self.children_, self.shares_ = np.zeros((*shape, 2), np.int16), np.ones((*shape, classes), np.float32)
        for row, tree in enumerate(trees):
            nodes, children = np.arange(tree.node_count), np.column_stack([tree.children_left, tree.children_right])
            self.feature_[row, nodes], self.threshold_[row, nodes] = tree.feature.clip(0), tree.threshold
            self.children_[row, nodes] = np.where(children < 0, nodes[:, None], children)
            faces = tree.weighted_n_node_samples[:, None]
            self.shares_[row, nodes] = (tree.value[:, 0] * faces + 0.1 / classes) / (faces + 0.1)  # never quite 0

    def _scores(self, X: np.ndarray) -> np.ndarray:
        X = X.astype(np.float32)  # the thresholds were chosen between numbers of this precision
        faces, trees = np.ogrid[: len(X), : len(self.feature_)]
        nodes = np.zeros((len(X), len(self.feature_)), int)
        for _ in range(MOST_LEAVES):
            above = X[faces, self.feature_[trees, nodes]] > self.threshold_[trees, nodes]
            previous, nodes = nodes, self.children_[trees, nodes, above.astype(int)]
            if np.array_equal(previous, nodes):
                break
        return np.log(self.shares_[trees, nodes].mean(axis=1, dtype=float))

    def _prepare(self) -> None:
        trees, nodes = self.feature_.shape
        indices = (
            np.isin(self.feature_, range(self.n_features_in_)).all() and np.isin(self.children_, range(nodes)).all()
        )
        if not indices or self.shares_.min() <= 0 or trees > 2000:
            raise ValueError("the trees are not sound")


class DecisionTree(Trees):
    def _grow(self, X: np.ndarray, codes: np.ndarray) -> list[Any]:
        return [DecisionTreeClassifier(max_leaf_nodes=MOST_LEAVES, random_state=0).fit(X, codes)]


class RandomForest(Trees):
    """trees: raising it steadies the answer, and costs time in proportion."""

    def __init__(self, trees: int = 500, seed: int = 0) -> None:
        self.trees = trees
        self.seed = seed

    def _grow(self, X: np.ndarray, codes: np.ndarray) -> list[Any]:
        faces = _MOST_FACES_A_TREE if len(X) > _MOST_FACES_A_TREE else None
        forest = RandomForestClassifier(
            self.trees, max_leaf_nodes=MOST_LEAVES, max_samples=faces, random_state=self.seed
        )
        return forest.fit(X, codes).estimators_
