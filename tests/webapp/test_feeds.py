from datetime import timedelta

from django.utils.timezone import now

from tests.webapp.calls import API, upload
from webapp.accounts.models import User
from webapp.core.events.models import Event
from webapp.footage import announce
from webapp.footage.sources.models import Source
from webapp.review.updates.feeds import RecordingFeed, WorkspaceFeed


def test_a_workspace_socket_tells_only_of_the_callers_sources(api, photo):
    yard, feed = Source.objects.create(name="Yard"), WorkspaceFeed()
    guard = User.objects.create(username="guard", every_source=False)
    guard.sources.add(yard)
    _, theirs, moved = upload(api, photo), upload(api, photo, source=yard.pk), upload(api, photo, source=yard.pk)
    api.patch(f"{API}/recordings/{moved['id']}/", {"source": Source.objects.earliest("pk").pk})
    assert [m["recording"]["id"] for m in feed.read(guard) if m["type"] == "recording"] == [theirs["id"]]


def test_a_socket_that_missed_pruned_events_is_told_to_start_afresh(recording):
    last = RecordingFeed(recording.pk, None).seq
    Event.objects.filter(seq__lte=3).delete()
    assert RecordingFeed(recording.pk, 1).read(None) == [{"type": "reset", "seq": last}]
    assert RecordingFeed(recording.pk, last).read(None) == []


def test_a_resumed_workspace_socket_repeats_only_the_last_half_minute(db):
    admin = User.objects.create(username="admin")
    for source, minutes_ago in [(1, 10), (2, 3), (1, 2)]:
        announce.source_changed(source)
        Event.objects.filter(pk=Event.objects.latest("pk").pk).update(created_at=now() - timedelta(minutes=minutes_ago))

    def missed(minutes):
        return WorkspaceFeed(WorkspaceFeed().seq - minutes * 60_000).read(admin)

    assert [sorted(message["id"] for message in missed(minutes)) for minutes in (1, 2, 5)] == [[], [1], [1, 2]]
    assert [message["type"] for message in missed(25 * 60)] == ["reset"]
