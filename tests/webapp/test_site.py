"""The site's timeline, live history and trends. The site's clock is Kyiv's."""

import csv
import io
import time
from datetime import datetime, timedelta
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.webapp.calls import API, download, get, upload
from tests.webapp.crowd import analyse_as_scripted, claim_analysis, store_crowd
from tests.webapp.test_kept_video import FRIGHT, ScriptedWatch
from webapp.cameras import clips, event_recorder, watch
from webapp.footage.recordings.models import Recording
from webapp.footage.sources.models import Source
from webapp.footage.tasks import schedule_retention
from webapp.review.site import alerts, history, rollups, tasks
from webapp.review.site.counts import COLUMNS, FOOTAGE
from webapp.review.site.models import PlacedAlert, Rollup, Series

EVENING = "2026-03-01T21:40:00+02:00"


def change(api, path, **changes):
    response = api.patch(f"{API}/{path}", changes, format="json")
    assert response.status_code == 200, response.content


def filmed(api, started_at=EVENING, **options):
    recording = store_crowd(**options)
    change(api, f"recordings/{recording.pk}/", started_at=started_at)
    return recording


def watched(start, seconds, source=None):
    """Live history in which nothing could be read."""
    for first in range(0, seconds, 900):
        counts = np.zeros((min(900, seconds - first), len(COLUMNS)))
        counts[:, FOOTAGE] = 1
        history.extend(source or Source.objects.earliest("pk").pk, int(seconds_of(start)) + first, counts)


def seconds_of(when):
    return datetime.fromisoformat(when).timestamp()


def span(start=EVENING, seconds=60):
    return {"start": start, "end": (datetime.fromisoformat(start) + timedelta(seconds=seconds)).isoformat()}


def rows(api, start=EVENING, seconds=60, step=1):
    return {row["source"]: row for row in get(api, "site/timeline/", **span(start, seconds), step=step)["rows"]}


def total(api, **query):
    return get(api, "site/trends/", **query)["site"]["total"]


def found(api, text, near="2026-03-05T12:00:00+02:00"):
    return get(api, "site/find/", time=text, near=near)


def test_a_recording_shows_its_footage_faces_mood_and_alerts_at_every_zoom(api):
    recording = filmed(api)
    [row] = rows(api).values()
    assert row["footage"] == row["video"] == [1] * 20 + [0] * 40
    assert (row["with_group"][:20], row["faces"][8]) == ([1] * 20, 10)
    assert [row["expressions"]["fear"][second] for second in (3, 8, 16)] == [0, 3, 0]
    assert [mark["bucket"] for mark in row["alerts"]] == [int(f.start) for f in recording.flags.filter(alert=True)]
    for step in (10, 60, 300, 900, 10800):
        [coarse] = rows(api, step=step).values()
        assert sum(coarse["footage"]) * step == pytest.approx(20, abs=step / 1000)
        assert any(coarse["expressions"]["fear"])
        assert sum(mark["open"] for mark in coarse["alerts"]) == 2


def test_footage_in_which_nobody_was_read_has_no_mood(api, run_jobs):
    recording = filmed(api)
    change(api, f"sources/{recording.source_id}/", ignored_zones=[[[0, 0], [1, 0], [1, 1], [0, 1]]])
    run_jobs()
    [row] = rows(api).values()
    assert (sum(row["footage"]), sum(row["with_face"]), row["expressions"], row["alerts"]) == (20, 0, {}, [])
    assert (total(api)["coverage_faces"], total(api)["negative_share"]) == (0, None)


def test_a_recording_is_followed_through_a_new_start_a_move_a_new_analysis_and_its_deletion(api, run_jobs):
    recording, other = store_crowd(), Source.objects.create(name="Car park")
    path = f"recordings/{recording.pk}/"
    assert get(api, "site/") == {"latest": None, "undated": 1}

    change(api, path, started_at=EVENING)
    later = "2026-03-02T08:59:50+02:00"
    change(api, path, started_at=later, source=other.pk)
    run_jobs()
    assert get(api, "site/")["undated"] == 0
    assert rows(api) == rows(api, step=900) == {}
    assert list(rows(api, later)) == list(rows(api, later, step=900)) == [other.pk]
    assert (total(api)["footage_seconds"], total(api)["alerts"]) == (20, 2)

    api.post(f"{API}/{path}retry/")
    recording.refresh_from_db()
    analyse_as_scripted(claim_analysis(recording), recording, faces=2, turns=())
    assert [total(api)[name] for name in ("mean_faces", "coverage_group", "alerts")] == [2, 0, 0]

    assert api.delete(f"{API}/{path}").status_code == 204
    assert not (Series.objects.exists() or Rollup.objects.exists() or PlacedAlert.objects.exists())


def test_results_that_were_never_counted_are_counted_once(api, run_jobs):
    filmed(api)
    before = rows(api)
    for model in (Series, Rollup, PlacedAlert):
        model.objects.all().delete()
    tasks.count_missing()
    run_jobs()
    assert rows(api) == before
    tasks.count_missing()
    assert not tasks.Job.objects.exists()


def test_a_photo_takes_up_a_second(api, photo, run_jobs):
    upload(api, photo, started_at=EVENING)
    run_jobs()
    [row] = rows(api, seconds=3).values()
    assert row["footage"] == row["with_face"] == row["faces"] == [1, 0, 0]


def test_alerts_close_in_time_on_several_cameras_are_together(api):
    gate, hall = filmed(api), filmed(api, "2026-03-01T21:40:06+02:00", source=Source.objects.create(name="Hall"))
    filmed(api, "2026-03-01T21:50:00+02:00")
    listed = get(api, "site/alerts/", **span(seconds=3600))
    sources = [[alert["source"] for alert in cluster["alerts"]] for cluster in listed["clusters"]]
    assert (listed["count"], sources) == (6, [[gate.source_id] * 2, [gate.source_id, hall.source_id] * 2])

    playlist = get(api, "site/recordings/", **span())
    assert [(each["id"], len(each["alerts"])) for each in playlist["recordings"]] == [(gate.pk, 2), (hall.pk, 2)]
    assert playlist["next"] == "2026-03-01T21:50:00+02:00"


@settings(derandomize=True, deadline=None)
@given(st.lists(st.floats(0, 600)).map(sorted))
def test_each_alert_is_in_one_short_cluster(times):
    clusters = alerts.clustered(times)
    assert [place for cluster in clusters for place in cluster] == list(range(len(times)))
    for cluster in ([times[place] for place in cluster] for cluster in clusters):
        assert cluster[-1] - cluster[0] <= alerts.LONGEST_CLUSTER
        assert all(later - earlier <= alerts.TOGETHER_SECONDS for earlier, later in pairwise(cluster))


def test_a_bare_time_finds_the_nearest_day_with_footage_then(api):
    recording = filmed(api, "2026-03-01T21:40:20+02:00")
    watched("2026-03-05T21:00:00+02:00", 600)
    watched("2026-02-20T21:40:00+02:00", 60)
    for text in ("21:40", " 21.40", "2140", "9:40 PM", "1 March 21:40", "Mar 1, 2026 at 9:40pm", "2026-03-01T21:40"):
        moment = found(api, text)
        assert moment == {"at": "2026-03-01T21:40:20+02:00", "sources": [recording.source_id], "has_footage": True}
    assert found(api, "21:40", near="2026-02-21T08:00Z")["at"] == "2026-02-20T21:40:00+02:00"
    assert found(api, "2026-03-05")["at"] == "2026-03-05T21:00:00+02:00"
    assert not found(api, "04:00")["has_footage"]


def test_times_and_trends_are_right_when_the_clocks_change(api):
    watched("2026-10-25T03:30:00+02:00", 60)  # the second 03:30 of that night
    assert found(api, "03:30")["at"] == "2026-10-25T03:30:00+02:00"
    skipped = api.get(f"{API}/site/find/", {"time": "2026-03-29 03:30"})
    assert skipped.json()["fields"] == {"time": ["The clocks skipped 03:30 on that day."]}

    watched("2026-10-25T00:00:00+03:00", 25 * 3600)
    day = {"after": "2026-10-25", "before": "2026-10-25"}
    hours = [cell["footage_seconds"] / 3600 for cell in get(api, "site/trends/", **day)["site"]["cells"]]
    assert hours == [1, 1, 1, 2] + [1] * 20
    periods = get(api, "site/trends/", **day, by="hour")["periods"]
    assert periods[3:5] == ["2026-10-25T03:00:00+03:00", "2026-10-25T03:00:00+02:00"]


@pytest.mark.parametrize(
    ("path", "query", "field"),
    [
        *(("find/", {"time": text}, "time") for text in ("soon", "25:00", "03/04/2026 21:40", "0001-01-01")),
        ("timeline/", {**span(seconds=86400), "step": 1}, "end"),
        ("timeline/", {**span(), "step": 7}, "step"),
        ("alerts/", span(seconds=-1), "end"),
        ("alerts/", span("9999-01-01T00:00:00"), "start"),
        ("trends/", {"after": "2020-01-01", "before": "2026-01-01"}, "before"),
        ("trends.csv", {"sources": "1;2"}, "sources"),
    ],
)
def test_bad_input_is_refused_by_its_name(api, path, query, field):
    response = api.get(f"{API}/site/{path}", query)
    assert (response.status_code, next(iter(response.json()["fields"]))) == (400, field)


def test_trends_follow_verdicts_and_export_as_a_safe_spreadsheet(api):
    recording = filmed(api, source=Source.objects.create(name="=Gate"))
    for flag, status in zip(recording.flags.filter(alert=True), ("confirmed", "dismissed"), strict=True):
        api.post(f"{API}/flags/{flag.pk}/verdict/", {"status": status})
    trends = get(api, "site/trends/", sources=recording.source_id)
    [row] = trends["rows"]
    assert [period for period, cell in zip(trends["periods"], row["cells"], strict=True) if cell["alerts"]] == ["21:00"]
    [line] = csv.DictReader(io.StringIO(download(api, "site/trends.csv").decode("utf-8-sig")))
    assert (line["source_name"], line["period"]) == ("'=Gate", "2026-03-01T21:00:00+02:00")
    assert [line[name] for name in ("coverage_group", "alerts", "confirmed_share")] == ["1.0", "2", "0.5"]


def test_trends_count_an_alert_that_is_no_longer_raised_only_while_it_has_a_verdict(api, run_jobs):
    recording = filmed(api)
    verdict = f"{API}/flags/{recording.flags.filter(alert=True).first().pk}/verdict/"
    api.post(verdict, {"status": "confirmed"})

    def counted():
        total = get(api, "site/trends/")["site"]["total"]
        return total["alerts"], total["confirmed"]

    assert counted() == (2, 1)
    change(api, f"sources/{recording.source_id}/", group_size=8)
    run_jobs()
    assert counted() == (1, 1)
    api.delete(verdict)
    assert counted() == (0, 0)


def test_another_sources_rights_show_nothing_of_it(api, client_of):
    recording, other = filmed(api), Source.objects.create(name="Car park")
    store_crowd()
    outsider, wanted = client_of("viewer", sources=[other]), {"sources": recording.source_id}
    for query in ({}, wanted):
        assert get(outsider, "site/", **query) == {"latest": None, "undated": 0}
        assert get(outsider, "site/timeline/", **span(), step=1, **query)["rows"] == []
        assert get(outsider, "site/alerts/", **span(), **query) == {"count": 0, "clusters": []}
        assert get(outsider, "site/recordings/", **span(), **query) == {"recordings": [], "next": None}
        assert not get(outsider, "site/find/", time="21:40", **query)["has_footage"]
        assert get(outsider, "site/cameras/", at=EVENING, **query)["sources"] == []
        assert total(outsider, before="2026-03-01", **query)["footage_seconds"] == 0
        assert len(download(outsider, "site/trends.csv", before="2026-03-01", **query).splitlines()) == 1


def test_a_live_camera_leaves_counts_once_a_minute_which_its_recordings_do_not_double(api, run_jobs, monkeypatch):
    monkeypatch.setattr(clips, "HEAD_START", 60)
    camera, writes, extend = ScriptedWatch(FRIGHT, 150), [], history.extend

    def now():  # the script's frames arrive 5 s ahead
        return seconds_of(EVENING) + camera.played / 5 - 5

    monkeypatch.setattr(watch, "time", SimpleNamespace(time=now, monotonic=time.monotonic))
    monkeypatch.setattr(
        event_recorder,
        "timezone",
        SimpleNamespace(now=lambda: datetime.fromtimestamp(now(), timezone.get_current_timezone())),
    )
    monkeypatch.setattr(history, "extend", lambda *series: writes.append(extend(*series)))
    for tick in range(1, 5 * 150):
        camera.play_until(tick / 5)
    assert len(writes) == 2
    camera.close()
    run_jobs()

    [row] = rows(api, seconds=200).values()
    assert sum(row["video"]) == pytest.approx(Recording.objects.get().duration, abs=0.1)
    assert (max(row["footage"]), max(row["faces"]), row["expressions"]["fear"][27]) == (1, 3, 3)
    assert (total(api)["footage_seconds"], total(api)["alerts"]) == (pytest.approx(150, abs=0.5), 1)
    assert Series.objects.filter(recording=None).count() == 1


def test_live_history_goes_with_the_retention_period_and_with_its_source(api, run_jobs):
    source = Source.objects.create(name="Gate")
    hour = timezone.now().replace(minute=0, second=0, microsecond=0)
    for days in (1, 3):
        watched((hour - timedelta(days=days)).isoformat(), 60, source.pk)
    assert total(api)["footage_seconds"] == 120
    change(api, f"sources/{source.pk}/privacy/", retention_days=2)
    schedule_retention()
    run_jobs()
    assert (total(api)["footage_seconds"], Series.objects.count()) == (60, 1)
    assert api.delete(f"{API}/sources/{source.pk}/").status_code == 204
    assert not (Series.objects.exists() or Rollup.objects.exists())


def test_every_level_of_roll_up_adds_up_to_the_seconds(db):
    source, chance, zero = Source.objects.get().pk, np.random.default_rng(0), int(seconds_of("2026-03-01T00:00Z"))
    for start in chance.integers(0, 18000, 12).tolist():
        history.extend(source, zero + start, chance.integers(0, 9, (chance.integers(1, 3600), len(COLUMNS))))
    for step in (60, 300, 900, 1800):
        window = (source, zero + 3 * step, zero + 11 * step)
        assert np.allclose(rollups.by_step(*window, step), rollups.by_second(*window).reshape(8, step, -1).sum(axis=1))
