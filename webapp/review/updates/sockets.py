"""WebSockets that follow stored events. They only send."""

import asyncio
import logging
import time
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from asgiref.sync import sync_to_async
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from channels.routing import URLRouter
from django.conf import settings
from django.http import QueryDict
from django.urls import path, re_path
from starlette.datastructures import Headers

from webapp.accounts.audit import Watching
from webapp.accounts.authentication import identify
from webapp.accounts.models import Rights
from webapp.core.events.watching import watcher
from webapp.core.outages import is_outage
from webapp.footage.recordings.models import Recording
from webapp.review.updates.feeds import Message, RecordingFeed, WorkspaceFeed

SIGNED_OUT, FORBIDDEN, GONE, NEW_RIGHTS, FAULT = 4401, 4403, 4404, 4409, 4500
RECHECK_SECONDS = 2

log = logging.getLogger(__name__)


class Closing(Exception):
    """Its argument is the close code."""


def is_from_our_page(headers: Headers) -> bool:
    """Browsers send cookies with a socket from any site, and name that site in `Origin`. Programs send none."""
    origin = headers.get("origin")
    return origin in (None, settings.PUBLIC_URL) or urlsplit(origin or "").netloc == headers.get("host")


class Updates(AsyncJsonWebsocketConsumer):
    following: asyncio.Task | None = None
    rights: tuple | None = None

    async def connect(self) -> None:
        # Only a socket that was accepted can tell a browser why it is being closed.
        await self.accept()
        self.following = asyncio.create_task(self.follow())

    async def receive(self, *args: Any, **kwargs: Any) -> None:
        pass

    async def disconnect(self, code: int) -> None:
        if self.following:
            self.following.cancel()

    async def follow(self) -> None:
        with suppress(OSError):  # the page has gone, perhaps just as it was being closed
            await self.send_news()

    async def send_news(self) -> None:
        try:
            await database_sync_to_async(self.open_feed)()
            await self.send_json({"type": "ready", "seq": self.feed.seq})
            with watcher.watch(self.feed.stream) as grown:
                while True:
                    grown.clear()
                    for message in await sync_to_async(self.read)():
                        await self.send_json(message)
                    with suppress(TimeoutError):
                        await asyncio.wait_for(grown.wait(), 0 if self.feed.behind else RECHECK_SECONDS)
        except Closing as closing:
            await self.close(closing.args[0])
        except OSError:
            raise
        except Exception as error:
            log.warning("A socket failed: %s", error, exc_info=not is_outage(error))
            await self.close(FAULT)

    def open_feed(self) -> None:
        if not is_from_our_page(Headers(scope=self.scope)):
            raise Closing(FORBIDDEN)
        self.feed: RecordingFeed | WorkspaceFeed
        text = QueryDict(self.scope["query_string"]).get("after", "")
        after = int(text) if text.isdecimal() and len(text) < 16 else None
        recording = self.scope["url_route"]["kwargs"].get("pk")
        self.feed = WorkspaceFeed(after) if recording is None else RecordingFeed(recording, after)
        self.check_rights()
        Watching(self.scope).note(self.actor, Recording.objects.filter(pk=recording))

    def check_rights(self) -> None:
        actor = identify(Headers(scope=self.scope))
        if actor is None:
            raise Closing(SIGNED_OUT)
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


class Nowhere(AsyncJsonWebsocketConsumer):
    async def connect(self) -> None:
        await self.close()


sockets = URLRouter(
    [
        path("api/v1/socket/", Updates.as_asgi()),
        path("api/v1/recordings/<int:pk>/socket/", Updates.as_asgi()),
        re_path("", Nowhere.as_asgi()),
    ]
)
