"""`after` and `before`. The server's zone is Kyiv's, two hours ahead of UTC in winter."""

from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.webapp.calls import API, listed, upload
from tests.webapp.crowd import analyse_as_scripted, claim_analysis, store_crowd
from webapp.analysis import tasks
from webapp.notifications.sending import in_words
from webapp.review.clock import Bound


def start_at(api, recording, clock):
    assert api.patch(f"{API}/recordings/{recording.pk}/", {"started_at": clock}).status_code == 200


def alerts(api, **query):
    return [flag["expression"] for flag in listed(api, "flags/", **{"alert": True, "order": "time", **query})]


def test_flags_are_found_by_the_clock_and_follow_their_recordings_start(api, recording):
    today = timezone.localdate().isoformat()
    assert alerts(api, after=today, before=today) == ["fear", "anger"]

    start_at(api, recording, "2026-03-01T23:59:50")
    assert alerts(api, after=today) == []
    assert alerts(api, before="2026-03-01") == alerts(api, before="2026-03-01 23:59:59") == ["fear"]
    assert alerts(api, after="2026-03-02") == alerts(api, after="2026-03-01T22:00Z") == ["anger"]
    assert alerts(api, after="2026-03-01T23:00+01:00", before="2026-03-02T00:00:01") == []
    assert alerts(api, after="0001-01-01", before="9999-12-31") == ["fear", "anger"]

    start_at(api, recording, None)
    assert alerts(api, after=today) == ["fear", "anger"]


def test_flags_get_a_start_that_was_set_during_the_analysis(api, recording, monkeypatch):
    def set_start_first(*arguments, detect_events=tasks.detect_events):
        start_at(api, recording, "2026-03-01T10:00")
        detect_events(*arguments)

    monkeypatch.setattr(tasks, "detect_events", set_start_first)
    recording.flags.all().delete()
    api.post(f"{API}/recordings/{recording.pk}/retry/")
    recording.refresh_from_db()
    analyse_as_scripted(claim_analysis(recording), recording)
    assert alerts(api, after="2026-03-01T10:00:10", before="2026-03-01") == ["anger"]


def test_orders_of_the_clock_run_across_recordings_and_pages(api, recording):
    other = store_crowd(name="hall.mp4")
    start_at(api, recording, "2026-03-01T10:00:20")
    start_at(api, other, "2026-03-01T10:00:00")
    for order, ids in (("time", [other.pk, recording.pk]), ("latest", [recording.pk, other.pk])):
        address, found = f"{API}/flags/?alert=true&order={order}&limit=1", []
        while address:
            page = api.get(address).json()
            address, found = page["next"], found + page["results"]
        assert [flag["recording"] for flag in found] == [ids[0], ids[0], ids[1], ids[1]]
        clocks = [flag["started_at"] for flag in found]
        assert clocks == sorted(clocks, reverse=order == "latest")


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL sorts a table this small whatever its indexes")
@pytest.mark.parametrize("query", ["order=time", "order=latest&alert=true&status=open&after=2026-03-01T10:00"])
def test_no_order_of_the_clock_sorts_the_table(api, query):
    with CaptureQueriesContext(connection) as asked:
        api.get(f"{API}/flags/?{query}")
    [sql] = [each["sql"] for each in asked if 'FROM "review_flag"' in each["sql"]]
    plan = str(connection.cursor().execute(f"EXPLAIN QUERY PLAN {sql}").fetchall())
    assert "by_clock" in plan and "TEMP B-TREE" not in plan


def test_a_recording_counts_if_any_of_it_lies_in_the_span(api, recording):
    start_at(api, recording, "2026-03-01T23:59:50")
    for after, before, found in [
        ("2026-03-02T00:00:05", "2026-03-02T00:00:06", 1),
        ("2026-03-02", "2026-03-02", 1),
        ("2026-03-01", "2026-03-01", 1),
        ("2026-03-01T21:59:50Z", "2026-03-01T21:59:50Z", 1),
        ("2026-03-02T00:00:11", "9999-12-31", 0),
        ("0001-01-01", "2026-03-01T23:59:49", 0),
    ]:
        assert len(listed(api, "recordings/", after=after, before=before)) == found, (after, before)


def test_photos_and_clips_are_told_apart(api, recording, photo, run_jobs):
    upload(api, photo, started_at="2026-03-01T10:00")
    run_jobs()
    for query, name in [
        ({"media": "photo"}, "portrait.jpg"),
        ({"media": "video"}, "gate.mp4"),
        ({"after": "2026-03-01T10:00", "before": "2026-03-01T10:00"}, "portrait.jpg"),
    ]:
        assert [row["name"] for row in listed(api, "recordings/", **query)] == [name]


@pytest.mark.parametrize("path", ["flags/", "recordings/", "storyboard/"])
def test_a_bad_time_is_refused_in_a_sentence(api, path):
    for value in ("soon", "21:40", "2026-02-30", "2026-03-01T25:00", "2026-03-01T10:00+99:00", "\0"):
        reply = api.get(f"{API}/{path}", {"after": value, "before": "2026-03-01"})
        assert (reply.status_code, reply.json()["error"][:7]) == (400, "“After”"), value


@settings(derandomize=True, database=None, deadline=None)
@given(st.datetimes(datetime(2026, 10, 24, 22), datetime(2026, 10, 25, 3), timezones=st.just(UTC)))
def test_a_moment_lies_within_its_own_reading_of_the_clock_when_summer_time_ends(moment):
    clock = timezone.localtime(moment).replace(tzinfo=None)
    for text, longest in ((clock.isoformat(), 1), (clock.date().isoformat(), 25)):
        after, before = (Bound(is_end=is_end).clean(text) for is_end in (False, True))
        assert after <= moment <= before <= after + timedelta(hours=longest)


def test_a_message_leads_with_the_camera_and_the_clock():
    flag = {"recording": 1, "recording_name": "ch01.mp4", "source_name": "Gate", "sentence": "Fear", "link": "L"}
    message = {"type": "flag.raised", "data": {**flag, "started_at": "2026-03-01T19:40:06Z"}}
    assert in_words(message) == ("Gate, 21:40:06: Fear", "Fear\nPlace: Gate\nTime: 2026-03-01 21:40:06 EET\nL")
