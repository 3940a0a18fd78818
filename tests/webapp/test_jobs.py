import errno
import os
from datetime import timedelta

import pytest
from botocore.exceptions import ClientError
from django.utils import timezone

from tests.footage import write_clip
from tests.webapp.calls import get, listed, upload
from tests.webapp.crowd import FRIGHT, claim_analysis, scripted_chunk
from tests.webapp.workers import claim_next
from webapp.analysis import opening, playback, tasks
from webapp.core import storage
from webapp.core.jobs import claims, queueing, running
from webapp.core.jobs.celery import app
from webapp.core.jobs.declaring import task
from webapp.core.jobs.models import Job, Lane
from webapp.footage.recordings.models import Recording
from webapp.ops.server import child

done = []


@task("tests.note", Lane.QUICK)
def note(claim, word):
    done.append(word)


def fall_silent():
    Job.objects.exclude(claim=None).update(heartbeat=timezone.now() - claims.SILENCE - timedelta(seconds=1))
    queueing.sweep()


def hold(monkeypatch, *held):
    monkeypatch.setattr(claims, "held", set(held))


def test_jobs_run_once_each_by_rank_whatever_messages_come(db, monkeypatch, django_capture_on_commit_callbacks):
    messages = []
    monkeypatch.setattr(app, "send_task", lambda name, arguments, **route: messages.append((name, arguments)))
    later = timezone.now() + timedelta(hours=1)
    with django_capture_on_commit_callbacks(execute=True):
        queueing.enqueue([note.job(word=word).placed("", 2) for word in "cde"])
        queueing.enqueue([note.job(word="b").placed("", 1), note.job(word="a").placed("", 0)])
        queueing.enqueue([note.job(word="not yet").placed("", due_at=later)])
    messages *= 2
    for name, arguments in messages:  # which grow meanwhile
        assert name == "tests.note"
        running.run_in_turn(*arguments)
    assert (done, Job.objects.get().due_at) == (list("abcde"), later)


def test_a_job_has_one_holder_and_a_silent_one_cannot_write(api, photo):
    upload(api, photo)
    first = claim_next(Lane.QUICK)
    queueing.sweep()
    assert claim_next(Lane.QUICK) is None
    fall_silent()
    second = claim_next(Lane.QUICK)
    assert second.work == first.work
    with pytest.raises(claims.ClaimLost), first.writing():
        pass


def test_a_file_that_keeps_killing_its_worker_fails_alone(api, photo, run_jobs):
    deadly, harmless = upload(api, photo)["id"], upload(api, photo)["id"]
    for _ in range(running.MAX_ATTEMPTS):
        claim_next(Lane.QUICK)
        fall_silent()
    run_jobs()
    assert get(api, f"recordings/{deadly}/")["error"].startswith(f"{running.GAVE_UP} The file is kept")
    assert "damaged" not in running.GAVE_UP
    assert get(api, f"recordings/{harmless}/")["status"] == "done"


def test_being_stopped_costs_no_attempt(api, photo, run_jobs):
    recording = upload(api, photo)["id"]
    for _ in range(running.MAX_ATTEMPTS + 1):
        claim_next(Lane.QUICK)
        claims.release_from(Job.objects.get().worker, at_fault=False)
    run_jobs()
    assert get(api, f"recordings/{recording}/")["status"] == "done"


def test_a_second_attempt_gives_each_flag_and_reading_once(api, tmp_path):
    def chunks(then=None):
        yield from (scripted_chunk(start, start + 4, 10, [FRIGHT]) for start in (0, 4, 8))
        if then:
            raise then

    recording = Recording.objects.get(pk=upload(api, write_clip(tmp_path / "clip.mp4", 0.2, lambda t: []))["id"])
    claim, analysis = claim_analysis(recording), tasks.load(recording.analysis_id)
    opening.open_recording(claim, analysis)
    with pytest.raises(MemoryError):
        tasks.detect_events(claim, analysis, chunks(then=MemoryError))
    [flag] = listed(api, "flags/")
    tasks.detect_events(claim, analysis, chunks())
    assert [found["id"] for found in listed(api, "flags/")] == [flag["id"]]
    assert len(get(api, f"recordings/{recording.pk}/readings/")["t"]) == 12 * 5 * 10


@task("tests.run_out_of_room", Lane.QUICK)
def run_out_of_room(claim):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize(("reserve", "attempts"), [(10**18, 0), (1, 1)], ids=["full", "filled by the job"])
def test_a_full_disk_costs_an_attempt_only_if_the_job_filled_it(db, settings, reserve, attempts):
    settings.RESERVED_DISK_BYTES = reserve
    run_out_of_room.job().save()
    running.run(claim_next(Lane.QUICK))
    assert Job.objects.values_list("claim", "attempts").get() == (None, attempts)


def copy_job(rank=0, attempts=0):
    job = playback.copy_for_playback.job(recording=0).placed("", rank)
    job.attempts = attempts
    job.save()
    return job


def test_the_last_attempt_at_a_copy_runs_alone(db, monkeypatch):
    last, other = copy_job(attempts=running.MAX_ATTEMPTS - 1), copy_job()
    hold(monkeypatch, claim_next(Lane.COPY))
    assert claim_next(Lane.COPY) is None

    claims.release_from(claims.worker_name(os.getpid()), at_fault=False)
    hold(monkeypatch, claims.Claim(Job(pk=0, task=other.task, attempts=1)))
    assert claim_next(Lane.COPY).work == other
    assert claim_next(Lane.COPY) is None
    hold(monkeypatch)
    assert claim_next(Lane.COPY).work == last


def test_a_cameras_video_does_not_wait_for_long_playback_copies(db, monkeypatch):
    hold(monkeypatch)
    for _ in range(10):
        copy_job(3600)
        claims.held.update(filter(None, [claim_next(Lane.COPY)]))
    assert len(claims.held) == child.WORKERS["copy"].threads - 1
    video = Job.objects.create(task="cameras.complete_recording", arguments={}, lane=Lane.COPY)
    assert claim_next(Lane.COPY).work == video


@task("tests.meet_a_busy_bucket", Lane.QUICK)
def meet_a_busy_bucket(claim):
    raise ClientError({"Error": {"Code": "SlowDown"}, "ResponseMetadata": {"HTTPStatusCode": 503}}, "GetObject")


def test_a_busy_bucket_costs_no_attempt(db):
    meet_a_busy_bucket.job().save()
    running.run(claim_next(Lane.QUICK))
    assert Job.objects.values_list("claim", "attempts").get() == (None, 0)


def test_a_file_that_is_stored_for_a_job_that_was_lost_goes_again(db, photo):
    with pytest.raises(claims.ClaimLost), storage.storing(photo, "recordings/lost/playback.mp4"):
        assert storage.names_in("recordings/lost")
        raise claims.ClaimLost
    assert not storage.names_in("recordings/lost")
