import csv
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone
from drf_spectacular.generators import SchemaGenerator
from rest_framework.test import APIClient

from tests.webapp.calls import API, download, get, listed, upload, upload_resumably
from tests.webapp.lab_calls import post, store_examples, suggested_lines
from webapp.accounts import audit, audit_views, auditing
from webapp.accounts.access import HasRole
from webapp.accounts.models import Entry, User
from webapp.footage.recordings.models import Recording

PASSWORD = "a long enough phrase"


def log():
    return list(Entry.objects.order_by("pk").values_list("action", "kind", "subject", "detail"))


def test_a_review_is_recorded_step_by_step(client_of, recording, alert):
    olena, path = client_of("reviewer", "olena"), f"recordings/{recording.pk}/"
    download(olena, f"{path}frame.jpg", t=1)
    olena.post(f"{API}/flags/{alert.pk}/verdict/", {"status": "confirmed", "note": "A private remark"})
    olena.delete(f"{API}/flags/{alert.pk}/verdict/")
    download(olena, f"{path}storyboard.png", anonymous="true")
    download(olena, f"{path}original")
    olena.patch(f"{API}/{path}", {"name": "east.mp4"})
    olena.post(f"{API}/recordings/bulk/", {"action": "retry", "ids": [recording.pk]})
    olena.post(f"{API}/recordings/deletion-preview/", {"ids": [recording.pk]})
    olena.post(f"{API}/recordings/bulk/", {"action": "delete", "ids": [recording.pk]})
    assert log() == [
        ("viewed", "recording", "gate.mp4", ""),
        ("judged", "recording", "gate.mp4", f"flag {alert.pk}, status: confirmed"),
        ("changed", "recording", "gate.mp4", f"flag {alert.pk}, comment added"),
        ("judged", "recording", "gate.mp4", f"flag {alert.pk}, undone"),
        ("changed", "recording", "gate.mp4", f"flag {alert.pk}, comment removed"),
        ("exported", "recording", "gate.mp4", "storyboard.png, anonymous"),
        ("exported", "recording", "gate.mp4", "original"),
        ("changed", "recording", "gate.mp4", "name"),
        ("changed", "recording", "east.mp4", "retry"),
        ("deleted", "recording", "east.mp4", ""),
    ]
    everyone = Entry.objects.values_list("actor", "address", "subject_id")
    assert set(everyone) == {("olena (key)", "127.0.0.1", str(recording.pk))}


def test_adding_or_removing_a_part_is_a_change_of_the_recording(api, recording):
    path = f"{API}/recordings/{recording.pk}/corrections/"
    correction = api.post(path, {"track": 1, "t": 1, "expression": "joy"}).json()["id"]
    api.delete(f"{path}{correction}/")
    assert log() == [
        ("changed", "recording", "gate.mp4", f"correction {correction} added, track: 1, t: 1.0, expression: joy"),
        ("changed", "recording", "gate.mp4", "corrections removed"),
    ]


def test_a_viewing_is_one_entry_for_each_caller_in_ten_minutes(api, client_of, recording, alert, monkeypatch):
    began = now = datetime(2030, 1, 1, 11, 59, 59, tzinfo=UTC)
    monkeypatch.setattr(timezone, "now", lambda: now)
    for path in ("recordings/", f"recordings/{recording.pk}/", f"recordings/{recording.pk}/thumbnail.jpg"):
        download(api, path)
    assert log() == []
    paths = [f"recordings/{recording.pk}/{part}" for part in ("video", "readings/", "frame.jpg?t=2")]
    for client in (api, client_of("viewer")):
        for path in (*paths, f"flags/{alert.pk}/after.jpg"):
            assert client.get(f"{API}/{path}").status_code == 200
    Entry.objects.update(at=began)
    for seconds, entries in [(2, 2), (599, 2), (601, 3)]:
        now = began + timedelta(seconds=seconds)
        download(api, paths[0])
        assert len(log()) == entries
    assert [entry["actor"] for entry in listed(api, "audit/")] == ["admin (key)", "viewer (key)", "admin (key)"]


def test_a_page_and_its_socket_are_one_viewing(recording):
    person, browser = User.objects.create_superuser("chief", PASSWORD), APIClient()
    browser.force_login(person)
    audit.Watching({"client": ("127.0.0.1", 50000)}).note(person, Recording.objects.all())
    download(browser, f"recordings/{recording.pk}/video")
    assert Entry.objects.filter(action="viewed").count() == 1


def test_sources_are_named_and_every_action_is_found_by_its_word(api, recording):
    yard = api.post(f"{API}/sources/", {"name": "Yard"}).json()["id"]
    first, path = recording.source_id, f"recordings/{recording.pk}/"
    api.post(f"{API}/keys/", {"name": "recorder", "sources": [first, yard]})
    api.patch(f"{API}/{path}", {"source": yard})
    api.post(f"{API}/recordings/bulk/", {"action": "move", "source": first, "ids": [recording.pk]})
    assert [entry[3] for entry in log()[1:]] == [
        "name, sources: “Uploads” “Yard”",
        "source: “Yard”",
        "moved to “Uploads”",
    ]
    download(api, f"{path}original")
    api.delete(f"{API}/{path}")
    APIClient().post(f"{API}/session/", {"username": "nobody", "password": "wrong"})
    for words, action in {
        "Deleted gate": "deleted",
        "exported": "exported",
        "wrong password": "wrong_password",
    }.items():
        assert [entry["action"] for entry in listed(api, "audit/", search=words)] == [action]


def test_what_was_refused_is_not_recorded_as_done(client_of, recording):
    client_of("viewer").delete(f"{API}/recordings/{recording.pk}/")
    client_of("analyst", sources=[]).get(f"{API}/recordings/{recording.pk}/original")
    assert log() == []


def test_both_ways_to_upload_and_the_lab_are_covered(api, photo):
    upload(api, photo)
    upload_resumably(api, b"some bytes", filename="resumed.mp4")
    post(api, "examples/delete/", {"ids": [store_examples(each=1)[0].pk]})
    assert [entry[:3] for entry in log()[:2]] == [("added", "recording", name) for name in (photo.name, "resumed.mp4")]
    assert log()[2:] == [("deleted", "", "", "lab examples delete, ids")]


def test_the_log_holds_no_secret(api, settings):
    User.objects.create_superuser("chief", PASSWORD)
    settings.WEBHOOK_ALLOWED_HOSTS = ["127.0.0.1"]
    browser = APIClient()
    browser.post(f"{API}/session/", {"username": "SECRET typed as a name", "password": "SECRET"})
    browser.post(f"{API}/session/", {"username": "chief", "password": "SECRET but wrong"})
    browser.post(f"{API}/session/", {"username": "chief", "password": PASSWORD})
    browser.post(f"{API}/session/password/", {"current_password": PASSWORD, "password": "SECRET and long"})
    browser.post(f"{API}/people/", {"username": "olena", "password": "SECRET and long", "role": "viewer", "SECRET": 1})
    key = browser.post(f"{API}/keys/", {"name": "recorder"}).json()
    # Nothing connects to these: this process runs no worker and no dispatcher.
    browser.post(f"{API}/sources/", {"name": "Gate", "stream_url": "rtsp://me:SECRET@127.0.0.1/"})
    hook = browser.post(f"{API}/webhooks/", {"url": "http://me:SECRET@127.0.0.1/SECRET?token=SECRET"}).json()
    browser.delete(f"{API}/keys/{key['id']}/")
    browser.delete(f"{API}/session/")

    assert [entry[0] for entry in log()] == [
        *("wrong_password", "wrong_password", "signed_in", "changed"),
        *("added", "added", "added", "added", "deleted", "signed_out"),
    ]
    assert log()[4] == ("added", "person", "olena", "username, password, role: viewer")
    assert log()[8] == ("deleted", "key", "recorder (key)", "")
    stored = str(list(Entry.objects.values()))
    assert [secret for secret in ("SECRET", PASSWORD, key["secret"], hook["secret"]) if secret in stored] == []


@pytest.mark.parametrize(
    ("filters", "found"),
    [({"search": "ВОРОТА admin"}, 1), ({"action": "added"}, 3), ({"before": "2020-01-01"}, 0), ({"recording": 1}, 0)],
)
def test_the_log_is_filtered_alike_as_a_list_and_as_a_table(api, monkeypatch, filters, found):
    monkeypatch.setattr(audit_views, "ROWS_AT_ONCE", 2)
    for name in ("Ворота", "=1+1", "Hall"):
        api.post(f"{API}/sources/", {"name": name})
    entries = get(api, "audit/", **filters)["results"]
    table = list(csv.DictReader(download(api, "audit.csv", **filters).decode("utf-8-sig").splitlines()))
    assert len(entries) == found
    assert [row["subject"] for row in table] == [entry["subject"].replace("=", "'=") for entry in entries]
    assert log()[-1] == ("exported", "", "", "audit.csv")


def test_a_grid_of_lab_examples_is_one_viewing_and_drawing_is_no_change(api):
    for example in store_examples(each=2, name="face.png"):
        assert api.get(f"{API}/lab/examples/{example.pk}/face.jpg").status_code == 200
    suggested_lines(api, 0, 1)
    assert list(Entry.objects.values_list("action", "kind")) == [("viewed", "source")]


def test_a_change_whose_entry_a_crash_prevents_is_in_the_log_all_the_same(api, recording, monkeypatch):
    def crash(*_):
        raise SystemExit

    monkeypatch.setattr(auditing, "note_writing", crash)
    path = f"{API}/recordings/{recording.pk}/"
    with pytest.raises(SystemExit):
        api.patch(path, {"name": "east.mp4"})
    assert list(Entry.objects.values_list("actor", "action", "detail")) == [("admin (key)", "began", f"PATCH {path}")]


def test_every_view_that_changes_something_or_gives_a_file_declares_its_entry():
    """Signing in and out is entered by Django's signals."""
    generator = SchemaGenerator()
    paths = generator.get_schema(public=True)["paths"]
    undeclared = set()
    for path, _, method, view in generator._get_paths_and_endpoints():
        replies = paths.get(path.replace("{pk}", "{id}"), {}).get(method.lower(), {}).get("responses", {})
        gives_file = "'binary'" in str(replies.get("200"))
        if (method != "GET" or gives_file) and not (isinstance(view, auditing.AuditedView) and method in view.audited):
            undeclared.add(f"{method} {path.removeprefix(API)}")
    assert undeclared == {"POST /session/", "DELETE /session/", "POST /setup/"}


def test_checking_a_permission_writes_nothing(db, rf):
    request = rf.post(f"{API}/sources/")
    request.user = User.objects.create_superuser("chief", PASSWORD)
    token = audit.visit.set(audit.Visit(request))
    try:
        assert HasRole().has_permission(request, None)
    finally:
        audit.visit.reset(token)
    assert log() == []
