"""The classifiers that answer from plain arrays, against scikit-learn's own answers."""

import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KernelDensity, KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from emotions.methods import standard
from emotions.methods.forest import DecisionTree, RandomForest


@pytest.fixture(params=[("fear", "joy"), ("anger", "fear", "joy", "neutral")], ids=len)
def data(request):
    X, codes = make_blobs(400, 4, centers=len(request.param), cluster_std=6, random_state=0)
    return X[:200] / 10, np.array(request.param)[codes[:200]], X[200:] / 10


def test_support_vector_machine(data):
    X, y, fresh = data
    reference = SVC(gamma=1 / X.var(axis=0).sum(), break_ties=True).fit(X, y)
    assert list(standard.SupportVectorMachine().fit(X, y).predict(fresh)) == list(reference.predict(fresh))


def test_tree_and_forest(data):
    X, y, fresh = data
    tree = DecisionTreeClassifier(max_leaf_nodes=256, random_state=0).fit(X, y)
    assert list(DecisionTree().fit(X, y).predict(fresh)) == list(tree.predict(fresh))
    forest = RandomForestClassifier(20, max_leaf_nodes=256, random_state=0).fit(X, y)
    np.testing.assert_allclose(RandomForest(20).fit(X, y).predict_proba(fresh), forest.predict_proba(fresh), atol=0.05)


def test_neighbours(data):
    X, y, fresh = data
    reference = KNeighborsClassifier(8).fit(X, y)
    assert list(standard.NearestNeighbours().fit(X, y).predict(fresh)) == list(reference.predict(fresh))


def test_parzen(data):
    X, y, fresh = data
    masses = [
        np.exp(KernelDensity(bandwidth=0.5).fit(X[y == c]).score_samples(fresh)) * sum(y == c) for c in np.unique(y)
    ]
    found = standard.ParzenClassifier(0.5).fit(X, y).predict_proba(fresh)
    np.testing.assert_allclose(found, np.transpose(masses / np.sum(masses, axis=0)), atol=1e-6)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_network(data):
    X, y, fresh = data
    reference = MLPClassifier((12, 30), "tanh", solver="lbfgs", alpha=3, max_iter=150, random_state=0).fit(X, y)
    np.testing.assert_allclose(standard.TanhNetwork().fit(X, y).predict_proba(fresh), reference.predict_proba(fresh))


def test_the_fear_network_says_fear_only_above_its_threshold(data):
    X, y, fresh = data
    output = standard.TanhNetwork().fit(X, np.where(y == "fear", y, "other")).predict_proba(fresh)[:, 0]
    assert ((output > 0.5) & (output < 0.7)).any()
    assert list(standard.FearNetwork().fit(X, y).predict(fresh) == "fear") == list(output > 0.7)


def test_the_extreme_learning_machine_learns_what_no_line_parts():
    X = np.random.default_rng(0).uniform(-1, 1, (600, 2))
    y = np.where(X[:, 0] * X[:, 1] > 0, "joy", "fear")
    assert standard.ExtremeLearningMachine().fit(X[:400], y[:400]).score(X[400:], y[400:]) > 0.9
