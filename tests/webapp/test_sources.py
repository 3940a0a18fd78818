from copy import copy

import pytest
from django.db import connection

from tests.webapp.calls import API, get, listed
from tests.webapp.crowd import analyse_as_scripted, claim_analysis
from webapp.analysis import overview
from webapp.analysis.models import Flag
from webapp.core.storage import local_path
from webapp.footage.sources.models import Source

LEFT_THIRD = [[0, 0], [0.31, 0], [0.31, 1], [0, 1]]


def test_one_source_exists_from_the_start_and_the_last_stays(api):
    [first] = listed(api, "sources/")
    added = api.post(f"{API}/sources/", {"name": "Ворота"}).json()
    assert (added["name"], added["sensitivity"], added["recordings"]) == ("Ворота", 0.5, 0)
    assert api.delete(f"{API}/sources/{first['id']}/").status_code == 204
    assert api.delete(f"{API}/sources/{added['id']}/").status_code == 409


def test_a_source_with_recordings_cannot_be_deleted(api, recording):
    api.post(f"{API}/sources/", {"name": "Other"})
    assert "still has recordings" in api.delete(f"{API}/sources/{recording.source_id}/").json()["error"]


def test_no_source_takes_anothers_name_and_twins_from_before_can_still_be_changed(api):
    _, twin = (Source.objects.create(name="Північні ворота") for _ in range(2))
    for refusal in (
        api.post(f"{API}/sources/", {"name": "північні  ВОРОТА"}),
        api.patch(f"{API}/sources/{twin.pk}/", {"name": "uploads"}),
    ):
        assert refusal.json()["fields"] == {"name": ["Another source already has this name."]}
    for name in (twin.name, "Yard", "YARD"):
        assert api.patch(f"{API}/sources/{twin.pk}/", {"name": name, "group_size": 4}).json()["name"] == name
    assert Source.objects.count() == 3


def test_a_zone_changes_flags_and_timeline_without_the_video(api, recording, run_jobs):
    local_path(recording.originals.get().stored_as).unlink()
    path = f"sources/{recording.source_id}/"
    assert api.patch(f"{API}/{path}", {"ignored_zones": [LEFT_THIRD]}).json()["updating"] == 1
    run_jobs()
    assert [flag["expression"] for flag in listed(api, "flags/")] == ["anger"]
    assert {key: get(api, path)[key] for key in ("updating", "open_alerts")} == {"updating": 0, "open_alerts": 1}
    for buckets in (10, 1000):
        assert set(get(api, f"recordings/{recording.pk}/timeline/", buckets=buckets)["faces"]) == {7}
    assert not any("fear" in scene["caption"] for scene in get(api, f"recordings/{recording.pk}/storyboard/"))


def test_settings_that_change_during_an_analysis_apply_when_it_ends(api, recording, run_jobs, monkeypatch):
    def change_settings_then_store(claim, recording, store=overview.store):
        api.patch(f"{API}/sources/{recording.source_id}/", {"group_size": 4})
        store(claim, recording)

    monkeypatch.setattr(overview, "store", change_settings_then_store)
    api.post(f"{API}/recordings/{recording.pk}/retry/")
    recording.refresh_from_db()
    analyse_as_scripted(claim_analysis(recording), recording)
    assert len(listed(api, "flags/", alert=True)) == 2
    run_jobs()
    assert listed(api, "flags/", alert=True) == []


@pytest.mark.parametrize(
    "change",
    [
        {"sensitivity": 2},
        {"sensitivity": "nan"},
        {"group_size": 1},
        {"ignored_zones": [[[0, 0], [1, 1]]]},
        {"name": ""},
    ],
)
def test_bad_settings_name_their_field(api, change):
    [source] = listed(api, "sources/")
    assert list(api.patch(f"{API}/sources/{source['id']}/", change).json()["fields"]) == list(change)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="counts the steps of SQLite's machine")
def test_listing_sources_does_not_go_through_every_alert_for_each(api, alert):
    def steps_to_list():
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 100)
        try:
            assert get(api, "sources/", limit=100)["results"][0]["open_alerts"] == 2002
        finally:
            connection.connection.set_progress_handler(None, 0)
        return len(steps)

    alert.pk = None
    Flag.objects.bulk_create(copy(alert) for _ in range(2000))
    with_one = steps_to_list()
    Source.objects.bulk_create(Source(name=f"Gate {number}") for number in range(40))
    assert steps_to_list() < 2 * with_one
