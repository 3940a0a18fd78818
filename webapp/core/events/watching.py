"""One poll of the streams' counters for all the sockets of a process."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager

from asgiref.sync import sync_to_async
from django.db import Error, connection
from django.db.models import Q

from webapp.core.events.models import SOURCE_STREAM, Stream

POLL_SECONDS = 0.1

log = logging.getLogger(__name__)


def last_numbers(names: set[str]) -> dict[str, int]:
    """Of these streams, and of every source's."""
    streams = Stream.objects.filter(Q(name__in=names) | Q(name__startswith=SOURCE_STREAM))
    return dict(streams.values_list("name", "last"))


class Watcher:
    def __init__(self) -> None:
        self.waiting: dict[asyncio.Event, str] = {}
        self.task: asyncio.Task | None = None

    @contextmanager
    def watch(self, name: str) -> Iterator[asyncio.Event]:
        """An event that is set whenever the stream grows. SOURCE_STREAM stands for all sources."""
        grown = asyncio.Event()
        self.waiting[grown] = name
        if self.task is None or self.task.done():
            self.task = asyncio.create_task(self.poll())
        try:
            yield grown
        finally:
            del self.waiting[grown]

    async def poll(self) -> None:
        known: dict[str, int] = {}
        while self.waiting:
            try:
                latest = await sync_to_async(last_numbers)(set(self.waiting.values()))
            except Error as error:
                log.warning("Events could not be read: %s", error)
                await sync_to_async(lambda: connection.close())()
            else:
                changed = {name for name, last in latest.items() if known.get(name) != last}
                changed |= {SOURCE_STREAM for name in changed if name.startswith(SOURCE_STREAM)}
                for grown, name in self.waiting.items():
                    if name in changed:
                        grown.set()
                known = latest
            await asyncio.sleep(POLL_SECONDS)


watcher = Watcher()
