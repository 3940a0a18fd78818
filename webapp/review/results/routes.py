"""The way that a reading took through the tree of the model that made it."""

from typing import Any

from emotions.readings import Readings
from webapp.analysis.models import ModelUse

SIDES = {"left": 1, "right": -1}


def route_of(analysis: int, reading: Readings) -> dict[str, Any] | None:
    """A reading's "bias" part is its hyperplane's value at the examples' mean, which tells which one it was."""
    bias = dict(zip(reading.parts, reading.contributions[0].tolist(), strict=True)).get("bias")
    use = ModelUse.objects.select_related("model").filter(analysis=analysis).first()
    if not use or not use.model or not (tree := use.model.card["tree"]) or not bias:
        return None
    parents = {node["split"][side]: (node["split"], side) for node in tree if node["split"] for side in SIDES}
    endings = [
        (node["node"], plane, SIDES[parents[node["node"]][1]])
        for node in tree
        if not node["split"]
        for plane in parents[node["node"]][0]["hyperplanes"]
    ]
    node, plane, sign = min(endings, key=lambda ending: abs(ending[2] * ending[1]["at_mean"] - bias))
    steps: list[dict[str, Any]] = []
    while node in parents:
        split, side = parents[node]
        steps.insert(0, {"line": split["line"], "side": side, "counts": tree[node]["counts"]})
        node = next(parent["node"] for parent in tree if parent["split"] is split)
    weights = [{**term, "weight": sign * term["weight"]} for term in plane["weights"]]
    hyperplane = {"weights": weights, "bias": sign * plane["bias"], "at_mean": sign * plane["at_mean"]}
    return {"model": str(use.model), "steps": steps, "hyperplane": hyperplane}
