"""What is said about a model: how well it reads held-out faces, and the tree that it is."""

from typing import Any

import numpy as np

from emotions.classifiers.base import Model
from emotions.classifiers.method_model import MethodModel
from emotions.evaluation.datasets import Examples
from emotions.evaluation.trials import ALL_FACES, evaluate_model
from emotions.methods.hyperplane.tree import HyperplaneTree

FIGURES = ("faces", "accuracy", "balanced_accuracy", "macro_f1", "answered", "calibration_error", "confusion")
FIGURES_OF_A_CLASS = ("faces", "precision", "recall", "specificity", "f1", "auc")


def quality_of(metrics: dict[str, Any]) -> dict[str, Any]:
    """The lab's choice among the engine's metrics. Lists keep their order in every database, as objects do not."""
    classes = [
        {"label": label, **{name: figures[name] for name in FIGURES_OF_A_CLASS}}
        for label, figures in metrics["classes"].items()
    ]
    return {**{name: metrics[name] for name in FIGURES}, "classes": classes}


def quality_on(model: Model, test: Examples) -> dict[str, Any]:
    return quality_of(evaluate_model(model, test)["results"][ALL_FACES])


def nodes_of(tree: HyperplaneTree, features: list[str]) -> list[dict[str, Any]]:
    """The tree as a list in which each node stands at its number."""

    def hyperplane(weights: dict[str, float], bias: float) -> dict[str, Any]:
        named = [{"feature": name, "weight": weight} for name, weight in weights.items()]
        return {"weights": named, "bias": bias, "at_mean": float(np.dot(list(weights.values()), tree.mean_) + bias)}

    nodes, waiting = [], [tree.describe(features)]
    while waiting:
        node = waiting.pop()
        nodes.append({"node": node["node"], "label": node["label"], "counts": node["counts"], "split": None})
        if "line" in node:
            waiting += [node["left"], node["right"]]
            nodes[-1]["split"] = {
                **{name: node[name] for name in ("line", "points", "agreement")},
                **{side: node[side]["node"] for side in ("left", "right")},
                "hyperplanes": [hyperplane(**plane) for plane in node["hyperplanes"]],
            }
    return sorted(nodes, key=lambda node: node["node"])


def card_of(model: Model, origin: str, **known: Any) -> dict[str, Any]:
    tree = None
    if isinstance(model, MethodModel) and isinstance(model.classifier, HyperplaneTree):
        tree = nodes_of(model.classifier, model.space.get_feature_names_out().tolist())
    unknown: dict[str, Any] = {"recipe": None, "learned": {}, "quality": None, "baseline": None}
    return {**unknown, "origin": origin, "labels": model.labels, "parts": model.parts, "tree": tree, **known}
