"""What all WebSockets share: who is calling, being woken by the channel layer, and closing with a reason."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

import orjson
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.http import QueryDict
from starlette.datastructures import Headers

from webapp.accounts.authentication import identify
from webapp.accounts.models import Rights
from webapp.core.outages import is_outage

SIGNED_OUT, FORBIDDEN, GONE, NEW_RIGHTS, FAULT = 4401, 4403, 4404, 4409, 4500
RECHECK_SECONDS = 2

log = logging.getLogger(__name__)


class Closing(Exception):
    """Its arguments are the close code, and perhaps a reason."""


class Socket(AsyncWebsocketConsumer):
    def __init__(self) -> None:
        super().__init__()
        self.woken, self.subjects = asyncio.Event(), set[int]()
        self.serving: asyncio.Task | None = None

    async def open(self) -> None:
        """Runs before any message is received."""

    async def serve(self) -> None:
        """Runs beside the messages, until the socket is closed."""

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        except Exception as error:
            if not is_outage(error):
                raise
            log.warning("A socket could not reach the channel layer: %s", error)
            with suppress(OSError, RuntimeError):  # it may be closed already
                await send({"type": "websocket.close", "code": FAULT})
        finally:
            if self.serving:
                self.serving.cancel()

    async def connect(self) -> None:
        async def serve() -> None:
            async with self.closing_on_errors():
                await self.serve()

        # Only a socket that was accepted can tell a browser why it is being closed.
        await self.accept()
        async with self.closing_on_errors():
            await self.open()
            self.serving = asyncio.create_task(serve())

    async def dispatch(self, message: dict[str, Any]) -> None:
        """Wake-ups are many, and the inherited way would close the database connection for each."""
        if message["type"] == "wake":
            self.subjects.add(message["id"])
            self.woken.set()
        else:
            await super().dispatch(message)

    async def join(self, group: str) -> None:
        await self.channel_layer.group_add(group, self.channel_name)
        self.groups.append(group)

    async def is_woken_within(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.woken.wait(), seconds)
        was_woken = self.woken.is_set()
        self.woken.clear()
        return was_woken

    async def send_json(self, content: Any) -> None:
        await self.send(orjson.dumps(content).decode())

    @asynccontextmanager
    async def closing_on_errors(self) -> AsyncIterator[None]:
        with suppress(OSError):  # the page has gone, perhaps just as it was being closed
            try:
                yield
            except Closing as closing:
                await self.close(*closing.args)
            except OSError:
                raise
            except Exception as error:
                log.warning("A socket failed: %s", error, exc_info=not is_outage(error))
                await self.close(FAULT)

    @property
    def query(self) -> QueryDict:
        return QueryDict(self.scope["query_string"])

    def caller(self) -> Rights:
        # Browsers send cookies with a socket from any site, and name that site in `Origin`. Programs send none.
        headers = Headers(scope=self.scope)
        origin = headers.get("origin")
        if origin not in (None, settings.PUBLIC_URL) and urlsplit(origin or "").netloc != headers.get("host"):
            raise Closing(FORBIDDEN)
        if (actor := identify(headers)) is None:
            raise Closing(SIGNED_OUT)
        return actor


class Nowhere(AsyncWebsocketConsumer):
    async def connect(self) -> None:
        await self.close()
