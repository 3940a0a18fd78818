"""Several people on one flag."""

import json

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.webapp.calls import API, download, get, listed
from tests.webapp.test_exports import report, table, text_of
from tests.webapp.test_flags import judge, tune
from webapp.accounts.models import Entry
from webapp.review import comments


def comment(client, flag, text):
    return client.post(f"{API}/flags/{flag.pk}/comments/", {"text": text})


def thread(flag):
    return [(written["by"], written["text"]) for written in flag["comments"]]


def test_comments_accumulate_with_their_authors_and_the_verdict_keeps_its_own(client_of, recording, alert):
    olena, taras = client_of("reviewer", "Olena"), client_of("reviewer", "Taras")
    judge(olena, alert, status="confirmed", note="A fall")
    judge(taras, alert, note="I called a guard")
    judge(olena, alert, note="I called a guard")  # as a program sends back what it read
    flag = comment(taras, alert, "He is there").json()
    written = [("Olena (key)", "A fall"), ("Taras (key)", "I called a guard"), ("Taras (key)", "He is there")]
    assert (thread(flag), flag["verdict"]["by"], flag["verdict"]["note"]) == (written, "Olena (key)", "He is there")
    assert [(entry.actor, entry.action) for entry in Entry.objects.order_by("pk")] == [
        ("Olena (key)", "judged"),
        *((by, "changed") for by, _ in written),
    ]

    exported = json.loads(download(olena, f"recordings/{recording.pk}/export.json"))["flags"][0]
    assert (thread(exported), exported["verdict"]["by"]) == (written, "Olena (key)")
    row = table(olena, f"recordings/{recording.pk}/flags.csv")[0]
    assert (row["judged by"], row["note"]) == ("Olena (key)", "He is there")
    pdf = text_of(report(olena, recording, anonymous=True))
    assert "Confirmed by Olena" in pdf
    assert "Confirmed by Taras" not in pdf
    for text in (row["comments"], pdf):
        parts = text.split("Comment by ")[1:]
        assert all(part.startswith(by) and words in part for part, (by, words) in zip(parts, written, strict=True))


def test_a_verdict_on_a_stale_view_is_refused_with_what_changed(client_of, alert):
    olena, taras = client_of("reviewer", "Olena"), client_of("reviewer", "Taras")
    seen = get(taras, f"flags/{alert.pk}/")["version"]
    comment(olena, alert, "Looking")
    judge(olena, alert, status="confirmed", version=seen)
    refused = taras.post(f"{API}/flags/{alert.pk}/verdict/", {"status": "dismissed", "note": "Play", "version": seen})
    assert (refused.status_code, refused.json()["code"]) == (409, "stale")
    assert refused.json()["error"].startswith("Olena (key) confirmed this flag at ")
    flag = get(taras, f"flags/{alert.pk}/")
    assert (flag["status"], len(flag["comments"])) == ("confirmed", 1)

    judge(taras, alert, status="dismissed", version=flag["version"])
    flag = taras.delete(f"{API}/flags/{alert.pk}/verdict/").json()
    history = [(verdict["status"], verdict["by"], bool(verdict["undone_at"])) for verdict in flag["history"]]
    assert history == [("confirmed", "Olena (key)", False), ("dismissed", "Taras (key)", True)]
    assert flag["status"] == "confirmed"
    assert "Taras (key) undid" in judge(olena, alert, status="open", version=flag["version"] - 1)["error"]


def test_a_comment_alone_is_no_verdict_and_yet_keeps_its_flag(api, recording, alert, run_jobs):
    comment(api, alert, "Unsure")
    row = table(api, f"recordings/{recording.pk}/flags.csv")[0]
    assert (row["status"], row["judged by"], row["history"]) == ("open", "", "")
    tune(api, recording, run_jobs, group_size=4)
    [flag] = [flag for flag in listed(api, "flags/") if flag["id"] == alert.pk]
    assert (flag["current"], flag["history"], flag["verdict"]["note"]) == (False, [], "Unsure")


def test_empty_comments_and_too_many_are_refused(api, alert, monkeypatch):
    monkeypatch.setattr(comments, "MOST_COMMENTS", 1)
    assert [comment(api, alert, text).status_code for text in (" ", "One", "Two")] == [400, 201, 409]


STEPS = st.tuples(st.integers(0, 1), st.sampled_from(["confirmed", "dismissed", "open", "comment", "undo"]))


def test_nobody_changes_what_another_did(client_of, alert):
    people = [client_of("reviewer", name) for name in "AB"]

    def work_of(flag, who):
        return [step for step in (*flag["history"], *flag["comments"]) if step["by"].startswith("AB"[who])]

    @settings(max_examples=8, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
    @given(st.lists(STEPS, max_size=6))
    def check(steps):
        for who, step in steps:
            before = get(people[who], f"flags/{alert.pk}/")
            if step == "undo":
                people[who].delete(f"{API}/flags/{alert.pk}/verdict/")
            elif step == "comment":
                comment(people[who], alert, "Seen")
            else:
                judge(people[who], alert, status=step)
            after = get(people[who], f"flags/{alert.pk}/")
            standing = ["open", *(verdict["status"] for verdict in after["history"] if not verdict["undone_at"])]
            assert (work_of(after, 1 - who), after["status"]) == (work_of(before, 1 - who), standing[-1])
            assert (after["version"] > before["version"]) == (after["history"] != before["history"])

    check()
