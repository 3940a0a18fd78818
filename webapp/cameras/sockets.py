"""The live wall's WebSocket, and the webcam's."""

import asyncio
import time
from functools import partial
from itertools import islice
from typing import Any

from asgiref.sync import sync_to_async
from channels.db import database_sync_to_async
from django_filters import FilterSet

from emotions.errors import InputError
from webapp.accounts.access import has_role, visible
from webapp.accounts.audit import Watching
from webapp.accounts.models import Role
from webapp.accounts.sockets import FORBIDDEN, GONE, RECHECK_SECONDS, Closing, Socket
from webapp.cameras import wall
from webapp.cameras.models import Camera
from webapp.cameras.serializers import live_view
from webapp.cameras.webcam import Webcam
from webapp.core.api.fields import IdFilter
from webapp.footage.sources.groups import GroupFilter
from webapp.footage.sources.models import Source

MOST_WEBCAMS = 4
IDLE_SECONDS = 90  # a tab in the background may send only once a minute
SMALL_PAUSE = 0.5  # seconds between the views for small tiles
UNREADABLE, IDLE, BUSY = 4400, 4408, 4429

# For what may take a while, which must not hold up the one thread that all sockets share.
in_own_thread = partial(database_sync_to_async, thread_sensitive=False)
webcams: set[Webcam] = set()


class LiveSocket(Socket):
    def asks_for(self, option: str) -> bool:
        return self.query.get(option, "false").lower() not in ("false", "0", "")

    @property
    def anonymous(self) -> bool:
        return self.asks_for("anonymous")


class WallFilter(FilterSet):
    source = IdFilter()
    group = GroupFilter("source__group")


class WallSocket(LiveSocket):
    """Only the latest moment of each camera is sent, so a slow page sees fewer, and never old ones."""

    async def open(self) -> None:
        self.watching, self.states = Watching(self.scope), dict[int, tuple]()
        await self.join(wall.GROUP)

    async def serve(self) -> None:
        renewal_due = 0.0
        while True:
            changed, self.subjects = self.subjects, set()
            if time.monotonic() >= renewal_due:
                changed |= await in_own_thread(self.renew)()
                renewal_due = time.monotonic() + RECHECK_SECONDS
            for view in await sync_to_async(self.views_of)(changed & self.states.keys()):
                await self.send_json(view)
            await asyncio.sleep(SMALL_PAUSE if self.asks_for("small") else 0)
            await self.is_woken_within(renewal_due - time.monotonic())

    def renew(self) -> set[int]:
        """Returns the cameras that are new to this socket, or in another state."""
        actor, before = self.caller(), self.states
        if not (wanted := WallFilter(self.query, visible(actor, Camera.objects.all()))).is_valid():
            raise Closing(GONE)
        cameras = wanted.qs
        self.watching.note(actor, Source.objects.filter(pk__in=cameras.values("source")))
        self.states = {one.pk: (one.state, one.error, one.silent, one.next_try_at) for one in cameras}
        wall.want(self.states)
        # A wall of offline cameras has no news, and the page would take that for a lost connection.
        repeated = islice(self.states, self.asks_for("heartbeat"))
        return {*repeated, *(pk for pk, state in self.states.items() if before.get(pk) != state)}

    def views_of(self, sources: set[int]) -> list[dict[str, Any]]:
        small, anonymous = self.asks_for("small"), self.anonymous
        moments = ((camera, wall.moment_of(camera)) for camera in Camera.objects.filter(pk__in=sources))
        return [live_view(one, moment.for_small_tile() if small else moment, anonymous) for one, moment in moments]


class WebcamSocket(LiveSocket):
    """Answers each frame with a view of it."""

    webcam: Webcam | None = None

    async def open(self) -> None:
        webcam = await in_own_thread(lambda: Webcam(*self.rights(), self.anonymous))()
        if len(webcams) >= MOST_WEBCAMS:
            raise Closing(BUSY, f"Mien reads at most {MOST_WEBCAMS} webcams at once; try again later.")
        webcams.add(webcam)
        self.webcam = webcam

    async def serve(self) -> None:
        while await self.is_woken_within(IDLE_SECONDS):
            pass
        raise Closing(IDLE, "The webcam sent no picture.")

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        self.woken.set()
        if self.webcam:
            async with self.closing_on_errors():
                await self.send_json(await in_own_thread(self.answer)(self.webcam, bytes_data or b""))

    async def close(self, code: int | None = None, reason: str | None = None) -> None:
        await self.disconnect(code)
        await super().close(code, reason)

    async def disconnect(self, code: int | None) -> None:
        webcam, self.webcam = self.webcam, None
        if webcam:
            webcams.discard(webcam)
            await in_own_thread(webcam.close)()

    def answer(self, webcam: Webcam, jpeg: bytes) -> dict[str, Any]:
        self.rights()
        try:
            return webcam.take(jpeg)
        except InputError as error:
            raise Closing(UNREADABLE, str(error)) from None

    def rights(self) -> tuple[Source | None, str]:
        """The source in which alerts are to be kept, and the caller's name."""
        actor, wanted = self.caller(), self.query.get("source")
        if not wanted:
            return None, str(actor)
        if not has_role(actor, Role.REVIEWER):
            raise Closing(FORBIDDEN)
        pk = int(wanted) if wanted.isdecimal() and len(wanted) < 10 else None
        if not (source := visible(actor, Source.objects.filter(pk=pk)).first()):
            raise Closing(GONE)
        return source, str(actor)
