import pytest

from tests.webapp.calls import API, get, listed
from tests.webapp.crowd import analyse_as_scripted, claim_analysis
from tests.webapp.test_exports import report, text_of
from webapp.footage.sources.models import Source


def mark(client, **form):
    response = client.post(f"{API}/marks/", form)
    assert response.status_code == 201, response.content
    return response.json()


def test_a_mark_is_a_persons_and_outlasts_a_new_analysis(api, client_of, recording):
    made = mark(client_of("reviewer", "Olena"), recording=recording.pk, start=2, end=4, box=[1, 2, 3, 4], text="A bag")
    api.post(f"{API}/recordings/{recording.pk}/retry/")
    recording.refresh_from_db()
    analyse_as_scripted(claim_analysis(recording), recording, turns=())
    assert listed(api, "marks/", recording=recording.pk) == [made]
    assert listed(api, "flags/") == []
    assert "Marked by Olena (key): A bag" in text_of(report(api, recording, anonymous=True))


def test_marks_are_found_by_the_clock_and_by_their_footage(api, recording):
    def on_clock(start, end):
        return mark(api, source=recording.source_id, started_at=f"2026-05-01T{start}", ended_at=f"2026-05-01T{end}")

    def found(**asked):
        return sorted(found["id"] for found in listed(api, "marks/", **asked))

    own = mark(api, recording=recording.pk, start=2.5, end=4)["id"]
    over, later = on_clock("21:40:15", "21:41:00")["id"], on_clock("22:00:00", "22:01:00")["id"]
    assert found(recording=recording.pk) == [own]
    api.patch(f"{API}/recordings/{recording.pk}/", {"started_at": "2026-05-01T21:40:00"})
    assert found(recording=recording.pk) == [own, over]
    assert found(after="2026-05-01T21:40:03", before="2026-05-01T21:40:10") == [own]
    assert found(after="2026-05-01T21:40:05", source=recording.source_id) == [over, later]
    assert get(api, f"marks/{own}/")["started_at"].startswith("2026-05-01T21:40:02.5")


def test_a_mark_follows_its_recording_and_is_its_authors_to_delete(api, client_of, recording):
    author, other = client_of("reviewer", "Olena"), Source.objects.create(name="Car park")
    path = f"marks/{mark(author, recording=recording.pk, start=2, end=4)['id']}/"
    left_behind = client_of("reviewer", sources=[recording.source])
    assert left_behind.delete(f"{API}/{path}").status_code == 403
    api.patch(f"{API}/recordings/{recording.pk}/", {"source": other.pk})
    assert listed(left_behind, "marks/") == []
    assert left_behind.post(f"{API}/marks/", {"recording": recording.pk, "start": 0, "end": 1}).status_code == 400
    assert api.post(f"{API}/recordings/deletion-preview/", {"ids": [recording.pk]}).json()["marks"] == 1
    assert author.delete(f"{API}/{path}").status_code == 204


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"start": 1, "end": 2}, "Give recording"),
        ({"started_at": "2026-05-01T10:00", "ended_at": "2026-05-01T09:00"}, "ends before"),
        ({"started_at": "0002-05-01T10:00", "ended_at": "0002-05-01T11:00"}, "that year"),
    ],
)
def test_a_bad_mark_is_refused_with_its_cause(api, recording, form, cause):
    assert cause in api.post(f"{API}/marks/", {"source": recording.source_id, **form}).json()["error"]
