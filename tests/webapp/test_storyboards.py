from tests.webapp.calls import API, get
from tests.webapp.crowd import store_crowd
from tests.webapp.test_clock import start_at
from webapp.footage.sources.models import Source
from webapp.review import site_storyboard


def test_edits_survive_new_settings_until_they_are_reset(api, recording, run_jobs):
    def captions():
        return [scene["caption"] for scene in get(api, path)]

    path = f"recordings/{recording.pk}/storyboard/"
    first, second, *rest = made = get(api, path)
    api.patch(f"{API}/{path}{first['id']}/", {"caption": "Двері відчинено"})
    api.delete(f"{API}/{path}{second['id']}/")
    assert api.post(f"{API}/{path}", {"t": 19.9, "caption": "Guard arrives"}).status_code == 201
    edited = ["Двері відчинено", *(scene["caption"] for scene in rest), "Guard arrives"]
    assert captions() == edited

    api.patch(f"{API}/sources/{recording.source_id}/", {"reach": 4.9})
    run_jobs()
    assert captions() == edited

    api.post(f"{API}/{path}reset/")
    assert captions() == [scene["caption"] for scene in made]


def test_each_alert_has_its_frames(api, recording, alert):
    scenes = [scene for scene in get(api, f"recordings/{recording.pk}/storyboard/") if scene["flag"] == alert.pk]
    assert [alert.start <= scene["t"] <= alert.end for scene in scenes] == [False, True, False]


def test_a_frame_past_the_end_is_refused(api, recording):
    assert list(api.post(f"{API}/recordings/{recording.pk}/storyboard/", {"t": 21}).json()["fields"]) == ["t"]


def test_a_span_of_the_site_is_one_story_in_the_order_of_the_clock(api, client_of, recording, monkeypatch):
    def frames(client=api, **query):
        return get(client, "storyboard/", **{"after": "2026-03-01", "before": "2026-03-01", **query})["frames"]

    hall = store_crowd(name="hall.mp4", source=Source.objects.create(name="Hall"))
    assert frames(after="1970-01-01", before="2199-01-01") == []
    assert len(frames(recording=hall.pk)) == hall.scenes.count()
    start_at(api, recording, "2026-03-01T21:40:03")
    start_at(api, hall, "2026-03-01T21:40:00")

    story = frames()
    assert len(story) == 2 * hall.scenes.count()
    assert [frame["at"] for frame in story] == sorted(frame["at"] for frame in story)
    assert frames(after=story[3]["at"], before=story[5]["at"]) == story[3:6]
    assert frames(only_flagged=True) == [frame for frame in story if frame["status"] == "open"] != story
    own = [frame for frame in story if frame["source_name"] == "Hall"]
    insider = client_of("viewer", sources=[hall.source])
    assert frames(sources=f"{hall.source_id},999") == frames(insider) == own
    assert insider.get(f"{API}/storyboard/?recording={recording.pk}").status_code == 404

    monkeypatch.setattr(site_storyboard, "FRAMES_AT_ONCE", 4)
    monkeypatch.setattr(site_storyboard, "RECORDINGS_AT_ONCE", 1)
    first = get(api, "storyboard/", after="2026-03-01", before="2026-03-01")
    assert first["frames"] + frames(after=first["continues_at"]) == story[:8]


def test_a_span_that_runs_backwards_or_a_bad_list_of_sources_is_refused(api):
    for query in ("after=2026-03-02&before=2026-03-01", "recording=1&sources=gate"):
        assert api.get(f"{API}/storyboard/?{query}").status_code == 400
