import json

import pytest
from pypdfium2 import PdfDocument

from tests.webapp.calls import API, download, get, listed
from tests.webapp.crowd import store_crowd
from webapp.analysis import chunks, scheduling
from webapp.core.jobs.models import Job
from webapp.footage.recordings.models import Analysis, Chunk


def test_a_recording_says_what_could_be_read_and_follows_the_settings(api, run_jobs):
    recording = store_crowd(5, 2, [], "pair.mp4")
    store_crowd(5, 3, [], "three.mp4")
    path, source = f"recordings/{recording.pk}/", f"sources/{recording.source_id}/"

    def names(flagged):
        return [found["name"] for found in listed(api, "recordings/", flagged=flagged)]

    unread = get(api, path)["coverage"]
    assert (unread["faces"], unread["group"], unread["reason"]) == (1, 0, "too few people together")
    assert json.loads(download(api, f"{path}export.json"))["coverage"] == unread
    report = PdfDocument(download(api, f"{path}report.pdf"))[0].get_textpage().get_text_range()
    assert "No group could be read" in report and "No group was flagged" not in report
    assert (names("unread"), names("clear"), names("none")) == (["pair.mp4"], ["three.mp4"], ["three.mp4", "pair.mp4"])
    assert get(api, f"{source}coverage/")["can_alert"]

    api.patch(f"{API}/{source}", {"group_size": 4})
    run_jobs()
    outlook = get(api, f"{source}coverage/")
    assert (outlook["can_alert"], outlook["with_group"], "group size" in outlook["advice"]) == (False, 0, True)
    api.patch(f"{API}/{source}", {"group_size": 2})
    run_jobs()
    assert (get(api, path)["coverage"]["group"], names("unread")) == (1, [])


@pytest.mark.parametrize("every", [1, 5], ids=["5 a second", "1 a second"])
def test_stored_readings_alone_give_the_coverage(api, recording, run_jobs, every):
    for chunk in Chunk.objects.all():
        readings = chunks.readings_of(chunk).between(2, 8)
        chunk.readings, chunk.samples = readings[(readings.t * 5).round() % every == 0].to_bytes(), b""
        chunk.save()
    Analysis.objects.update(coverage=None)
    for _ in range(2):
        scheduling.measure_missing_coverage()
    assert Job.objects.filter(subject__endswith="coverage").count() == 1
    run_jobs()
    measured = get(api, f"recordings/{recording.pk}/")["coverage"]
    assert (measured["group"], measured["level"], measured["reason"]) == (0.3, "partial", "no face found")


def test_new_settings_and_a_move_leave_the_flags_of_an_earlier_method(api, recording, run_jobs):
    Analysis.objects.update(method_version=1)
    path, source = f"recordings/{recording.pk}/", f"sources/{recording.source_id}/"

    def results():
        export = json.loads(download(api, f"{path}export.json"))
        return export["flags"], export["storyboard"], export["settings"]

    before = results()
    api.patch(f"{API}/{source}", {"group_size": 11})
    run_jobs()
    assert results() == before
    assert (get(api, source)["updating"], get(api, source)["earlier_method"]) == (0, 1)
    assert (get(api, path)["earlier_method"], get(api, path)["coverage"]["group"]) == (True, 0)
    other = api.post(f"{API}/sources/", {"name": "Other", "group_size": 4}).json()
    api.patch(f"{API}/{path}", {"source": other["id"]})
    run_jobs()
    assert (results(), get(api, path)["coverage"]["group"]) == (before, 1)
    assert len(listed(api, "recordings/", earlier_method=True)) == 1

    api.post(f"{API}/{path}retry/")
    run_jobs()
    again = get(api, path)
    assert (again["method_version"], again["earlier_method"]) == (2, False)
