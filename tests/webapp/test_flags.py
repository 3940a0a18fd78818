from dataclasses import replace

from tests.webapp.calls import API, get, listed
from tests.webapp.crowd import FRIGHT, QUARREL, analyse_as_scripted, claim_analysis


def queue(api):
    return [flag["expression"] for flag in listed(api, "flags/", alert=True, status="open", order="serious")]


def judge(client, flag, **verdict):
    return client.post(f"{API}/flags/{flag.pk}/verdict/", verdict).json()


def tune(api, recording, run_jobs, **changes):
    assert api.patch(f"{API}/sources/{recording.source_id}/", changes).status_code == 200
    run_jobs()


def analyse_again(api, recording, turns):
    api.post(f"{API}/recordings/{recording.pk}/retry/")
    recording.refresh_from_db()
    analyse_as_scripted(claim_analysis(recording), recording, turns=turns)


def test_the_queue_puts_the_most_serious_first_with_evidence(api, recording, alert):
    assert queue(api) == ["fear", "anger"]
    flag = get(api, f"flags/{alert.pk}/")
    assert (flag["kind"], flag["tracks"], flag["recording_name"]) == ("group_shift", [1, 2, 3], "gate.mp4")
    assert all(m["before"] < flag["evidence"]["threshold"] <= m["after"] for m in flag["evidence"]["members"])
    assert listed(api, "flags/", source=recording.source_id + 1) == listed(api, "flags/", kind="inconsistency") == []


def test_verdicts_record_who_and_undo_step_by_step(client_of, alert):
    olena, path = client_of("reviewer", "Olena"), f"{API}/flags/{alert.pk}/verdict/"
    assert judge(olena, alert, note="Check camera 2")["status"] == "open"
    verdict = judge(olena, alert, status="confirmed")["verdict"]
    assert (verdict["status"], verdict["note"], verdict["by"]) == ("confirmed", "Check camera 2", "Olena (key)")
    assert queue(olena) == ["anger"]
    assert client_of("reviewer", "Taras").delete(path).status_code == 409
    assert olena.delete(path).json()["verdict"]["note"] == "Check camera 2"
    assert queue(olena) == ["fear", "anger"]
    assert olena.delete(path).json()["verdict"] is None
    assert olena.delete(path).status_code == 409


def test_a_verdict_survives_new_settings(api, recording, alert, run_jobs):
    judge(api, alert, status="dismissed", note="A joke")
    tune(api, recording, run_jobs, sensitivity=0.9)
    flag = get(api, f"flags/{alert.pk}/")
    assert flag["evidence"]["threshold"] < alert.evidence["threshold"]
    assert (flag["current"], flag["status"], queue(api)) == (True, "dismissed", ["anger"])

    tune(api, recording, run_jobs, group_size=4)
    assert [(flag["id"], flag["current"]) for flag in listed(api, "flags/", alert=True)] == [(alert.pk, False)]

    tune(api, recording, run_jobs, group_size=3)
    flag = get(api, f"flags/{alert.pk}/")
    assert (flag["current"], flag["verdict"]["note"], queue(api)) == (True, "A joke", ["anger"])


def test_a_verdict_survives_a_new_analysis(api, recording, alert):
    judge(api, alert, status="confirmed")
    analyse_again(api, recording, [replace(FRIGHT, start=5.6, people=(0, 1, 2, 3)), QUARREL])
    flag = get(api, f"flags/{alert.pk}/")
    assert (flag["current"], flag["status"], flag["tracks"]) == (True, "confirmed", [1, 2, 3, 4])
    assert queue(api) == ["anger"]


def test_a_dismissal_does_not_pass_to_another_group(api, recording, alert):
    judge(api, alert, status="dismissed")
    analyse_again(api, recording, [replace(FRIGHT, people=(7, 8, 9))])
    assert queue(api) == ["fear"]
    assert not get(api, f"flags/{alert.pk}/")["current"]
