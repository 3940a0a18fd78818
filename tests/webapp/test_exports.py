import csv
import io
import json
import re
from urllib.parse import unquote

import av
import numpy as np
import pytest
from pypdf import PdfReader

from tests.webapp.calls import API, download, get, picture, share_of_footage, upload
from webapp.exports import sheets


def table(api, path):
    return list(csv.DictReader(io.StringIO(download(api, path).decode("utf-8-sig"), newline="")))


def report(api, recording, **options):
    return PdfReader(io.BytesIO(download(api, f"recordings/{recording.pk}/report.pdf", **options)))


def text_of(pdf):
    return "\n".join(page.extract_text() for page in pdf.pages)


def frames_of(clip):
    with av.open(io.BytesIO(clip)) as container:
        assert not container.streams.audio
        return [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]


def test_the_document_has_readings_flags_and_verdicts(api, recording, alert):
    api.post(f"{API}/flags/{alert.pk}/verdict/", {"status": "confirmed"})
    document = json.loads(download(api, f"recordings/{recording.pk}/export.json"))
    assert (document["file"], document["media"]["duration"], document["sha256"]) == ("gate.mp4", 20, recording.sha256)
    assert [len(track["samples"]) for track in document["tracks"]] == [100] * 10
    assert [(flag["tracks"], flag["status"]) for flag in document["flags"]] == [
        ([1, 2, 3], "confirmed"),
        ([8, 9, 10], "open"),
    ]
    assert len(document["storyboard"]) >= 3


def test_the_table_of_readings_agrees_with_the_why(api, recording):
    api.post(f"{API}/recordings/{recording.pk}/corrections/", {"track": 2, "t": 7, "expression": "surprise"})
    rows = table(api, f"recordings/{recording.pk}/readings.csv")
    [row] = [row for row in rows if row["corrected to"]]
    why = get(api, f"recordings/{recording.pk}/reading/", track=2, t=7)
    assert (len(rows), row["t"], row["track"], row["expression"]) == (1000, "7.000", "2", "fear")
    expected = {
        **why["probabilities"],
        **why["pose"],
        **{shape["name"]: shape["value"] for shape in why["shapes"]},
        **dict(zip(("x", "y", "width", "height"), why["box"], strict=True)),
        **{name: why[name] for name in ("quality", "valence", "arousal")},
    }
    assert {name: float(row[name]) for name in expected} == pytest.approx(expected, abs=0.006)


def test_the_report_names_source_model_hash_and_verdict(api, recording, alert):
    api.patch(f"{API}/recordings/{recording.pk}/", {"started_at": "2026-05-01T14:03:00"})
    api.post(f"{API}/flags/{alert.pk}/verdict/", {"status": "confirmed"})
    text = text_of(report(api, recording))
    wanted = ("Uploads", recording.current.model_name, recording.sha256, "Confirmed by admin", "2026-05-01 14:03:0")
    assert [part for part in wanted if part not in text] == []


@pytest.mark.parametrize("text", ["<b>x</b>", "=1+1", "Натовп біля ґанку, «їжак»", '**x** {nb} "y"'])
def test_what_people_wrote_stays_text(api, recording, alert, text):
    api.patch(f"{API}/recordings/{recording.pk}/", {"name": f"{text}.mp4"})
    api.post(f"{API}/flags/{alert.pk}/verdict/", {"note": text})
    api.patch(f"{API}/recordings/{recording.pk}/storyboard/{recording.scenes.first().pk}/", {"caption": text})
    assert text_of(report(api, recording, anonymous=True)).count(text) == 3

    row, marked = table(api, f"recordings/{recording.pk}/flags.csv")[0], "'=1+1" if text == "=1+1" else text
    assert (row["note"], row["recording"]) == (marked, f"{marked}.mp4")

    header = api.get(f"{API}/recordings/{recording.pk}/flags.csv")["Content-Disposition"]
    assert header.isascii()
    assert f"{text} flags.csv" in unquote(header).replace('\\"', '"')


@pytest.mark.parametrize("anonymous", [False, True])
def test_anonymous_exports_hold_no_pixel_of_the_footage(api, recording, alert, anonymous):
    in_report = [np.asarray(i.image) for page in report(api, recording, anonymous=anonymous).pages for i in page.images]
    sheet = picture(api, f"recordings/{recording.pk}/storyboard.png", anonymous=anonymous)
    in_clip = frames_of(download(api, f"flags/{alert.pk}/clip.mp4", anonymous=anonymous))
    assert len(in_report) == recording.scenes.count()
    assert in_clip
    assert {share_of_footage(rgb) > 0 for rgb in [*in_report, sheet, *in_clip]} == {not anonymous}


@pytest.mark.parametrize("anonymous", [False, True])
def test_a_flag_in_a_photo_has_its_pictures_and_clip(api, alert, photo, run_jobs, anonymous):
    alert.recording_id, alert.start, alert.end = upload(api, photo)["id"], 0, 0
    run_jobs()
    alert.evidence["members"][0]["after_t"] = 0
    alert.save()
    assert picture(api, f"flags/{alert.pk}/after.jpg", anonymous=anonymous, track=1).max() > 100
    assert len(frames_of(download(api, f"flags/{alert.pk}/clip.mp4", anonymous=anonymous))) == 2


def test_a_photo_exports_too(api, photo, run_jobs):
    path = f"recordings/{upload(api, photo)['id']}/"
    assert api.get(f"{API}/{path}report.pdf").status_code == 409
    run_jobs()
    assert download(api, f"{path}report.pdf").startswith(b"%PDF")
    assert picture(api, f"{path}storyboard.png", anonymous=True).shape[1] == sheets.WIDTH
    assert (len(table(api, f"{path}readings.csv")), table(api, f"{path}flags.csv")) == (1, [])


@pytest.mark.parametrize("text", ["北门", "입구", "ประตู"])
def test_any_script_has_its_letters(api, recording, text):
    api.patch(f"{API}/recordings/{recording.pk}/", {"name": f"Gate {text}"})
    assert text in text_of(report(api, recording, anonymous=True))


def test_arabic_runs_from_the_right(api, recording):
    """Three tall letters and then four low ones, so the tall ones must be on the right."""
    api.patch(f"{API}/recordings/{recording.pk}/", {"name": "ااا سسسس"})
    ink = picture(api, f"recordings/{recording.pk}/storyboard.png", anonymous=True)[:95].mean(axis=2) < 128
    columns, top_row = np.flatnonzero(ink.any(axis=0)), ink[ink.any(axis=1).argmax()]
    assert np.flatnonzero(top_row).min() > columns.mean()


def test_a_correction_is_shown_as_a_persons(client_of, recording):
    olena, path = client_of("reviewer", "Olena"), f"recordings/{recording.pk}/"

    def first_frame():
        shown = picture(olena, f"{path}frame.jpg", t=0, anonymous=True)
        return get(olena, f"{path}storyboard/")[0]["caption"], (shown.min(axis=2) > 235).sum() > 200

    assert first_frame() == ("10 people: neutral", False)
    made = olena.post(f"{API}/{path}corrections/", {"track": 2, "t": 0, "expression": "anger"}).json()
    assert first_frame() == ("10 people: 9 neutral, 1 anger (1 corrected by a person)", True)
    text = " ".join(text_of(report(olena, recording, anonymous=True)).split())
    assert "The model read neutral; corrected to anger by Olena (key)" in text
    olena.delete(f"{API}/{path}corrections/{made['id']}/")
    assert first_frame() == ("10 people: neutral", False)


def test_the_report_keeps_to_one_clock(api, recording, alert):
    assert re.search(r"0:0\d\.\d to 0:\d\d\.\d", text_of(report(api, recording, anonymous=True)))
    api.patch(f"{API}/recordings/{recording.pk}/", {"started_at": "2026-05-01T23:59:53"})
    text = text_of(report(api, recording, anonymous=True))
    assert re.search(r"2026-05-01 23:59:5\d\.\d to 2026-05-02 00:00:\d\d\.\d", text)
    assert not re.search(r"[ (\n]0:\d\d\.\d", text.partition("Alerts")[2])
