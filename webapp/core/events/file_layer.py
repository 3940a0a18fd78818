"""The embedded deployment's channel layer. Any process appends a group's messages to a file, which the web polls."""

import asyncio
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from channels.layers import InMemoryChannelLayer

POLL_SECONDS = 0.05
LONGEST_BYTES = 10**6


class FileChannelLayer(InMemoryChannelLayer):
    def __init__(self, path: Path) -> None:
        super().__init__(group_expiry=10**9)
        self._path = path
        self._polling: asyncio.Task | None = None

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        with self._path.open("ab", buffering=0) as file:
            if file.tell() > LONGEST_BYTES:
                file.truncate(0)
            file.write(f"{json.dumps([group, message])}\n".encode())

    async def group_add(self, group: str, channel: str) -> None:
        await super().group_add(group, channel)
        if self._polling is None or self._polling.done():
            self._polling = asyncio.create_task(self._poll())

    async def _poll(self) -> None:
        with self._path.open("a+b") as file:
            while self.groups:
                await asyncio.sleep(POLL_SECONDS)
                if os.fstat(file.fileno()).st_size < file.tell():
                    file.seek(0)
                for line in dict.fromkeys(file):
                    with suppress(ValueError):  # a line that a full disk cut off
                        await super().group_send(*json.loads(line))
