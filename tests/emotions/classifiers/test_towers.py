import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emotions.classifiers.files import DEFAULT_MODEL, load_model, read_model_file, write_model_file
from emotions.errors import InputError
from emotions.evaluation.ferplus import FIVE_CLASSES, FerPlus
from emotions.evaluation.metrics import measure
from emotions.expressions import EXPRESSIONS
from emotions.faces.cutouts import faces_from_cutouts
from emotions.features.shapes import describe, seven_shapes


@pytest.fixture(scope="module")
def face(portrait):
    return faces_from_cutouts([portrait])


@given(st.integers(0, 2**32 - 1), st.integers(0, 20), st.floats(0, 200))
def test_contributions_add_up_to_the_score_that_decides(model, face, seed, count, noise):
    random, faces = np.random.default_rng(seed), np.repeat(face, count)
    faces["crop"] = (faces["crop"] + random.normal(0, noise, faces["crop"].shape)).clip(0, 255)
    faces["mesh"] += random.normal(0, noise / 100, faces["mesh"].shape)
    judgement = model.judge(faces)
    logs = np.log(judgement.probabilities)
    assert judgement.contributions.shape == (count, len(model.parts))
    assert judgement.contributions.sum(axis=1) == pytest.approx(logs.max(axis=1) - logs.mean(axis=1), abs=1e-3)


def test_each_half_speaks_only_for_its_own_pixels(model, face):
    changed = face.copy()
    changed["crop"][:, :20] = 0
    moved = ~np.isclose(model.features(face), model.features(changed))[0]
    assert moved[:128].any()
    assert not moved[128:].any()


def test_a_face_reads_the_same_alone_and_in_a_batch(model, face):
    assert model.scores(np.repeat(face, 11)) == pytest.approx(np.repeat(model.scores(face), 11, axis=0), abs=1e-4)


def test_the_sentence_follows_the_face(face):
    mesh = face["mesh"].copy()
    mesh[0, [27, 63, 66, 105, 334], 1] -= 4
    mesh[0, 17, 1] += 6
    sentence = describe(seven_shapes(mesh)[0])
    assert sentence.startswith("eyes wide, brows raised")
    assert sentence.endswith("mouth open")
    assert "eyes wide" not in describe(seven_shapes(face["mesh"])[0])


def test_a_cutout_is_read_however_loosely_it_is_cut(model, portrait):
    tight = portrait[70:175, 172:277]
    images = [
        portrait,
        tight,
        cv2.resize(tight, (48, 48), interpolation=cv2.INTER_AREA)[:, :, 1],
        np.zeros((5, 9), np.uint8),
    ]
    assert (
        model.judge(faces_from_cutouts(images)).probabilities.argmax(axis=1)[:3].tolist()
        == [EXPRESSIONS.index("joy")] * 3
    )


@pytest.mark.parametrize("damage", [lambda kernel: kernel[:-1], lambda kernel: kernel.astype(np.int16)])
def test_arrays_that_do_not_fit_never_reach_the_network(tmp_path, damage):
    header, arrays = read_model_file(DEFAULT_MODEL)
    write_model_file(tmp_path / "a.mien", header, arrays | {"upper.3.kernel": damage(arrays["upper.3.kernel"])})
    with pytest.raises(InputError):
        load_model(tmp_path / "a.mien")


def test_the_shipped_model_scores_what_its_card_says(model, shared):
    data = FerPlus.read(shared / "data/ferplus.npz")
    truth, probabilities = data.labels[data.test], model.judge(faces_from_cutouts(data.images[data.test])).probabilities
    rows = np.isin(truth, FIVE_CLASSES)
    five = measure(truth[rows], probabilities[rows], model.labels, model.answer_above, FIVE_CLASSES)
    seven = measure(truth, probabilities, model.labels)
    assert five["accuracy"]["value"] == pytest.approx(0.92, abs=0.003)  # processors round 8-bit sums differently
    assert five["macro_f1"]["value"] >= 0.88
    assert five["accuracy_answered"]["value"] >= 0.96
    assert seven["accuracy"]["value"] >= 0.90
    assert max(five["calibration_error"], seven["calibration_error"]) <= 0.03


@pytest.mark.parametrize(("answer_above", "in_motion"), [(0.79, 0.5), (0.9, 0.9)])
def test_a_model_file_of_version_1_still_opens(tmp_path, model, face, answer_above, in_motion):
    header, arrays = read_model_file(DEFAULT_MODEL)
    old = {
        name: array for name, array in arrays.items() if name not in ("lean", "usual_rest", "answer_above_in_motion")
    }
    write_model_file(tmp_path / "a.mien", header | {"version": 1, "answer_above": answer_above}, old)
    opened = load_model(tmp_path / "a.mien")
    assert (opened.judge(face).terms == model.judge(face).terms).all()
    assert opened.in_motion.answer_above == pytest.approx(in_motion)
    assert 0 < opened.in_motion.lean.max() < model.in_motion.lean.max()


def test_a_broken_installation_is_not_blamed_on_a_model_file(monkeypatch):
    monkeypatch.setattr("emotions.network.Interpreter", lambda: None)
    with pytest.raises(TypeError):
        load_model(DEFAULT_MODEL)
