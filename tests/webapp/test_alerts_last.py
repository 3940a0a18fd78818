"""An alert that anyone could have seen outlasts new analyses and new settings."""

import pytest

from tests.webapp.calls import API, download, get, listed
from tests.webapp.crowd import FRIGHT, QUARREL, Turn, analyse_as_scripted, claim_analysis, scripted_chunk, store_crowd
from webapp.accounts.models import Entry
from webapp.analysis import opening, previewing, tasks
from webapp.core.jobs.claims import ClaimLost
from webapp.footage.recordings.models import Analysis

LEFT_THIRD = [[0, 0], [0.31, 0], [0.31, 1], [0, 1]]


def results(api, recording):
    path = f"recordings/{recording.pk}/"
    return [download(api, path + part) for part in ("export.json", "storyboard/", "readings/")], listed(api, "flags/")


def begin_again(api, recording):
    assert api.post(f"{API}/recordings/{recording.pk}/retry/").json()["status"] == "queued"
    recording.refresh_from_db()
    return claim_analysis(recording)


def test_old_results_stay_in_use_during_a_new_analysis_and_after_it_is_cancelled(api, recording):
    before, path = results(api, recording), f"recordings/{recording.pk}/"

    def chunks():
        yield scripted_chunk(0, 15, 10, [Turn((4, 5, 6), "anger", 6, 9)])
        assert results(api, recording) == before
        [listed_one] = listed(api, "recordings/", status="running")
        assert (listed_one["progress"], listed_one["complete"]) == (pytest.approx(0.75, abs=0.1), True)
        assert api.post(f"{API}/{path}cancel/").json()["status"] == "done"
        yield scripted_chunk(15, 20, 10, [])

    claim = begin_again(api, recording)
    opening.open_recording(claim, analysis := tasks.load(recording.next_analysis_id))
    with pytest.raises(ClaimLost):
        tasks.detect_events(claim, analysis, chunks())
    assert (results(api, recording), Analysis.objects.count()) == (before, 1)


def test_a_new_analysis_that_fails_says_so_and_leaves_the_old_results(api, recording, run_jobs, monkeypatch):
    before = results(api, recording)
    monkeypatch.setattr(tasks, "see", None)
    api.post(f"{API}/recordings/{recording.pk}/retry/")
    run_jobs()
    assert get(api, f"recordings/{recording.pk}/")["error"].startswith(
        "Analysing it again failed, so the earlier results are still shown"
    )
    assert results(api, recording) == before


def test_a_new_analysis_takes_the_old_ones_place_and_its_alerts_ids(api, recording, alert):
    old, anger = recording.analysis_id, recording.flags.get(alert=True, expression="anger")
    analyse_as_scripted(begin_again(api, recording), recording, turns=[FRIGHT])
    assert (recording.analysis_id != old, recording.next_analysis, Analysis.objects.count()) == (True, None, 1)
    assert [flag["id"] for flag in listed(api, "flags/", alert=True)] == [alert.pk]
    assert get(api, f"flags/{anger.pk}/")["current"] is False


@pytest.mark.parametrize(
    ("away", "back"), [({"group_size": 4}, {"group_size": 3}), ({"ignored_zones": [LEFT_THIRD]}, {"ignored_zones": []})]
)
def test_settings_that_are_moved_away_and_back_change_nothing(api, recording, alert, run_jobs, away, back):
    source, storyboard = f"{API}/sources/{recording.source_id}/", f"recordings/{recording.pk}/storyboard/"
    scene = next(scene for scene in get(api, storyboard) if scene["flag"] == alert.pk)
    api.patch(f"{API}/{storyboard}{scene['id']}/", {"caption": "A bang"})
    before = listed(api, "flags/"), [(scene["t"], scene["caption"]) for scene in get(api, storyboard)]
    removed = 2 if "group_size" in away else 1
    assert api.post(f"{source}preview/", away).json() == {"removed": removed, "unchecked": 0}
    assert listed(api, "flags/") == before[0]

    api.patch(source, away)
    run_jobs()
    assert len(listed(api, "flags/", alert=True, status="open")) == 2 - removed
    assert get(api, f"flags/{alert.pk}/")["current"] is False
    assert api.get(f"{API}/flags/{alert.pk}/after.jpg").status_code == 200
    assert f"alerts no longer raised: {alert.pk}" in Entry.objects.filter(action="changed").latest("pk").detail

    api.patch(source, back)
    run_jobs()
    assert (listed(api, "flags/"), [(scene["t"], scene["caption"]) for scene in get(api, storyboard)]) == before


def test_an_edited_frame_is_not_doubled_when_its_alert_moves_a_little(api, recording, alert):
    storyboard = f"recordings/{recording.pk}/storyboard/"
    ours = [scene for scene in get(api, storyboard) if scene["flag"] == alert.pk]
    for scene in ours:
        api.patch(f"{API}/{storyboard}{scene['id']}/", {"caption": "A bang"})
    analyse_as_scripted(begin_again(api, recording), recording, turns=[Turn((0, 1, 2), "fear", 6.6, 10), QUARREL])
    assert [scene["caption"] for scene in get(api, storyboard) if scene["flag"] == alert.pk] == ["A bang"] * len(ours)


def test_an_old_event_that_new_settings_find_is_no_news(api, run_jobs):
    recording = store_crowd(turns=[Turn((0, 1), "fear", 6, 10)])
    api.patch(f"{API}/sources/{recording.source_id}/", {"group_size": 2})
    run_jobs()
    store_crowd(turns=[FRIGHT])
    assert [flag["found_later"] for flag in listed(api, "flags/", alert=True)] == [True, False]


def test_a_preview_that_runs_out_of_time_says_how_many_alerts_it_did_not_try(api, recording, monkeypatch):
    monkeypatch.setattr(previewing, "LONGEST_SECONDS", 0)
    reply = api.post(f"{API}/sources/{recording.source_id}/preview/", {"group_size": 4})
    assert reply.json() == {"removed": 0, "unchecked": 2}
