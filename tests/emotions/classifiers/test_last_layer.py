import numpy as np
import pytest

from emotions.classifiers.last_layer import LastLayer
from emotions.errors import InputError
from emotions.evaluation.ferplus import FerPlus
from emotions.expressions import EXPRESSIONS
from emotions.faces.cutouts import faces_from_cutouts
from tests.labelled_faces import labelled_faces


def test_expressions_without_examples_keep_their_scores(model):
    faces, labels = labelled_faces(labels=("neutral", "anger"))
    change = LastLayer().fit(faces, labels).model_.scores(faces) - model.scores(faces)
    moved = np.abs(change).max(axis=0) > 1e-3
    assert [label for label, did in zip(EXPRESSIONS, moved, strict=True) if did] == ["neutral", "anger"]


def test_many_examples_teach_it_a_site(model):
    faces, labels = labelled_faces(100)
    unseen, truth = labelled_faces(10, seed=1)
    shipped = np.mean(np.array(EXPRESSIONS)[model.scores(unseen).argmax(axis=1)] == truth)
    assert LastLayer().fit(faces, labels).score(unseen, truth) >= max(0.7, shipped + 0.2)


def test_it_cannot_learn_an_eighth_expression():
    faces, labels = labelled_faces(labels=("neutral", "anger"))
    with pytest.raises(InputError, match="cannot learn pain"):
        LastLayer().fit(faces, np.where(labels == "anger", "pain", labels))


def test_a_few_examples_of_two_expressions_do_no_harm(shared, model):
    data = FerPlus.read(shared / "data/ferplus.npz")
    rows = np.concatenate([data.training[data.labels[data.training] == label][:5] for label in ("sadness", "fear")])
    refitted = LastLayer().fit(faces_from_cutouts(data.images[rows]), data.labels[rows])
    others = faces_from_cutouts(data.images[data.training[-200:]])
    assert np.mean(refitted.scores(others).argmax(axis=1) == model.scores(others).argmax(axis=1)) >= 0.95


def test_what_faint_examples_have_taught_is_taken_off_the_lean(model):
    faces, labels = labelled_faces(labels=("neutral", "anger"))
    fitted, anger = LastLayer().fit(faces, labels).as_model("site"), model.labels.index("anger")

    def lead_in_motion(of):
        scores = of.scores(faces) + of.in_motion.lean
        return (scores[:, anger] - scores[:, 0]).mean()

    assert fitted.in_motion.lean[anger] != model.in_motion.lean[anger]
    assert lead_in_motion(fitted) == pytest.approx(lead_in_motion(model), abs=1e-3)


def test_a_chosen_limit_for_answers_holds_in_video_too():
    assert LastLayer().fit(*labelled_faces()).as_model("site", 0.875).in_motion.answer_above == 0.875
