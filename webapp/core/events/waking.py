"""Waking sockets through the channel layer. They also look by themselves now and then, so a wake-up may be lost."""

import asyncio
import threading
from contextlib import suppress
from functools import cache

from channels.layers import get_channel_layer

TIMEOUT_SECONDS = 2


@cache
def sender() -> asyncio.AbstractEventLoop:
    """One loop for the process, so that it keeps its connection and no caller waits for it."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="wake-ups", daemon=True).start()
    return loop


async def send(group: str, subject: int | None) -> None:
    with suppress(Exception):
        await asyncio.wait_for(get_channel_layer().group_send(group, {"type": "wake", "id": subject}), TIMEOUT_SECONDS)


def wake(group: str, subject: int | None = None) -> None:
    asyncio.run_coroutine_threadsafe(send(group, subject), sender())
