import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emotions.classifiers.methods import make_estimator, train_model
from emotions.expressions import EXPRESSIONS, label_of
from emotions.faces.follower import Sighting
from emotions.inference import read_faces
from emotions.probability import softmax
from emotions.readings import Readings
from emotions.temporal import PARTS, TemporalReader
from tests.labelled_faces import labelled_faces
from tests.scripts import MODEL, Actor, perform

ANGER, REST = EXPRESSIONS.index("anger"), MODEL.in_motion.usual_rest
FAINT_ANGER = 6  # above its usual resting score; in a photo such a face is still neutral


def frames_with(scores, rate=5, people=1):
    """Every person has the same scores in each frame."""
    frames = perform([Actor(3 * n) for n in range(people)], len(scores) / rate, rate)
    frames.terms[:, 0] = np.repeat(scores - scores.mean(axis=1, keepdims=True), people, axis=0)
    probabilities = softmax(frames.terms.sum(axis=1))
    return replace(frames, probabilities=probabilities, expression=label_of(probabilities, MODEL.answer_above))


def angry_by(*spans, rate=5):
    """Each span is its seconds, and how far anger's score lies above that of an average resting face."""
    more = np.concatenate([np.full(round(seconds * rate), amount) for seconds, amount in spans])
    return REST + more[:, None] * np.eye(len(REST))[ANGER]


def read(frames, stills=False):
    return TemporalReader(MODEL, stills).update(frames)


@pytest.mark.parametrize("rate", [1, 3, 5, 25])
def test_a_faint_lasting_expression_is_labelled_in_a_video_and_not_in_a_photo(rate):
    frames = frames_with(angry_by((5, 0), (4, FAINT_ANGER), (4, 0), rate=rate), rate)
    assert set(read(frames).between(6, 9).names()) == {"anger"}
    assert set(read(frames).between(10, 13).names()) == set(read(frames, stills=True).names()) == {"neutral"}


def test_the_same_look_is_anger_in_one_person_and_rest_in_another():
    usual, stern = (read(frames_with(angry_by((20, rest), (3, 4.7)))) for rest in (0, 2.4))
    assert (usual.names()[-1], stern.names()[-1]) == ("anger", "neutral")
    assert set(stern.names()) == {"neutral"}


@pytest.mark.parametrize("glare", [0, 0.5])
def test_someone_who_is_angry_from_the_first_frame_never_becomes_their_own_baseline(glare):
    talk = [(1, FAINT_ANGER + 1), (0.4, 3)] * 100  # with frames between that a photo would call plainly neutral
    frames = frames_with(angry_by(*talk))
    frames.look[frames.t >= 30, 0] += glare
    readings = read(frames)
    assert not readings.contributions[:, readings.parts.index("resting look")].any()
    assert readings.between(120, 140).names().count("anger") >= 90


def test_one_odd_frame_changes_no_label():
    assert set(read(frames_with(angry_by((5, 0), (0.2, FAINT_ANGER + 2), (3, 0)))).names()) == {"neutral"}


def test_a_poor_picture_is_read_as_a_still():
    frames = frames_with(angry_by((5, 0), (4, FAINT_ANGER)))
    frames.quality[:] = 0.1
    assert "anger" not in read(frames).names()


@pytest.mark.parametrize("change", [(0.5, 0), (-1.5, 0), (0, -0.6)], ids=["glare", "lights off", "out of focus"])
def test_a_change_of_the_picture_is_no_change_of_expression(change):
    frames = frames_with(angry_by((20, 0), (20, 4.7)), people=4)
    assert "anger" in read(frames).names()
    frames.look[frames.t >= 20] += change
    assert "anger" not in read(frames).names()


@given(st.integers(0, 2**32 - 1), st.sets(st.floats(0, 12), max_size=6))
def test_readings_are_explained_exactly_and_depend_neither_on_cuts_nor_on_the_future(seed, cuts):
    random = np.random.default_rng(seed)
    frames = perform([Actor(1), Actor(5, {2: None, 4: "neutral"}), Actor(9, {0: None, 3: "unreadable", 5: "joy"})], 12)
    frames.terms[:] += random.normal(0, 1.2, frames.terms.shape)
    frames.terms[:] -= frames.terms.mean(axis=2, keepdims=True)
    frames.quality[:], frames.look[:] = random.random(len(frames)), random.normal(0, 0.1, frames.look.shape)
    whole, reader = read(frames), TemporalReader(MODEL)
    pieces = Readings.join(
        [reader.update(frames.between(*span)) for span in itertools.pairwise([0, *sorted(cuts), 13])]
    )
    assert all((getattr(whole, name) == getattr(pieces, name)).all() for name in Readings.columns())

    readable = whole[np.array(whole.names()) != "unreadable"]
    logs = np.log(readable.probabilities)
    assert readable.contributions.sum(axis=1) == pytest.approx(logs.max(axis=1) - logs.mean(axis=1), abs=1e-3)


@pytest.mark.parametrize("method", ["hyperplane", "intervals", "kriging", "triangles"])
def test_it_serves_a_model_that_was_fitted_to_a_site(method):
    faces, labels = labelled_faces(12)
    model = train_model(make_estimator(method), faces, labels, "site")
    resting, other = faces[labels == "neutral"][:1], faces[labels == "fear"][:1]
    shown = [resting] * 25 + [other] + [resting] * 5
    frames = read_faces(
        [Sighting(n / 5, np.ones(1, np.int32), f["mesh"], f) for n, f in enumerate(shown)], model, (99, 99), 1
    )
    frames.expression[:], frames.quality[:] = 0, 1
    readings = TemporalReader(model).update(frames)
    assert readings.parts == (*model.parts, *PARTS)
    assert readings.contributions[24, -2] != 0 != readings.contributions[26, -1]
    assert readings.probabilities[25, EXPRESSIONS.index("fear")] < frames.probabilities[25, EXPRESSIONS.index("fear")]
