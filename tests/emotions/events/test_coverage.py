from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from emotions.analysis import analyse
from emotions.classifiers.files import load_model
from emotions.events.coverage import Coverage, CoverageMeter
from emotions.events.coverage_wording import advice_on, sentence_on
from emotions.events.flags import FlagSettings
from emotions.expressions import UNREADABLE
from emotions.media.files import open_media
from emotions.readings import OBSTACLES
from emotions.samples import samples_at
from tests.footage import encode
from tests.scripts import VIDEO, Actor, perform


def coverage_of(actors, seconds=20, rate=5, info=VIDEO, obstacle=1, cuts=(), **settings):
    readings, meter = perform(actors, seconds, rate), CoverageMeter(info, FlagSettings(**settings))
    readings.obstacle[readings.expression == UNREADABLE] = obstacle
    times, edges = np.arange(max(seconds * rate, 1)) / rate, [0, *sorted(cuts), max(seconds, 1)]
    for start, end in pairwise(edges):
        meter.update(readings.between(start, end), samples_at(times[(times >= start) & (times < end)]), end)
    return meter.total.coverage()


def three(changes):
    return [Actor(x, changes) for x in (1, 4, 7)]


@seed(13)
@given(
    st.lists(st.lists(st.sampled_from(["neutral", "unreadable", None]), min_size=6, max_size=6), max_size=5),
    st.sampled_from([1, 3, 5]),
    st.integers(2, 4),
    st.sets(st.integers(1, 5)),
)
def test_the_shares_are_those_of_the_script_at_any_rate_and_in_any_chunks(scripts, rate, size, cuts):
    actors = [Actor(1 + place, dict(enumerate(script))) for place, script in enumerate(scripts)]
    readable = np.array([sum(script[second] == "neutral" for script in scripts) for second in range(6)])
    coverage = coverage_of(actors, 6, rate, group_size=size, cuts=cuts)
    assert coverage.faces == pytest.approx((readable >= 1).mean(), abs=1e-3)
    assert coverage.group == pytest.approx((readable >= size).mean(), abs=1e-3)
    assert (coverage.reason is None) == (coverage.level == "good")
    assert coverage == coverage_of(actors, 6, rate, group_size=size)


@pytest.mark.parametrize("obstacle", range(1, len(OBSTACLES)))
def test_every_obstacle_is_a_reason_with_words_and_advice(obstacle):
    coverage = coverage_of([Actor(10), *three({0: "unreadable"})], obstacle=obstacle)
    assert coverage == Coverage(1, 0, "none", OBSTACLES[obstacle])
    assert OBSTACLES[obstacle] in sentence_on(coverage)
    assert advice_on(coverage)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({}, None),
        ({"group_size": 4}, "too few people together"),
        ({"reach": 2}, "too few people together"),
        ({"ignored_zones": (((0, 0), (0.1, 0), (0.1, 1), (0, 1)),)}, "too few people together"),
        ({"ignored_zones": (((0, 0), (1, 0), (1, 1), (0, 1)),)}, "in ignored zones"),
    ],
)
def test_it_follows_the_settings(settings, reason):
    assert coverage_of(three({}), **settings).reason == reason


@pytest.mark.parametrize("rate", [1, 3, 5])
def test_stray_samples_are_no_group_and_a_few_seconds_are_partial(rate):
    strays = {t + offset: name for t in range(0, 20, 2) for offset, name in [(0, "neutral"), (0.1, None)]}
    assert coverage_of(three(strays), rate=rate).level == "none"
    partial = coverage_of(three({4: None}), rate=rate)
    assert (partial.level, partial.group) == ("partial", 0.2)
    assert "only 20% of the time" in sentence_on(partial)


def test_each_photo_counts_once():
    assert coverage_of(three({}), 0, info=replace(VIDEO, kind="photo")) == Coverage(1, 1, "good", None)
    sequence = coverage_of(three({1: None}), 4, 1, replace(VIDEO, kind="sequence"))
    assert sequence == Coverage(0.25, 0.25, "partial", "no face found")


@pytest.mark.parametrize(
    ("grey", "moves", "reason"), [(8, False, "too dark"), (120, False, "nobody in view"), (120, True, "no face found")]
)
def test_without_a_face_the_picture_gives_the_reason(tmp_path, grey, moves, reason):
    pictures = np.full((25, 96, 128, 3), grey, np.uint8)
    for number, picture in enumerate(pictures):
        picture[40:60, 4 * number * moves :][:, :10] = 0
    analysis = analyse(open_media(encode(tmp_path / "room.mp4", pictures, rate=5)), load_model())
    assert analysis.coverage == Coverage(0, 0, "none", reason)
