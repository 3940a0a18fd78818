"""The live wall's WebSocket, and the webcam's."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from typing import Any

import orjson
from asgiref.sync import sync_to_async
from channels.db import database_sync_to_async
from django.urls import path
from django.utils import timezone
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect

from emotions.errors import InputError
from webapp.accounts.access import has_role, visible
from webapp.accounts.audit import Watching
from webapp.accounts.authentication import identify
from webapp.accounts.models import Rights, Role
from webapp.cameras.models import Camera
from webapp.cameras.serializers import live_view
from webapp.cameras.webcam import Webcam
from webapp.footage.sources.models import Source
from webapp.review.updates.sockets import FORBIDDEN, GONE, RECHECK_SECONDS, SIGNED_OUT, Closing, is_from_our_page

POLL_SECONDS = 0.1
WANTED_FOR = timedelta(seconds=3 * RECHECK_SECONDS)
MOST_WEBCAMS = 4
IDLE_SECONDS = 90  # a tab in the background may send only once a minute
UNREADABLE, IDLE, BUSY = 4400, 4408, 4429

# For what may take a while, which must not hold up the one thread that all sockets share.
in_own_thread = partial(database_sync_to_async, thread_sensitive=False)
webcams: set[Webcam] = set()


def caller_of(socket: WebSocket) -> Rights:
    if not is_from_our_page(socket.headers):
        raise Closing(FORBIDDEN)
    if (actor := identify(socket.headers)) is None:
        raise Closing(SIGNED_OUT)
    return actor


def is_anonymous(socket: WebSocket) -> bool:
    return socket.query_params.get("anonymous", "false").lower() not in ("false", "0", "")


class Wall:
    """Only the latest moment of each camera is sent, so a slow page sees fewer, and never old ones."""

    def __init__(self, socket: WebSocket) -> None:
        self._socket, self._watching = socket, Watching(socket.scope)
        self._sent: dict[int, tuple[datetime, str]] = {}

    def renew(self) -> None:
        actor = caller_of(self._socket)
        self._cameras = visible(actor, Camera.objects.all())
        self._watching.note(actor, Source.objects.filter(pk__in=self._cameras.values("source")))
        self._cameras.update(wanted_until=timezone.now() + WANTED_FOR)

    def news(self) -> list[str]:
        latest = {c.pk: (c.reported_at, c.state) for c in self._cameras.only("reported_at", "reported_state")}
        changed, self._sent = [pk for pk, mark in latest.items() if self._sent.get(pk) != mark], latest
        cameras = self._cameras.filter(pk__in=changed).defer("url")
        return [orjson.dumps(live_view(camera, is_anonymous(self._socket))).decode() for camera in cameras]


async def show_wall(socket: WebSocket) -> None:
    wall, renewal_due = Wall(socket), 0.0
    while True:
        if time.monotonic() >= renewal_due:
            await in_own_thread(wall.renew)()
            renewal_due = time.monotonic() + RECHECK_SECONDS
        for view in await sync_to_async(wall.news)():
            await socket.send_text(view)
        with suppress(TimeoutError):
            await next_message(socket, POLL_SECONDS)
            await asyncio.sleep(POLL_SECONDS)


async def next_message(socket: WebSocket, seconds: float) -> bytes:
    message = await asyncio.wait_for(socket.receive(), seconds)
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return message.get("bytes") or b""


def webcam_rights(socket: WebSocket) -> tuple[Source | None, str]:
    """The source in which alerts are to be kept, and the caller's name."""
    actor, wanted = caller_of(socket), socket.query_params.get("source")
    if not wanted:
        return None, str(actor)
    if not has_role(actor, Role.REVIEWER):
        raise Closing(FORBIDDEN)
    pk = int(wanted) if wanted.isdecimal() and len(wanted) < 10 else None
    if not (source := visible(actor, Source.objects.filter(pk=pk)).first()):
        raise Closing(GONE)
    return source, str(actor)


async def read_webcam(socket: WebSocket) -> None:
    """Answers each frame with a view of it."""
    webcam = await in_own_thread(lambda: Webcam(*webcam_rights(socket), is_anonymous(socket)))()
    if len(webcams) >= MOST_WEBCAMS:
        raise Closing(BUSY, f"Mien reads at most {MOST_WEBCAMS} webcams at once; try again later.")

    def answer(jpeg: bytes) -> dict[str, Any]:
        webcam_rights(socket)
        return webcam.take(jpeg)

    webcams.add(webcam)
    try:
        while True:
            await socket.send_json(await in_own_thread(answer)(await next_message(socket, IDLE_SECONDS)))
    except TimeoutError:
        raise Closing(IDLE, "The webcam sent no picture.") from None
    except InputError as error:
        raise Closing(UNREADABLE, str(error)) from None
    finally:
        webcams.discard(webcam)
        await in_own_thread(webcam.close)()


def serving(handler: Callable[[WebSocket], Awaitable[None]]) -> ASGIApp:
    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        socket = WebSocket(scope, receive, send)
        with suppress(WebSocketDisconnect):
            await socket.accept()
            try:
                await handler(socket)
            except Closing as closing:
                await socket.close(*closing.args)

    return app


routes = [path("api/v1/cameras/socket/", serving(show_wall)), path("api/v1/webcam/socket/", serving(read_webcam))]  # type: ignore[arg-type]
