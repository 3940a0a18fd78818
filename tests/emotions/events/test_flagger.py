import itertools
import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from emotions.events.flagger import Flagger
from emotions.events.flags import FlagSettings
from emotions.expressions import EXPRESSIONS, NEGATIVE
from tests.scripts import VIDEO, Actor, perform

AFRAID = {5: "fear", 10: "neutral"}


def flags_of(actors, seconds=14, rate=5, info=VIDEO, **settings):
    flagger = Flagger(info, FlagSettings(**settings))
    flagger.update(perform(actors, seconds, rate))
    flagger.finish()
    return flagger.flags


def alerts_of(*arguments, **settings):
    return [(flag.kind, flag.tracks) for flag in flags_of(*arguments, **settings) if flag.is_alert]


def kinds_of(*actors):
    return {flag.kind for flag in flags_of(actors)}


def test_neighbours_who_turn_together_give_one_flag_with_its_evidence():
    (flag,) = flags_of([Actor(1, AFRAID), Actor(4, AFRAID), Actor(7, AFRAID), Actor(9), Actor(20)])
    assert (flag.kind, flag.tracks, flag.expression, flag.open) == ("group_shift", [1, 2, 3], "fear", False)
    assert flag.sentence == "3 people on the left: neutral to fear"
    assert (flag.start, flag.end) == (pytest.approx(5, abs=0.5), pytest.approx(10, abs=0.5))
    assert 5 < flag.raised_at <= 5.8
    assert flag.box == (40, 200, 280, 48)
    for member in flag.evidence.members:
        assert member.after - member.before >= flag.evidence.threshold
        assert member.before_t < 5 <= member.after_t
    json.dumps(flag.as_dict())


@pytest.mark.parametrize("rate", [0.5, 1, 2, 5, 25])
def test_a_group_is_found_at_any_rate(rate):
    assert alerts_of([Actor(x, AFRAID) for x in (1, 4, 7)], rate=rate) == [("group_shift", [1, 2, 3])]


@pytest.mark.parametrize(
    "actors",
    [
        pytest.param([Actor(x, AFRAID) for x in (1, 4)], id="two"),
        pytest.param([Actor(x, AFRAID) for x in (1, 7, 13)], id="scattered"),
        pytest.param([Actor(x, {5: "joy"}) for x in (1, 4, 7)], id="smiling"),
        pytest.param([Actor(x, {5: "surprise"}, 0.6, otherwise="fear") for x in (1, 4, 7)], id="surprised"),
        pytest.param(
            [Actor(x, {5: "fear"}, 0.7, otherwise="surprise") for x in (1, 4, 7)], id="between fear and surprise"
        ),
        pytest.param([Actor(x, {5: "unreadable"}) for x in (1, 4, 7)], id="unreadable"),
        pytest.param([Actor(x, {5: "fear", 5.2: "neutral"}) for x in (1, 4, 7)], id="one bad frame"),
        pytest.param([Actor(x, {1 + x: "fear", 9 + x: "neutral"}) for x in (1, 4, 7)], id="one by one"),
        pytest.param([Actor(1, AFRAID), Actor(4, AFRAID), Actor(7, {0: "anger"})], id="one was always so"),
    ],
)
def test_no_alert(actors):
    assert alerts_of(actors) == []


def test_sadness_that_turns_to_fear_is_a_turn():
    assert alerts_of([Actor(1, AFRAID), Actor(4, AFRAID), Actor(7, {0: "sadness", 5: "fear"})]) == [
        ("group_shift", [1, 2, 3])
    ]


def test_one_brief_face_completes_a_group_but_two_do_not():
    brief = {5: "fear", 5.3: "neutral"}
    assert alerts_of([Actor(1, AFRAID), Actor(4, AFRAID), Actor(7, brief)]) == [("group_shift", [1, 2, 3])]
    assert alerts_of([Actor(1, AFRAID), Actor(4, brief), Actor(7, brief)]) == []


def test_a_face_without_a_negative_label_is_in_no_flag():
    flags = flags_of([Actor(1, AFRAID), Actor(4, AFRAID), Actor(7, AFRAID, sure=0.45)], sensitivity=1)
    assert [flag.tracks for flag in flags] == [[1], [2]]


@pytest.mark.parametrize("size", [6, 20, 40])
@pytest.mark.parametrize("shown", ["surprise", "joy"])
def test_a_few_misread_faces_among_many_surprised_or_cheering_ones_are_no_alert(size, shown):
    misread = [Actor(x, {5: "fear"}, 0.9, otherwise=shown) for x in (1, 2, 3)]
    others = [Actor(2 + n / 8, {5: shown}) for n in range(size - 2)]
    assert alerts_of(misread + others) == []
    assert len(alerts_of(misread + [Actor(other.x) for other in others])) == 1


def test_a_few_surprised_faces_do_not_hide_a_frightened_crowd():
    assert len(alerts_of([Actor(n / 2, {5: "fear" if n % 5 else "surprise"}) for n in range(40)])) == 1


def test_one_episode_is_one_note_and_talk_is_none():
    assert [flag.kind for flag in flags_of([Actor(1, {5: "anger"})])] == ["sudden_shift"]
    assert flags_of([Actor(1, {3: "anger", 3.6: "neutral", 6: "surprise", 7: "joy", 8: "surprise", 9: "joy"})]) == []


def test_fear_that_spreads_stays_one_alert():
    actors = [Actor(1 + 3 * n, {5 + max(n - 2, 0) * 1.2: "fear"}) for n in range(7)]
    assert alerts_of(actors, 30) == [("group_shift", list(range(1, 8)))]


def test_two_places_or_two_times_are_two_alerts():
    assert len(alerts_of([Actor(x, AFRAID) for x in (1, 3, 5, 15, 17, 19)])) == 2
    assert len(alerts_of([Actor(x, AFRAID | {20: "anger"}) for x in (1, 3, 5)], 25)) == 2


def test_a_bystander_whose_face_flickers_does_not_join():
    bystander = Actor(9, {6.5: "anger", 7.5: "neutral"})
    assert alerts_of([*(Actor(x, AFRAID) for x in (1, 4, 7)), bystander]) == [("group_shift", [1, 2, 3])]


def test_a_crowd_whose_corners_turn_first_is_one_alert():
    corners = [Actor(x, {5: "fear"}) for x in (1, 2, 3, 15, 16, 17)]
    assert len(alerts_of([*corners, *(Actor(x, {5.4: "fear"}) for x in (7, 11))])) == 1


def test_a_slow_camera_needs_two_frames_of_a_group_that_turns_within_a_second():
    turns = [Actor(x, {t: "anger", t + 2: "neutral"}) for x, t in ((1, 5), (4, 5), (7, 6))]
    assert len(alerts_of(turns, rate=1)) == 1
    assert alerts_of([Actor(x, {5: "anger", 6: "neutral"}, sure=0.85) for x in (1, 4, 7)], rate=1) == []


def test_more_people_may_take_longer_to_turn():
    one_by_one = [Actor(1 + 3 * n, {5 + 1.6 * n: "anger"}, sure=0.8) for n in range(4)]
    assert (alerts_of(one_by_one[:3]), alerts_of(one_by_one)) == ([], [("group_shift", [1, 2, 3, 4])])


def test_an_alert_that_never_ends_does_not_swallow_the_next_event():
    lasting, later = ([Actor(x, {t: "anger"}) for x in places] for t, places in ((5, (1, 3, 5)), (30, (7, 9, 11))))
    assert alerts_of(lasting + later, 35) == [("group_shift", [1, 2, 3]), ("group_shift", [4, 5, 6])]


def test_stern_faces_that_stop_laughing_have_not_turned():
    assert alerts_of([Actor(x, {0: "anger", 6: "joy", 10: "anger"}, sure=0.7) for x in (1, 4, 7)]) == []


def test_a_group_that_arrives_afraid_is_high_intensity():
    assert alerts_of([Actor(x, {0: None, 3 + x / 5: "fear"}) for x in (1, 4, 7)]) == [("high_intensity", [1, 2, 3])]
    assert alerts_of([Actor(x, {0: "fear"}, sure=0.4) for x in (1, 4, 7)]) == []


def test_a_group_that_grows_afraid_one_by_one_and_stays_so_is_high_intensity():
    assert alerts_of([Actor(x, {1 + x: "fear"}) for x in (1, 4, 7)], 20) == [("high_intensity", [1, 2, 3])]


def test_a_photo_gives_its_group_and_its_single_faces():
    actors = [Actor(x, {0: name}) for x, name in [(1, "fear"), (4, "anger"), (7, "fear"), (9, "joy"), (20, "anger")]]
    flags = flags_of(actors, 0, info=replace(VIDEO, kind="photo"))
    assert [(flag.kind, flag.tracks) for flag in flags] == [("high_intensity", [1, 2, 3]), ("high_intensity", [5])]


def test_sudden_shift():
    assert kinds_of(Actor(1, AFRAID, sure=0.6)) == {"sudden_shift"}
    assert kinds_of(Actor(1, {0: "anger"})) == {"high_intensity"}
    assert kinds_of(Actor(1, {5: "joy"})) == set()


def test_rapid_change():
    assert "rapid_change" in kinds_of(Actor(1, {3: "joy", 4.2: "anger", 5.4: "joy", 6.6: "fear"}))
    assert "rapid_change" not in kinds_of(Actor(1, {1: "joy", 5: "anger", 9: "joy", 13: "fear"}))
    assert kinds_of(Actor(1, {3: "joy", 4.2: "neutral", 5.4: "joy", 6.6: "neutral"})) == set()


def test_inconsistency():
    assert kinds_of(Actor(1, {0: "joy"}, disagreement=0.8)) == {"inconsistency"}
    assert kinds_of(Actor(1, {0: "joy"}, disagreement=0.3)) == set()
    assert kinds_of(Actor(1, {0: "joy", 1: None}, disagreement=0.8)) == set()


def test_settings():
    faint, plain = ([Actor(x, AFRAID, sure) for x in (1, 4, 7)] for sure in (0.52, 0.95))
    brief = [Actor(x, {5: "fear", 5.5: "neutral"}) for x in (1, 4, 7)]
    assert (len(alerts_of(faint, sensitivity=0)), len(alerts_of(faint))) == (0, 1)
    assert (len(alerts_of(brief)), len(alerts_of(brief, sensitivity=1))) == (0, 1)
    assert alerts_of(plain, group_size=4) == alerts_of(plain, reach=2) == []
    assert alerts_of(plain[:2], group_size=2) == [("group_shift", [1, 2])]
    assert alerts_of(plain, ignored_zones=(((0, 0), (0.3, 0), (0, 1)),)) == []
    assert len(alerts_of(plain, ignored_zones=(((0, 0), (0.3, 0), (0, 0.3)),))) == 1


changes = st.dictionaries(
    st.integers(0, 40).map(lambda n: n / 2), st.sampled_from([*EXPRESSIONS, "fear", "unreadable", None])
)
crowds = st.lists(
    st.builds(Actor, st.integers(0, 8), changes, st.floats(0.5, 1), st.floats(0, 1)), min_size=3, max_size=6
)


@pytest.mark.parametrize("gap", [1.4, 2.2, 2.8])
def test_an_alert_that_goes_on_after_a_gap_in_the_footage_stays_one(gap):
    readings, flagger = perform([Actor(place, {5: "fear", 14: "neutral"}) for place in (1, 3, 5)], 20), Flagger(VIDEO)
    flagger.update(readings[(readings.t < 6.1) | (readings.t > 6 + gap)])
    [alert] = [flag for flag in flagger.flags if flag.is_alert]
    assert (alert.end, alert.open) == (pytest.approx(14, abs=0.6), False)


@given(crowds, st.sets(st.floats(0, 20), max_size=8))
def test_flags_do_not_depend_on_how_readings_are_cut_or_on_the_future(actors, cuts):
    readings, flagger, told = perform(actors, 20), Flagger(VIDEO), {}
    for start, end in itertools.pairwise([0, *sorted(cuts), 21]):
        for flag in flagger.update(readings.between(start, end)):
            assert flag.number in told or start <= flag.raised_at < end
            told[flag.number] = flag.as_dict()
    told |= {flag.number: flag.as_dict() for flag in flagger.finish()}
    assert list(told.values()) == [flag.as_dict() for flag in flags_of(actors, 20)]
    assert all(flag.start <= flag.raised_at <= flag.end for flag in flagger.flags)


@given(crowds)
def test_every_flag_tells_what_the_readings_say(actors):
    readings = perform(actors, 20)
    labels = dict(zip(zip(readings.track.tolist(), readings.t.tolist(), strict=True), readings.names(), strict=True))
    for flag in flags_of(actors, 20):
        members = flag.evidence.members
        assert flag.expression in [member.after_expression for member in members]
        for member in members:
            assert member.before_expression == labels[member.track, member.before_t]
            assert member.after_expression == labels[member.track, member.after_t]
            if flag.kind in ("group_shift", "sudden_shift"):
                assert member.after - member.before >= flag.evidence.threshold
            if flag.is_alert:
                during = readings.between(flag.start, flag.end + 0.01)
                assert set(during[during.track == member.track].names()) & set(NEGATIVE)
