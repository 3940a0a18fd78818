import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emotions.results.redaction import FACE, Person, Redactor, obscure

NOISE = np.random.default_rng(0).integers(0, 256, (360, 640, 3), np.uint8)
FIRST = Person(0, 120, 125)


def faces(*paths, covered=()):
    """Each path gives a track's left edge at a time, or None while it is not seen."""
    rows = [
        (t, track, (x, 100, 40, 50), t in covered)
        for t in (np.arange(30) / 5).tolist()
        for track, path in enumerate(paths)
        if (x := path(t)) is not None
    ]
    return np.array(rows, FACE)


def is_clear(redactor, t, x, y=125):
    patch = np.s_[y - 5 : y + 5, x - 5 : x + 5]
    return bool((redactor.draw(NOISE, t)[patch] == NOISE[patch]).all())


def test_only_the_chosen_face_and_region_are_clear():
    redactor = Redactor(faces(lambda t: 100 + 20 * t, lambda t: 400), 640, [FIRST], [(500, 200, 50, 50)])
    same = (redactor.draw(NOISE, 2.1) == NOISE).all(axis=2)
    assert same[110:140, 150:174].all() and same[200:250, 500:550].all()
    same[93:157, 136:188] = same[200:250, 500:550] = False
    assert same.mean() < 1e-4


@pytest.mark.parametrize(("gap", "comes_back"), [((2,), True), ((2, 2.2, 2.4, 2.6, 2.8), False)])
def test_a_lost_face_is_obscured_and_after_a_long_gap_may_be_another(gap, comes_back):
    found = faces(lambda t: None if t in gap else 100, lambda t: 400)
    redactor = Redactor(found, 640, [FIRST])
    assert [is_clear(redactor, t, 120) for t in (1.8, 1.9, 2, 2.1, 4)] == [True, False, False, False, comes_back]
    assert is_clear(Redactor(found, 640, [FIRST, Person(5, 120, 125)]), 4, 120)


def test_a_number_that_jumps_to_another_face_is_not_followed():
    redactor = Redactor(faces(lambda t: 100 if t < 2 else 160), 640, [FIRST])
    assert [bool(redactor.windows(t)) for t in (1.8, 1.9, 2, 3)] == [True, False, False, False]


def test_a_face_is_obscured_beside_another_and_after_they_cross():
    brushing = Redactor(faces(lambda t: 100, lambda t: 140 + 40 * abs(t - 3)), 640, [FIRST])
    crossing = Redactor(faces(lambda t: 100, lambda t: 220 - 40 * t), 640, [FIRST])
    assert [is_clear(brushing, t, 120) for t in (1, 3, 5.6)] == [True, False, True]
    assert [is_clear(crossing, t, 120) for t in (1, 3, 5.6)] == [True, False, False]


def test_a_covered_face_is_obscured():
    redactor = Redactor(faces(lambda t: 100, covered=(2,)), 640, [FIRST])
    assert [is_clear(redactor, t, 120) for t in (1.8, 2, 2.2)] == [True, False, True]


@given(st.floats(-100, 700), st.floats(0, 7), st.lists(st.floats(-700, 700), min_size=4, max_size=4))
def test_faces_and_regions_may_lie_anywhere(x, t, region):
    redactor = Redactor(faces(lambda t: x), 640, [Person(0, x + 20, 125)], [region])
    assert redactor.draw(NOISE, t).shape == NOISE.shape


@pytest.mark.parametrize(("width", "found"), [(40, 0), (180, 0), (340, 340)])
def test_no_detail_is_left_at_the_size_of_an_eye(width, found):
    """Stripes, eight pairs to a face."""
    stripes = 128 + 100 * np.sin(2 * np.pi * 8 * np.arange(640) / width)
    left = obscure(np.broadcast_to(stripes[:, None], NOISE.shape).astype(np.uint8), found)
    kept = np.cov(left[0, :, 0], stripes)[0, 1] / stripes.var()
    assert abs(kept) < 0.02
