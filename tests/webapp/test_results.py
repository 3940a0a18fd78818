import numpy as np
import pytest

from tests.webapp.calls import API, get, picture, share_of_footage
from tests.webapp.crowd import analyse_as_scripted, claim_analysis
from webapp.review.results import decoding, flag_pictures, pictures, timelines


@pytest.mark.parametrize(("buckets", "step"), [(600, 0.2), (50, 0.4), (20, 1), (10, 2)])
def test_the_timeline_tells_the_same_story_at_every_zoom(api, recording, buckets, step):
    timeline = get(api, f"recordings/{recording.pk}/timeline/", buckets=buckets)
    fear, afraid = timeline["labels"].index("fear"), [6 <= i * step + 1e-6 < 10 for i in range(round(20 / step))]
    assert timeline["step"] == pytest.approx(step)
    assert timeline["mix"][fear] == [3 if now else 0 for now in afraid]
    assert set(timeline["faces"]) == set(timeline["readable"]) == {10}
    assert timeline["arousal"][afraid.index(True)] > 0.2 > timeline["arousal"][0]
    assert [lane["track"] for lane in timeline["lanes"]] == list(range(1, 11))
    assert [cell == fear for cell in timeline["lanes"][0]["cells"]] == afraid
    assert [flag["expression"] for flag in timeline["flags"]] == ["fear", "anger"]


def test_a_window_of_the_timeline(api, recording):
    timeline = get(api, f"recordings/{recording.pk}/timeline/", start=13.1, end=15)
    assert (timeline["start"], len(timeline["faces"])) == (13, 10)
    assert timeline["mix"][timeline["labels"].index("anger")] == [0] * 5 + [3] * 5
    assert [flag["expression"] for flag in timeline["flags"]] == ["anger"]
    assert get(api, f"recordings/{recording.pk}/timeline/", start=500)["lanes"] == []


def test_readings_of_a_window_across_chunks(api, recording):
    found = get(api, f"recordings/{recording.pk}/readings/", start=4.5, end=6.1, outlines=True)
    assert sorted(set(found["t"])) == [4.6, 4.8, 5, 5.2, 5.4, 5.6, 5.8, 6]
    assert [found["labels"][code] for code in found["expression"][-10:]] == ["fear"] * 3 + ["neutral"] * 7
    assert np.shape(found["outline"]) == (80, 2 * len(get(api, "vocabulary/")["landmarks"]))
    assert get(api, f"recordings/{recording.pk}/readings/", start=30)["t"] == []


@pytest.mark.parametrize(
    "query", ["readings/?end=61", "readings/?start=nan", "timeline/?start=5&end=5", "frame.jpg?box=1,2"]
)
def test_bad_windows_are_refused(api, recording, query):
    assert api.get(f"{API}/recordings/{recording.pk}/{query}").status_code == 400


def test_why_gives_the_evidence_of_the_nearest_reading(api, recording):
    why = get(api, f"recordings/{recording.pk}/reading/", track=2, t=7.03)
    assert (why["t"], why["expression"], why["most_probable"]) == (7, "fear", "fear")
    assert sum(part["value"] for part in why["contributions"]) == pytest.approx(why["score"])
    assert len(why["shapes"]) == 7
    x, y, side, _ = why["picture_box"]
    assert all(x < px < x + side and y < py < y + side for px, py in why["points"])
    assert {point["expression"] for point in why["path"]} == {"neutral", "fear"}
    assert api.get(f"{API}/recordings/{recording.pk}/reading/?track=99&t=7").status_code == 404


def test_a_correction_shows_survives_a_new_analysis_and_can_be_taken_back(api, recording):
    def shown():
        found = get(api, f"{path}readings/", start=7, end=7.1)
        return found["labels"][found["expression"][1]], found["corrected"]

    path = f"recordings/{recording.pk}/"
    assert api.post(f"{API}/{path}corrections/", {"track": 2, "t": 7, "expression": "bored"}).status_code == 400
    for expression in ("surprise", "unreadable"):
        correction = api.post(f"{API}/{path}corrections/", {"track": 2, "t": 7, "expression": expression}).json()
        assert shown() == (expression, [1])
    assert get(api, f"{path}corrections/") == [get(api, f"{path}reading/", track=2, t=7)["correction"]]
    assert correction["read_as"] == "fear"

    api.post(f"{API}/{path}retry/")
    recording.refresh_from_db()
    analyse_as_scripted(claim_analysis(recording), recording)
    assert shown() == ("unreadable", [1])
    api.delete(f"{API}/{path}corrections/{correction['id']}/")
    assert shown() == ("fear", [])


def test_a_moment_with_no_faces_is_drawn_too(api, recording):
    recording.current.chunks.all().delete()
    for options in ({"anonymous": True}, {"annotated": True}):
        assert picture(api, f"recordings/{recording.pk}/frame.jpg", t=7, **options).shape[:2] == (720, 1280)


def test_pictures_show_the_footage_unless_anonymous(api, recording, alert):
    wanted = [
        (f"recordings/{recording.pk}/thumbnail.jpg", {}, (270, 480)),
        (f"recordings/{recording.pk}/frame.jpg", {"t": 7, "annotated": True, "flag": alert.pk}, (720, 1280)),
        (f"recordings/{recording.pk}/frame.jpg", {"t": 7, "box": "40,80,100,100", "width": 200}, (200, 200)),
        (f"flags/{alert.pk}/before.jpg", {}, (480, 640)),
        (f"flags/{alert.pk}/after.jpg", {"track": 2}, (160, 160)),
    ]
    for path, options, size in wanted:
        plain, anonymous = picture(api, path, **options), picture(api, path, anonymous=True, **options)
        assert plain.shape[:2] == anonymous.shape[:2] == size
        assert share_of_footage(plain) > 0.9
        assert share_of_footage(anonymous) == 0
        assert anonymous.max() > 100, "faces are drawn"


@pytest.mark.parametrize(
    ("times", "shown"),
    [
        ([0, 0.2, 0.4, 1.0], [0, 0.2, 0.4, None, None, 1.0]),
        ([0, 0.5, 1.0], [0, 0, 0.5, 0.5, 0.5, 1.0]),
        ([0, 0.199, 0.401, 0.6, 0.799, 1.0], [0.199, 0.199, 0.401, 0.799, 0.799, 1.0]),
        ([], [None] * 6),
    ],
    ids=["people leave", "two frames a second", "jitter", "nobody"],
)
def test_each_tick_of_a_timeline_shows_one_sample(times, shown):
    t = np.repeat(times, 2)
    ticks, rows = timelines.held(t, np.arange(6))
    assert [t[rows[ticks == tick]].tolist() for tick in range(6)] == [[] if s is None else [s, s] for s in shown]


def test_all_pictures_of_a_flag_cost_one_pass_over_the_video_and_show_what_single_ones_do(alert, monkeypatch):
    passes, frames_at = [], decoding.frames_at
    monkeypatch.setattr(decoding, "frames_at", lambda *arguments: passes.append(1) or frames_at(*arguments))
    subjects = [(moment, track) for moment in ("before", "after") for track in (None, *alert.tracks)]
    together = [flag_pictures.picture_of(alert, moment, False, track=track) for moment, track in subjects]
    assert len(passes) == 1
    for (moment, track), cut in zip(subjects, together, strict=True):
        t, box = flag_pictures.place_of(alert, moment, track)
        assert cut == pictures.frame(alert.recording, t, anonymous=False, width=cut.width, box=box)


def test_no_browser_may_show_footage_without_asking(api, recording, alert):
    path = f"{API}/recordings/{recording.pk}/"
    for address in (f"{path}video", f"{path}thumbnail.jpg", f"{API}/flags/{alert.pk}/after.jpg"):
        assert api.get(address)["Cache-Control"] == "no-store"
    frame = api.get(f"{path}frame.jpg?t=1")
    assert "no-cache" in frame["Cache-Control"]
    again = {"If-None-Match": frame["ETag"]}
    assert api.get(f"{path}frame.jpg?t=1", headers=again).status_code == 304
    api.delete(path)
    assert api.get(f"{path}frame.jpg?t=1", headers=again).status_code == 404
