"""No request decodes without bound, or keeps another recording's waiting."""

from contextlib import ExitStack

import numpy as np
import pytest
from pypdfium2 import PdfDocument

from emotions.errors import Fault
from emotions.media import video
from emotions.media.playback import LONGEST_GROUP
from tests.footage import encode
from tests.webapp.calls import API, download, get, picture, upload
from tests.webapp.crowd import Turn, analyse_as_scripted, claim_analysis
from tests.webapp.workers import claim_next
from webapp.analysis import tasks
from webapp.core.jobs import running
from webapp.core.jobs.models import Job
from webapp.footage.recordings.models import Recording
from webapp.review.results import decoding

GREY = np.full((48, 64, 3), 128, np.uint8)


def with_a_late_alert(api, path):
    """130 seconds, analysed, with its playback copy or check still waiting."""
    recording = Recording.objects.get(pk=upload(api, path)["id"])
    analyse_as_scripted(claim_analysis(recording), recording, 130, 3, [Turn((0, 1, 2), "fear", 126, 130)])
    return recording


@pytest.fixture
def transport_stream(api, tmp_path):
    return with_a_late_alert(api, encode(tmp_path / "clip.ts", [GREY] * 650, rate=5))


@pytest.fixture
def one_key_frame(api, tmp_path):
    options = {"preset": "ultrafast", "x264-params": "keyint=infinite:scenecut=0"}
    return with_a_late_alert(api, encode(tmp_path / "clip.mp4", [GREY] * 130 * 30, rate=30, options=options))


def far_pictures(api, recording):
    """The reply to each way of asking for footage from the time of the alert."""
    flag, path = recording.flags.get(alert=True).pk, f"{API}/recordings/{recording.pk}"
    incident = api.post(f"{API}/incidents/", {"name": "Gate", "flags": [flag]}).json()
    return [
        api.get(f"{path}/frame.jpg?t=128"),
        api.post(f"{path}/clip-preview/", {"t": 128, "start": 127, "end": 129}),
        api.get(f"{API}/incidents/{incident['id']}/parts/{incident['parts'][0]['id']}/frame.jpg?t=128"),
        *(api.get(f"{API}/flags/{flag}/{name}") for name in ("after.jpg", "after.jpg?width=900", "clip.mp4")),
    ]


def report_of(api, recording):
    with PdfDocument(download(api, f"recordings/{recording.pk}/report.pdf")) as report:
        return " ".join(page.get_textpage().get_text_range() for page in report)


@pytest.mark.parametrize("footage", ["transport_stream", "one_key_frame"])
def test_what_is_far_from_a_place_to_start_decoding_waits_for_the_copy(api, run_jobs, request, monkeypatch, footage):
    recording = request.getfixturevalue(footage)
    with monkeypatch.context() as patch:
        patch.delattr(video.Video, "_timed")
        assert {(reply.status_code, reply.json()["code"]) for reply in far_pictures(api, recording)} == {
            (409, "preparing")
        }
        assert "A drawing, since" in report_of(api, recording)
        assert download(api, f"recordings/{recording.pk}/storyboard.png").startswith(b"\x89PNG")
    assert abs(picture(api, f"recordings/{recording.pk}/frame.jpg", t=LONGEST_GROUP / 30).mean() - 128) < 3

    run_jobs()
    assert {reply.status_code for reply in far_pictures(api, recording)} == {200}
    assert "A drawing, since" not in report_of(api, recording)


def test_a_failed_copy_is_named_in_place_of_decoding_from_the_start(api, transport_stream):
    tasks.fail_to_copy(Fault("The disk broke."), transport_stream.pk)
    for reply in far_pictures(api, transport_stream):
        assert (reply.status_code, reply.json()["code"]) == (409, "conflict")
        assert reply.json()["error"].endswith("could not be made. The disk broke.")


def test_a_recording_that_uses_all_its_decoders_keeps_no_other_waiting(api, recording):
    with ExitStack() as turns:
        for _ in range(decoding.DECODERS_A_RECORDING):
            turns.enter_context(decoding.turn_at(Recording(pk=recording.pk + 1)))
        assert picture(api, f"recordings/{recording.pk}/frame.jpg", t=1).shape == (720, 1280, 3)


@pytest.mark.parametrize("is_sound", [True, False])
def test_a_remuxed_copy_plays_before_it_is_checked(api, transport_stream, monkeypatch, is_sound):
    path, seen = f"recordings/{transport_stream.pk}/", []
    monkeypatch.setattr(video, "decodes_cleanly", lambda *_: seen.append(get(api, path)["playback"]) or is_sound)
    running.run(claim_next("copy"))
    assert (seen[0], get(api, path)["playback"], Job.objects.filter(lane="copy").count()) == ("ready", "ready", 0)
    assert (b"bframes=0" in download(api, f"{path}video")) != is_sound  # the encoder's settings, which it writes down


def test_new_footage_goes_ahead_of_flagging_a_source_again(api, recording, photo):
    api.patch(f"{API}/sources/{recording.source_id}/", {"sensitivity": 0.7})
    upload(api, photo)
    assert [job.task for job in running.available("quick")] == ["analysis.open", "analysis.flag_again"]
