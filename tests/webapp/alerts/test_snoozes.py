import pytest
from django.utils import timezone

from tests.webapp.calls import API, listed
from tests.webapp.crowd import FRIGHT, store_crowd
from webapp.footage.sources.models import Source
from webapp.notifications.camera_messages import camera_silent
from webapp.notifications.models import Delivery, Snooze


@pytest.fixture
def path(db):
    return f"{API}/sources/{Source.objects.get().pk}/snooze/"


def waiting():
    return [row.message["type"] for row in Delivery.objects.filter(status="waiting").order_by("pk")]


def test_a_snoozed_source_keeps_its_alerts_and_sends_none(api, client_of, add_webhook, path):
    add_webhook({"events": ["raised", "ended"]})
    gate, yard = Source.objects.get(), Source.objects.create(name="Yard")
    snooze = client_of("reviewer", "Night desk").post(path, {"minutes": 15}).json()
    assert listed(client_of("viewer"), "snoozes/") == [snooze] and "Night desk" in snooze["by"]
    assert listed(client_of("viewer", "other", [yard]), "snoozes/") == []
    assert listed(api, "audit/")[0]["detail"].startswith("snoozed until")

    store_crowd(turns=[FRIGHT], source=gate)
    assert (waiting(), len(listed(api, "flags/", alert=True, status="open"))) == ([], 1)
    assert len(listed(api, "deliveries/", status="held")) == 1
    store_crowd(turns=[FRIGHT], source=yard)
    camera_silent(gate, timezone.now())
    assert waiting() == ["flag.raised", "flag.ended", "camera.silent"]


@pytest.mark.parametrize("by_hand", [True, False])
def test_a_snooze_ends(api, add_webhook, path, by_hand):
    add_webhook()
    api.post(path, {"minutes": 15})
    if by_hand:
        assert api.delete(path).status_code == 204
        assert listed(api, "audit/")[0]["detail"] == "snooze ended"
    else:
        Snooze.objects.update(until=timezone.now())
    store_crowd(turns=[FRIGHT])
    assert (listed(api, "snoozes/"), waiting()) == ([], ["flag.raised"])


@pytest.mark.parametrize("form", [{}, {"minutes": 0}, {"minutes": 10**6}, {"minutes": "all night"}])
def test_a_snooze_needs_a_stated_time(api, path, form):
    assert (api.post(path, form).status_code, Snooze.objects.exists()) == (400, False)
