import errno
import os
from datetime import timedelta

import pytest
from botocore.exceptions import ClientError
from django.utils import timezone

from tests.webapp.calls import API, get, listed, upload
from tests.webapp.crowd import FRIGHT, claim_analysis, scripted_chunk
from webapp.analysis import event_detection, opening
from webapp.cameras import leases
from webapp.core import storage
from webapp.core.jobs import queueing, running, sharing
from webapp.core.jobs.models import Job, Lane
from webapp.ops.server import child
from webapp.ops.system import machines


def fall_silent():
    Job.objects.exclude(claim=None).update(heartbeat=timezone.now() - queueing.SILENCE - timedelta(seconds=1))
    queueing.sweep()


def test_a_job_has_one_holder_and_a_silent_one_cannot_write(api, photo):
    upload(api, photo)
    first = running.claim_next([Lane.QUICK])
    queueing.sweep()
    assert running.claim_next([Lane.QUICK]) is None
    fall_silent()
    second = running.claim_next([Lane.QUICK])
    assert second.job.pk == first.job.pk
    with pytest.raises(running.ClaimLost), first.writing():
        pass


def test_a_file_that_keeps_killing_its_worker_fails_alone(api, photo, run_jobs):
    deadly, harmless = upload(api, photo)["id"], upload(api, photo)["id"]
    for _ in range(running.MAX_ATTEMPTS):
        running.claim_next([Lane.QUICK])
        fall_silent()
    run_jobs()
    assert get(api, f"recordings/{deadly}/")["error"].startswith(f"{running.GAVE_UP} The file is kept")
    assert "damaged" not in running.GAVE_UP
    assert get(api, f"recordings/{harmless}/")["status"] == "done"


def test_being_stopped_costs_no_attempt(api, photo, run_jobs):
    recording = upload(api, photo)["id"]
    for _ in range(running.MAX_ATTEMPTS + 1):
        running.claim_next([Lane.QUICK])
        queueing.release_from(Job.objects.get().worker, at_fault=False)
    run_jobs()
    assert get(api, f"recordings/{recording}/")["status"] == "done"


def test_a_second_attempt_gives_each_flag_and_reading_once(api, recording):
    def chunks(then=None):
        yield from (scripted_chunk(start, start + 4, 10, [FRIGHT]) for start in (0, 4, 8))
        if then:
            raise then

    api.post(f"{API}/recordings/{recording.pk}/retry/")
    recording.refresh_from_db()
    claim = claim_analysis(recording)
    opening.open_recording(claim, recording)
    with pytest.raises(MemoryError):
        event_detection.detect_events(claim, recording.analysis_id, chunks(then=MemoryError))
    [flag] = listed(api, "flags/")
    event_detection.detect_events(claim, recording.analysis_id, chunks())
    assert [found["id"] for found in listed(api, "flags/")] == [flag["id"]]
    assert len(get(api, f"recordings/{recording.pk}/readings/")["t"]) == 12 * 5 * 10


def run_out_of_room(claim):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize(("reserve", "attempts"), [(10**18, 0), (1, 1)], ids=["full", "filled by the job"])
def test_a_full_disk_costs_an_attempt_only_if_the_job_filled_it(db, settings, reserve, attempts):
    settings.RESERVED_DISK_BYTES = reserve
    Job.objects.create(handler=f"{__name__}.run_out_of_room", arguments={}, lane=Lane.QUICK)
    running.run(running.claim_next([Lane.QUICK]))
    assert Job.objects.values_list("claim", "attempts").get() == (None, attempts)


def test_the_last_attempt_at_a_copy_runs_alone(db, monkeypatch):
    last, other = (Job.objects.create(arguments={}, lane=Lane.COPY, attempts=n) for n in (running.MAX_ATTEMPTS - 1, 0))
    monkeypatch.setattr(running, "_held", {running.claim_next([Lane.COPY])})
    assert running.claim_next([Lane.COPY]) is None

    queueing.release_from(running.worker_name(os.getpid()), at_fault=False)
    monkeypatch.setattr(running, "_held", {running.Claim(Job(lane=Lane.COPY, attempts=1))})
    assert running.claim_next([Lane.COPY]).job == other
    assert running.claim_next([Lane.COPY]) is None
    running._held.clear()
    assert running.claim_next([Lane.COPY]).job == last


def test_a_cameras_video_does_not_wait_for_long_playback_copies(db, monkeypatch):
    monkeypatch.setattr(running, "_held", set())
    Job.objects.bulk_create(Job(arguments={}, lane=Lane.COPY, rank=3600) for _ in range(10))
    assert len(list(running.claims([Lane.COPY]))) == child.WORKERS["copy"][0] - 1
    video = Job.objects.create(arguments={}, lane=Lane.COPY, rank=Job.URGENT)
    assert [claim.job for claim in running.claims([Lane.COPY])] == [video]


def test_a_camera_is_left_to_a_worker_that_has_fewer_but_not_for_ever(db, monkeypatch):
    for source in (1, 2, 3):
        leases.start(leases.CAMERA, source)
    machines.report([{"role": "live", "name": "another", "up": True}])
    assert running.claim_next([Lane.LIVE]).job.arguments == {"source": 1}
    assert running.claim_next([Lane.LIVE]) is None
    assert sharing.for_worker(Job.objects.filter(claim=None), "another").count() == 2
    monkeypatch.setattr(sharing, "COURTESY_SECONDS", 0)
    assert running.claim_next([Lane.LIVE]).job.arguments == {"source": 2}


def meet_a_busy_bucket(claim):
    raise ClientError({"Error": {"Code": "SlowDown"}, "ResponseMetadata": {"HTTPStatusCode": 503}}, "GetObject")


def test_a_busy_bucket_costs_no_attempt(db):
    Job.objects.create(handler=f"{__name__}.meet_a_busy_bucket", arguments={}, lane=Lane.QUICK)
    running.run(running.claim_next([Lane.QUICK]))
    assert Job.objects.values_list("claim", "attempts").get() == (None, 0)


def test_a_file_that_is_stored_for_a_job_that_was_lost_goes_again(db, photo):
    with pytest.raises(running.ClaimLost), storage.storing(photo, "recordings/lost/playback.mp4"):
        assert storage.names_in("recordings/lost")
        raise running.ClaimLost
    assert not storage.names_in("recordings/lost")
