import pytest

from tests.webapp.calls import get
from webapp.core import storage
from webapp.core.events.models import Event
from webapp.footage.recordings.models import Recording
from webapp.notifications import disk
from webapp.notifications.models import Delivery

GB = 10**9


@pytest.fixture
def told_with(monkeypatch):
    """What the targets are told when the disk has this much room before its reserve."""
    monkeypatch.setattr(storage, "bucket", lambda: None)

    def look(room):
        monkeypatch.setattr(storage, "room", lambda: room)
        before = Delivery.objects.count()
        disk.watch()
        return [row.message["type"] for row in Delivery.objects.order_by("pk")[before:]]

    return look


@pytest.mark.parametrize("origin", [{"kept_live": True}, {"uploaded_by": "folder"}])
def test_targets_are_told_early_and_at_the_reserve_and_once(api, recording, add_webhook, told_with, origin, run_jobs):
    run_jobs()
    add_webhook()
    add_webhook({"kinds": ["group_shift"]})
    Recording.objects.update(size=GB)
    assert told_with(20 * GB) == []  # an upload says nothing of what will come
    Recording.objects.update(**origin)
    assert (told_with(100 * GB), get(api, "system/")["problems"]) == ([], [])

    assert told_with(20 * GB) == ["disk.low"]
    sentence = Delivery.objects.get().message["data"]["sentence"]
    assert "within 20 hours" in sentence and get(api, "system/")["problems"][0] == sentence
    assert Event.objects.latest("pk").content == {"type": "disk", "sentence": sentence}
    assert [told_with(room * GB) for room in (19, 50, 19)] == [[], [], []]

    assert told_with(10**6) == ["disk.full"]
    assert "video is no longer kept" in get(api, "system/")["problems"][0]
    assert [told_with(room) for room in (-GB, GB // 20, 0, GB)] == [[], [], [], []]
    assert [told_with(room * GB) for room in (0, 200, 20)] == [["disk.full"], [], ["disk.low"]]
