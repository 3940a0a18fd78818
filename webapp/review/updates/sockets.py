"""The WebSockets that follow stored events. They only send."""

import time

from asgiref.sync import sync_to_async
from channels.db import database_sync_to_async

from webapp.accounts.audit import Watching
from webapp.accounts.models import Rights
from webapp.accounts.sockets import GONE, NEW_RIGHTS, RECHECK_SECONDS, Closing, Socket
from webapp.core.events.models import group_of
from webapp.footage.recordings.models import Recording
from webapp.review.updates.feeds import Message, RecordingFeed, WorkspaceFeed

HEARTBEAT_SECONDS = 4  # a page cannot see the protocol's own pings


class Updates(Socket):
    rights: tuple | None = None

    async def open(self) -> None:
        await database_sync_to_async(self.open_feed)()
        await self.join(group_of(self.feed.stream))
        await self.send_json({"type": "ready", "seq": self.feed.seq})

    async def serve(self) -> None:
        heartbeat_due = time.monotonic() + HEARTBEAT_SECONDS
        while True:
            for message in await sync_to_async(self.read)():
                await self.send_json(message)
            if "heartbeat" in self.query and time.monotonic() >= heartbeat_due:
                heartbeat_due = time.monotonic() + HEARTBEAT_SECONDS
                await self.send_json({"type": "heartbeat", "seq": self.feed.seq})
            await self.is_woken_within(0 if self.feed.behind else RECHECK_SECONDS)

    def open_feed(self) -> None:
        self.feed: RecordingFeed | WorkspaceFeed
        text = self.query.get("after", "")
        after = int(text) if text.isdecimal() and len(text) < 16 else None
        recording = self.scope["url_route"]["kwargs"].get("pk")
        self.feed = WorkspaceFeed(after) if recording is None else RecordingFeed(recording, after)
        self.check_rights()
        Watching(self.scope).note(self.actor, Recording.objects.filter(pk=recording))

    def check_rights(self) -> None:
        actor = self.caller()
        if not self.feed.is_open_to(actor):
            raise Closing(GONE)
        before, self.rights = self.rights, actor.scope()
        if before not in (None, self.rights):
            raise Closing(NEW_RIGHTS)  # a page connects again, and fetches what it may see now
        self.actor: Rights = actor
        self.checked_at = time.monotonic()

    def read(self) -> list[Message]:
        messages = self.feed.read(self.actor)
        # The stream of a deleted recording looks as if it had been reset.
        if time.monotonic() - self.checked_at >= RECHECK_SECONDS or any(m["type"] == "reset" for m in messages):
            self.check_rights()
        return messages
