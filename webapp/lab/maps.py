"""Examples laid out on a plane, and the classifier that lines drawn on it stand for."""

import io
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline, make_pipeline

from emotions.classifiers.method_model import MethodModel, usual_rest_of
from emotions.classifiers.methods import make_space, synthetic_space, with_classifier
from emotions.evaluation.metrics import measure
from emotions.evaluation.splits import hold_out
from emotions.methods.hyperplane.layout import Layout
from emotions.methods.hyperplane.tree import HyperplaneTree, Line, suggest_line
from emotions.methods.intervals import synthetic_points
from emotions.methods.measures import SevenShapes
from emotions.methods.scaling import SiteScaler
from webapp.analysis.classifier import default_model
from webapp.lab.cards import card_of, nodes_of, quality_of, quality_on
from webapp.lab.examples import counted
from webapp.lab.models import Task
from webapp.lab.progress import Running
from webapp.lab.study import counts_of, study_of

FORMAT_VERSION = 1
GRID = 96  # regions are shaded in this many cells across and down
MARGIN = 1.15
COLUMNS = ("ids", "X", "labels", "held_out", "places", "bounds", "grid")
SPACES = {"synthetic": "the synthetic points", "shapes": "the seven shapes", "scores": "the default model's scores"}

Lines = list[dict[str, Any]]  # as the API takes them


@dataclass(frozen=True)
class Map:
    kind: str  # one of SPACES
    space: Pipeline
    layout: Layout
    ids: np.ndarray  # empty for the synthetic points
    X: np.ndarray
    labels: np.ndarray
    held_out: np.ndarray
    places: np.ndarray
    bounds: np.ndarray  # the lowest and the highest corner
    grid: np.ndarray  # the points that the cells stand for, row by row from the top
    baseline: dict[str, Any] | None = None

    def described(self) -> dict[str, Any]:
        names, codes = np.unique(self.labels, return_inverse=True)
        return {
            "space": self.kind,
            "features": self.features(),
            "stress": float(self.layout.stress_),
            "bounds": self.bounds.tolist(),
            "labels": names.tolist(),
            "label": codes.tolist(),
            "place": self.places.round(4).tolist(),
            "held_out": self.held_out.tolist(),
            "example": self.ids.tolist() or None,
            "values": None if len(self.ids) else self.X.round(2).tolist(),
            "baseline": self.baseline,
        }

    def features(self) -> list[str]:
        return self.space.get_feature_names_out().tolist()

    def fit(self, lines: Lines) -> HyperplaneTree:
        learn = ~self.held_out
        return HyperplaneTree().fit(self.X[learn], self.labels[learn], parsed(lines), self.layout, self.places[learn])

    def suggest(self, lines: Lines) -> Line:
        learn = ~self.held_out
        line = suggest_line(self.X[learn], self.labels[learn], self.layout, parsed(lines), self.places[learn])
        return Line(clipped(np.array(line.points), self.bounds).tolist(), line.node)

    def quality(self, tree: HyperplaneTree) -> dict[str, Any]:
        test = self.held_out
        return quality_of(measure(self.labels[test], tree.predict_proba(self.X[test]), tree.classes_.tolist()))

    def assess(self, lines: Lines) -> dict[str, Any]:
        tree = self.fit(lines)
        given = tree.predict(self.X)
        wrong = np.flatnonzero(self.held_out & (given != self.labels))
        return {
            "tree": nodes_of(tree, self.features()),
            "quality": self.quality(tree),
            "wrong": [{"point": point, "read_as": given[point]} for point in wrong.tolist()],
            "regions": np.searchsorted(np.unique(self.labels), tree.predict(self.grid)).reshape(GRID, GRID).tolist(),
        }

    def model(self, lines: Lines) -> tuple[MethodModel, dict[str, Any]]:
        """The drawing as a model, and its card."""
        tree = self.fit(lines)
        model = MethodModel(
            "", with_classifier(self.space, tree), usual_rest=usual_rest_of(tree, self.X[~self.held_out])
        )
        origin = f"{counted(len(lines), 'line')} drawn on a map of {SPACES[self.kind]}"
        learned = counts_of(self.labels[~self.held_out])
        return model, card_of(model, origin, learned=learned, quality=self.quality(tree), baseline=self.baseline)


def clipped(ends: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """The same straight line, with both ends on the map, where they can be dragged."""
    inner = bounds.mean(axis=0) + (bounds - bounds.mean(axis=0)) * 0.96
    along = np.linspace(ends[0], ends[1], 500)
    inside = along[((along >= inner[0]) & (along <= inner[1])).all(axis=1)]
    return inside[[0, -1]] if len(inside) > 1 else ends


def parsed(drawn: Lines) -> list[Line]:
    return [Line(line["points"], line.get("node")) for line in drawn]


def lay_out(X: np.ndarray, held_out: np.ndarray) -> dict[str, Any]:
    """Held-out points are placed on the map, but have no say in it."""
    layout = Layout().fit(X[~held_out])
    places = layout.transform(X)
    middle, reach = (places.min(axis=0) + places.max(axis=0)) / 2, np.ptp(places, axis=0) * MARGIN / 2
    reach = np.maximum(reach, [reach[1] * 4 / 3, reach[0] * 3 / 4])  # pages show a map at 4:3
    cells = (np.arange(GRID) + 0.5) / GRID * 2 - 1
    grid = middle + reach * np.stack(np.meshgrid(cells, -cells), axis=2).reshape(-1, 2)
    found = {"places": places, "bounds": np.array([middle - reach, middle + reach])}
    return {"layout": layout, "X": X, "held_out": held_out, "grid": layout.inverse_transform(grid), **found}


@cache
def synthetic_map() -> Map:
    X, labels = synthetic_points()
    held_out = np.isin(np.arange(len(X)), hold_out(labels)[1])
    return Map("synthetic", synthetic_space(), ids=np.empty(0, int), labels=labels, **lay_out(X, held_out))


def run(running: Running, space: str) -> None:
    with running.claim.writing():
        study = study_of(running.task.source_id)
    running.report("Measuring faces", 0.1)
    steps = make_space(space).fit(study.to_learn().faces)
    X = steps.transform(study.faces)
    baseline = quality_on(default_model(), study.to_test())
    running.report("Laying them out", 0.5)
    laid_out = Map(space, steps, ids=study.ids, labels=study.labels, **lay_out(X, study.held_out))

    facts: dict[str, Any] = {"version": FORMAT_VERSION, "baseline": baseline}
    arrays = {name: getattr(laid_out, name) for name in COLUMNS}
    for name, step in {"layout": laid_out.layout, **({"scaler": steps[-1]} if space == "shapes" else {})}.items():
        facts[name], state = step.state()
        arrays |= state  # the two name their arrays differently
    packed = io.BytesIO()
    np.savez(packed, **arrays)
    done = f"Laid out {counted(len(X), 'example')}."
    running.finish(done, result=facts, arrays=packed.getvalue(), fingerprint=study.fingerprint)


def map_of(task: Task) -> Map:
    assert task.arrays is not None and task.result is not None
    facts, kind = task.result, task.arguments["space"]
    with np.load(io.BytesIO(task.arrays)) as stored:
        arrays = dict(stored)
    space = make_space(kind)
    if "scaler" in facts:
        space = make_pipeline(SevenShapes(), SiteScaler.from_state(facts["scaler"], arrays))
    layout = Layout.from_state(facts["layout"], arrays)
    return Map(kind, space, layout, **{name: arrays[name] for name in COLUMNS}, baseline=facts["baseline"])
