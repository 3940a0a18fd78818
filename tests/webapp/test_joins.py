"""A scene that a recorder cut in two gives the alerts of the whole."""

import re
from datetime import datetime, timedelta
from functools import cache

import pytest

from emotions.analysis import analyse
from emotions.media.files import open_media
from tests.footage import encode
from tests.webapp.calls import API, get, listed, upload
from tests.webapp.test_incidents import open_incident, package
from webapp.analysis.joins.models import LeadIn
from webapp.analysis.models import Flag
from webapp.footage import retention
from webapp.notifications.models import Delivery

START, LENGTH = datetime.fromisoformat("2026-03-14T21:40:00+02:00"), 17


@pytest.fixture(scope="module")
def part(shared, tmp_path_factory):
    folder, media = tmp_path_factory.mktemp("parts"), open_media(shared / "data/scenes/alarm.mp4")

    @cache
    def write(start, end):
        # Nearly lossless, since a recorder's cut changes no picture.
        pictures, options = [frame.rgb for frame in media.frames(5, start, end)], {"crf": "8", "preset": "veryfast"}
        return encode(folder / f"{start}-{end}.mp4", pictures, rate=5, options=options)

    return write


@pytest.fixture(scope="module")
def whole(part):
    [alert] = [flag for flag in analyse(part(0, LENGTH)).flags if flag.is_alert]
    return alert


def gist(sentence):
    """The group's fourth face lies between fear and surprise, and the least change of its mesh counts it in or out."""
    return re.sub(r"^[34] people", "The group", sentence)


def send(api, part, start, end, late=0):
    return upload(api, part(start, end), started_at=(START + timedelta(seconds=start + late)).isoformat())["id"]


@pytest.mark.parametrize(
    ("cut", "order"), [(9, "forwards"), (9, "backwards"), (9, "at once"), (10, "forwards"), (11, "backwards")]
)
def test_a_scene_in_two_files_gives_the_alert_of_the_whole(api, run_jobs, settings, part, whole, cut, order):
    settings.WEBHOOK_ALLOWED_HOSTS = ["127.0.0.1"]
    api.post(f"{API}/webhooks/", {"url": "http://127.0.0.1:9/never-sent"})
    for span in sorted([(0, cut), (cut, LENGTH)], reverse=order != "forwards"):
        send(api, part, *span)
        if order != "at once":
            run_jobs()
    run_jobs()
    [alert] = listed(api, "flags/", alert=True)
    began = (datetime.fromisoformat(alert["started_at"]) - START).total_seconds()
    assert (alert["kind"], gist(alert["sentence"])) == (whole.kind, gist(whole.sentence))
    found = [began + alert[name] - alert["start"] for name in ("start", "raised_at", "end")]
    assert found == pytest.approx([whole.start, whole.raised_at, whole.end], abs=0.41)
    told = [delivery.flag_id for delivery in Delivery.objects.filter(flag__current=True)]
    assert (told, Delivery.objects.count()) == ([alert["id"]], 2 if (cut, order) == (11, "backwards") else 1)
    for picture in ("before.jpg", "after.jpg?anonymous=true", *(f"before.jpg?track={n}" for n in alert["tracks"])):
        assert api.get(f"{API}/flags/{alert['id']}/{picture}").status_code == 200
    assert all(0 <= scene["t"] < cut for scene in get(api, f"recordings/{alert['recording']}/storyboard/"))

    incident = api.post(f"{API}/incidents/", {"name": "At the join", "flags": [alert["id"]]}).json()
    for shot in get(api, f"incidents/{incident['id']}/")["storyboard"]:
        frame = f"{API}/incidents/{incident['id']}/parts/{shot['part']}/frame.jpg"
        assert api.get(frame, {"t": shot["t"]}).status_code == 200
    assert api.get(f"{API}/flags/{alert['id']}/clip.mp4").status_code == 200
    assert len(get(api, f"flags/{alert['id']}/clip/")["people"]) == len(alert["tracks"])

    for sensitivity in (0.55, 0.5):
        api.patch(f"{API}/sources/{alert['source']}/", {"sensitivity": sensitivity})
        run_jobs()
    assert listed(api, "flags/", alert=True) == [alert]


def test_an_incident_keeps_and_shows_both_files_of_an_alert(api, run_jobs, part):
    first, second = send(api, part, 0, 11), send(api, part, 11, LENGTH)
    run_jobs()
    [alert] = listed(api, "flags/", alert=True)
    path = open_incident(api, name="At the join", flags=[alert["id"]])
    before, after = api.post(f"{API}/{path}parts/", {"flags": [alert["id"]]}).json()["parts"]
    assert (before["recording"], after["recording"], after["start"]) == (first, second, 0)
    assert after["end"] >= min(alert["end"] - 11, LENGTH - 11) > 1
    assert api.delete(f"{API}/recordings/{second}/").status_code == 409
    assert sum(name.startswith("clips/") for name in package(api, path).namelist()) == 2
    assert api.delete(f"{API}/{path}parts/{after['id']}/").status_code == 204
    assert listed(api, "audit/")[0]["detail"] == f"taken out: recording {second}"


@pytest.mark.parametrize("cut", [10, 11])  # the second file raises it, or the first
def test_a_confirmed_alert_keeps_both_of_its_files_past_the_retention_period(api, run_jobs, part, cut):
    files = [send(api, part, 0, cut), send(api, part, cut, LENGTH)]
    run_jobs()
    [alert] = listed(api, "flags/", alert=True)
    assert alert["start"] < 0 or alert["end"] > cut
    assert retention.expiring().count() == 2
    api.post(f"{API}/flags/{alert['id']}/verdict/", {"status": "confirmed"})
    assert not retention.expiring().exists()
    assert all(get(api, f"recordings/{pk}/keeping/")["confirmed"] for pk in files)


def test_no_picture_stays_of_a_deleted_second_file(api, run_jobs, part):
    send(api, part, 0, 11)
    second = send(api, part, 11, LENGTH)
    run_jobs()
    alert = Flag.objects.get(alert=True, current=True)
    for member in alert.evidence["members"]:
        member["after_t"] = 12
    alert.save()
    assert api.get(after := f"{API}/flags/{alert.pk}/after.jpg").status_code == 200
    api.delete(f"{API}/recordings/{second}/")
    assert api.get(after).status_code == 404


def test_files_are_joined_once_their_times_meet_and_nothing_stays_of_a_deleted_one(api, run_jobs, part, whole):
    first, second = send(api, part, 0, 9), send(api, part, 9, LENGTH, late=60)
    run_jobs()
    assert not LeadIn.objects.exists()
    api.patch(f"{API}/recordings/{second}/", {"started_at": (START + timedelta(seconds=9)).isoformat()})
    run_jobs()
    [alert] = listed(api, "flags/", alert=True)
    assert gist(alert["sentence"]) == gist(whole.sentence)
    api.delete(f"{API}/recordings/{first}/")
    assert not LeadIn.objects.exists()
    assert api.get(f"{API}/flags/{alert['id']}/before.jpg").status_code == 404
