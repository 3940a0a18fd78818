"""Saying "I'm on it", and dismissing several alerts at once."""

from tests.webapp.calls import API, get, listed
from tests.webapp.test_flags import judge, queue, tune
from webapp.footage.sources.models import Source


def audited(api, action):
    return [(entry["actor"], entry["detail"]) for entry in reversed(listed(api, "audit/", action=action))]


def in_bulk(client, action, flags):
    seen = [{"id": flag["id"], "version": flag["version"]} for flag in flags]
    return client.post(f"{API}/flags/bulk/", {"action": action, "flags": seen}).json()


def test_an_alert_is_taken_on_taken_over_and_taken_back(api, client_of, alert):
    olena, taras = client_of("reviewer", "Olena"), client_of("reviewer", "Taras")
    path = f"{API}/flags/{alert.pk}/responder/"
    taken = olena.post(path).json()
    assert (taken["responder"], taken["status"]) == ("Olena (key)", "open")
    assert taras.post(path).json() == {"error": "Olena (key) is already on it.", "code": "taken"}
    assert taras.post(path, {"instead_of": "Iryna"}).status_code == taras.delete(path).status_code == 409
    assert taras.post(path, {"instead_of": "Olena (key)"}).json()["responder"] == "Taras (key)"
    freed = taras.delete(path).json()
    assert (freed["responder"], freed["responded_at"]) == ("", None)
    assert audited(api, "changed") == [
        ("Olena (key)", f"flag {alert.pk}, on it"),
        ("Taras (key)", f"flag {alert.pk}, on it, instead of Olena (key)"),
        ("Taras (key)", f"flag {alert.pk}, no longer on it"),
    ]


def test_who_is_on_it_survives_new_settings(api, recording, alert, run_jobs):
    api.post(f"{API}/flags/{alert.pk}/responder/")
    tune(api, recording, run_jobs, sensitivity=0.9)
    assert get(api, f"flags/{alert.pk}/")["responder"] == "admin (key)"


def test_only_a_live_alert_that_goes_on_is_happening_now(api, recording, alert):
    for kept_live, ongoing in ((False, True), (True, False), (True, True)):
        recording.kept_live, alert.ongoing = kept_live, ongoing
        recording.save(update_fields=["kept_live"])
        alert.save(update_fields=["ongoing"])
        assert get(api, f"flags/{alert.pk}/")["happening_now"] == (kept_live and ongoing)


def test_several_are_dismissed_and_brought_back_with_an_entry_each(api, alert):
    seen = listed(api, "flags/", alert=True)
    dismissed = in_bulk(api, "dismiss", seen + seen)
    assert (len(dismissed["changed"]), dismissed["refused"], queue(api)) == (2, [], [])
    judge(api, alert, note="A joke")
    undone = in_bulk(api, "undo", dismissed["changed"])["changed"]
    assert queue(api) == ["fear", "anger"]
    assert undone == [{"id": flag["id"], "version": flag["version"]} for flag in listed(api, "flags/", alert=True)]
    assert get(api, f"flags/{alert.pk}/")["comments"][0]["text"] == "A joke"
    deeds = [f"flag {flag['id']}, {deed}" for deed in ("status: dismissed", "undone") for flag in seen]
    assert [detail for _, detail in audited(api, "judged")] == deeds


def test_dismissing_several_spares_what_a_colleague_has_judged_since(api, client_of, alert):
    seen = listed(api, "flags/", alert=True)
    judge(client_of("reviewer", "Olena"), alert, status="confirmed")
    [refused] = in_bulk(api, "dismiss", seen)["refused"]
    assert refused["id"] == alert.pk and refused["error"].startswith("Olena (key) confirmed this flag at")
    judged = listed(api, "flags/", alert=True, order="time")
    assert [flag["status"] for flag in judged] == ["confirmed", "dismissed"]
    assert in_bulk(client_of("reviewer", "Taras"), "undo", judged)["changed"] == []


def test_another_sources_alerts_cannot_be_dismissed(api, client_of, alert):
    outsider = client_of("reviewer", sources=[Source.objects.create(name="Car park")])
    reply = in_bulk(outsider, "dismiss", listed(api, "flags/", alert=True))
    assert [refused["error"] for refused in reply["refused"]] == ["There is no such flag."] * 2
    assert queue(api) == ["fear", "anger"]
