from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emotions.analysis import analyse_chunks
from emotions.events.drawing import annotate
from emotions.events.flags import FlagSettings
from emotions.events.timeline import summarise
from emotions.expressions import EXPRESSIONS, UNREADABLE
from emotions.inference import Chunk
from tests.scripts import MODEL, VIDEO, Actor, perform


def storyboard_of(actors, seconds, info=VIDEO, on_readings=lambda readings, until: None):
    chunks = [Chunk(0, seconds, False, perform(actors, seconds))]
    return analyse_chunks(info, MODEL, chunks, on_readings, FlagSettings()).storyboard


def test_an_alert_is_shown_before_at_and_after():
    before, at, after = (
        s for s in storyboard_of([Actor(x, {9: "fear", 14: "neutral"}) for x in (1, 4, 7)], 30) if s.flag
    )
    assert before.t < 9 < at.t < 14 < after.t
    assert at.caption == "3 people on the left: neutral to fear"


def test_a_calm_clip_shows_its_main_change():
    captions = [scene.caption for scene in storyboard_of([Actor(1), Actor(4, {20: "joy"}), Actor(7, {20: "joy"})], 40)]
    assert captions[:2] == ["3 people: neutral", "3 people: 2 joy, 1 neutral"]


def test_a_clip_with_no_faces_says_so():
    assert [scene.caption for scene in storyboard_of([], 9)] == ["No faces were found in this clip"] * 3


def test_a_photo_is_one_scene():
    assert [s.caption for s in storyboard_of([Actor(1, {0: "joy"})], 0, replace(VIDEO, kind="photo"))] == [
        "1 person: joy"
    ]


@pytest.mark.parametrize("alerts", [5, 12, 30])
def test_many_alerts_each_get_a_frame_while_there_is_room(alerts):
    changes = {12 * n + offset: name for n in range(alerts) for offset, name in [(6, "fear"), (9, "neutral")]}
    scenes = storyboard_of([Actor(x, changes) for x in (1, 4, 7)], 12 * alerts)
    assert len(scenes) <= 24
    assert len({scene.flag for scene in scenes} - {None}) == min(alerts, 24)


@given(st.floats(0.04, 40), st.dictionaries(st.integers(0, 40), st.sampled_from([*EXPRESSIONS, None])))
def test_a_clip_has_3_to_24_frames_inside_it_in_order(seconds, changes):
    times = [scene.t for scene in storyboard_of([Actor(x, changes) for x in (1, 4, 7)], seconds)]
    assert 3 <= len(times) <= 24
    assert times == sorted(times)
    assert 0 <= times[0] <= times[-1] < seconds


def test_a_second_is_summed_up_by_its_most_frequent_expression():
    rows = summarise(perform([Actor(1, {0.4: "joy", 1: "unreadable"})], 2))
    assert rows[["second", "expression"]].tolist() == [(0, EXPRESSIONS.index("joy")), (1, UNREADABLE)]
    assert rows["valence"] == pytest.approx([0.95 * 3 / 5, 0], abs=1e-3)


def test_an_anonymous_drawing_does_not_depend_on_the_picture():
    readings, noise = (
        perform([Actor(1), Actor(4)], 0),
        np.random.default_rng(0).integers(0, 255, (2, 500, 1000, 3), np.uint8),
    )
    assert (annotate(noise[0], readings, anonymous=True) == annotate(noise[1], readings, anonymous=True)).all()
    assert 0 < (annotate(noise[0], readings) != noise[0]).mean() < 0.05


def test_a_caption_counts_the_frame_that_is_shown_and_not_its_second():
    flicker = {t + offset: name for t in range(9) for offset, name in [(0, "surprise"), (0.3, "joy")]}
    actors = [Actor(1, flicker), Actor(9), Actor(18, {4.1: None})]
    pieces = []
    scenes = storyboard_of(actors, 9, on_readings=lambda readings, until: pieces.append(readings))
    (readings,) = pieces
    assert len(set(readings[readings.track == 1].between(5, 6).names())) > 1
    for scene in scenes:
        shown = readings[readings.t == scene.t].names()
        assert scene.caption.startswith(f"{len(shown)} people")
        counts = [f"{shown.count(name)} {name}" for name in set(shown)] if len(set(shown)) > 1 else shown[:1]
        assert sorted(scene.caption.split(": ")[1].split(", ")) == sorted(counts)


@pytest.mark.parametrize(("first", "then"), [("fear", "neutral"), ("neutral", "fear"), ("unreadable", "neutral")])
def test_a_tied_second_is_summed_up_by_what_it_began_with(first, then):
    readings = perform([Actor(1, {0: first, 0.5: then})], 1, rate=4)
    assert summarise(readings)["expression"].tolist() == [readings.expression[0]]
