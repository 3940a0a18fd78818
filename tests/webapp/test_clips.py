import numpy as np
import pytest
from PIL import Image

from emotions import analyse
from emotions.events.drawing import COLOURS
from emotions.results import redaction
from tests.webapp.calls import API, download, get, listed, picture, upload
from tests.webapp.test_exports import frames_of, report, text_of
from webapp.analysis import results
from webapp.core.storage import names_in
from webapp.exports.models import ClipExport
from webapp.footage.recordings.models import Recording
from webapp.review.clips import exporting


def has_label(rgb, expression):
    colour = np.asarray(Image.new("RGB", (1, 1), COLOURS[expression]))
    return (np.abs(rgb.astype(int) - colour).max(axis=2) < 30).sum() > 50


def test_mien_reads_only_the_groups_faces_in_the_default_clip(api, shared, run_jobs, tmp_path):
    upload(api, shared / "data/scenes/hall.mp4")
    run_jobs()
    [alert] = listed(api, "flags/", alert=True)
    members = np.array([(person["x"], person["y"]) for person in get(api, f"flags/{alert['id']}/clip/")["people"]])
    (tmp_path / "clip.mp4").write_bytes(download(api, f"flags/{alert['id']}/clip.mp4"))

    readings = analyse(tmp_path / "clip.mp4").readings
    centres = readings.box[:, :2] + readings.box[:, 2:] / 2
    apart = np.linalg.norm(centres[:, None] - members, axis=2) / readings.box[:, 2:3]
    assert len(members) == len(alert["tracks"]) > 3
    assert apart.min(axis=1).max() < 1
    assert set(apart.argmin(axis=1)[readings.obstacle == 0]) == set(range(len(members)))


def test_a_redacted_report_and_sheet_show_only_the_people_in_an_alert(api, shared, run_jobs):
    def faces_in_report(**options):
        pdf = report(api, Recording.objects.get(), **options)
        assert ("Redacted" in text_of(pdf)) == bool(options)
        return [len(analyse(np.asarray(found.image)).readings) for page in pdf.pages for found in page.images]

    path = f"recordings/{upload(api, shared / 'data/scenes/alarm.mp4')['id']}/storyboard.png"
    run_jobs()
    alerts = listed(api, "flags/", alert=True)
    assert min(faces_in_report()) > 10
    assert 3 <= max(faces_in_report(redacted=True)) <= max(len(alert["tracks"]) for alert in alerts)

    for alert in alerts:
        api.post(f"{API}/flags/{alert['id']}/verdict/", {"status": "dismissed"})
    assert max(faces_in_report(redacted=True)) == 0
    assert [bool(analyse(picture(api, path, redacted=on)).readings) for on in (False, True)] == [True, False]
    assert [entry["detail"] for entry in listed(api, "audit/")[:2]] == ["storyboard.png, redacted", "storyboard.png"]


def test_labels_are_off_unless_asked_for_and_only_on_those_who_are_clear(api, alert):
    def labels(**options):
        frames = frames_of(download(api, f"flags/{alert.pk}/clip.mp4", **options))
        return [any(has_label(rgb[90:], name) for rgb in frames) for name in ("fear", "neutral")]

    assert labels() == [False, False]
    assert labels(labels=True)[0]
    assert labels(labels=True, redacted=False) == [True, True]
    assert listed(api, "audit/")[0]["detail"] == f"flag {alert.pk}, clip.mp4, not redacted"


def test_the_camera_and_the_clock_are_burnt_in(api, recording, alert):
    def corners():
        return [rgb[:50, :400].astype(int) for rgb in frames_of(download(api, f"flags/{alert.pk}/clip.mp4"))]

    first, second, *_ = corners()
    api.patch(f"{API}/sources/{recording.source_id}/", {"name": "北门"})
    assert np.abs(first - second)[:22].max() < 100 < np.abs(first - second)[27:].max()
    assert np.abs(first - corners()[0])[:22].max() > 100


def test_nobody_is_clear_in_a_flag_that_is_no_longer_raised(api, alert):
    api.post(f"{API}/flags/{alert.pk}/verdict/", {"status": "confirmed"})
    assert len(get(api, f"flags/{alert.pk}/clip/")["people"]) == 3
    alert.recording.flags.update(current=False)
    assert get(api, f"flags/{alert.pk}/clip/")["people"] == []


def test_footage_that_was_never_searched_is_obscured_as_if_a_face_filled_it(api, recording, monkeypatch):
    def widest_face_at(t):
        api.post(f"{API}/recordings/{recording.pk}/clip-preview/", {"start": 0, "end": 20, "t": t})
        return allowed_for.pop()

    allowed_for = []
    monkeypatch.setattr(redaction, "obscure", lambda rgb, widest_face: allowed_for.append(widest_face) or rgb)
    recording.current.chunks.filter(start__gte=10).delete()
    results.update(recording.current, status="cancelled", analysed_until=10)
    assert widest_face_at(3) < recording.height / 4 < recording.height / 2 < widest_face_at(16)


def test_the_preview_says_who_is_clear(api, recording, alert):
    clip = get(api, f"flags/{alert.pk}/clip/")
    preview = api.post(f"{API}/recordings/{recording.pk}/clip-preview/", {**clip, "t": 6}).json()
    assert [face["chosen_by"] for face in preview["faces"]] == [[0], [1], [2]] + [[]] * 7
    assert [face["clear"] for face in preview["faces"]] == [True] * 3 + [False] * 7


@pytest.mark.parametrize("span", [(0, 500), (1, 1.1), (20, 20)])
def test_any_span_is_made_in_the_background_and_goes_with_its_recording(
    api, recording, run_jobs, django_capture_on_commit_callbacks, span
):
    made = api.post(f"{API}/recordings/{recording.pk}/clips/", dict(zip(("start", "end"), span, strict=True))).json()
    assert api.get(f"{API}/clips/{made['id']}/clip.mp4").status_code == 202
    assert not listed(api, "audit/", action="exported")
    run_jobs()
    assert frames_of(download(api, f"clips/{made['id']}/clip.mp4"))
    assert len(listed(api, "audit/", action="exported")) == 1
    folder = ClipExport.objects.get().folder
    with django_capture_on_commit_callbacks(execute=True):
        api.delete(f"{API}/recordings/{recording.pk}/")
    assert names_in(folder) == []


def test_a_clip_is_kept_for_a_day(api, recording):
    old, new = (api.post(f"{API}/recordings/{recording.pk}/clips/", {"start": 0, "end": 1}).json() for _ in range(2))
    ClipExport.objects.filter(pk=old["id"]).update(created_at=recording.created_at - exporting.KEPT_FOR)
    exporting.discard_old()
    assert [export.pk for export in ClipExport.objects.all()] == [new["id"]]


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"start": 5, "end": 4}, "ends before it starts"),
        ({"start": 0, "end": 10**6}, "at most 4 hours"),
        ({"start": 50, "end": 60}, "The recording ends after"),
        ({"start": 0, "end": 1, "regions": [[0, 0, -5, 5]]}, "needs a width"),
    ],
)
def test_a_bad_clip_is_refused_with_its_cause(api, recording, form, cause):
    assert cause in api.post(f"{API}/recordings/{recording.pk}/clips/", form).json()["error"]
