"""The embedded deployment's broker: a kombu transport whose messages wait in an SQLite file."""

import os
import selectors
import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress
from queue import Empty
from typing import Any

from kombu.transport import virtual
from kombu.utils.json import dumps, loads

TABLE = "CREATE TABLE IF NOT EXISTS message (id INTEGER PRIMARY KEY, queue TEXT, payload TEXT)"
BUSY_SECONDS = 0.05  # between looks at whether a worker that holds all it may has room again

# By queue, a pipe that gets a byte for each message, so that idle workers need not poll. A message from a process that
# was not forked from the launcher is found when Celery next looks of its own accord, within two seconds.
_bells: dict[str, tuple[int, int]] = {}


def install_bells(queues: Iterable[str]) -> None:
    """Before the workers are forked."""
    for queue in queues:
        _bells[queue] = os.pipe()
        for end in _bells[queue]:
            os.set_blocking(end, False)


def ring(queue: str) -> None:
    if queue in _bells:
        with suppress(BlockingIOError):
            os.write(_bells[queue][1], b".")


def wait_for_bell(queues: Iterable[str], seconds: float | None) -> bool:
    with selectors.DefaultSelector() as selector:
        for queue in _bells.keys() & queues:
            selector.register(_bells[queue][0], selectors.EVENT_READ)
        rung = selector.select(seconds)
    for bell, _ in rung[:1]:
        with suppress(BlockingIOError):  # another worker was quicker
            os.read(bell.fd, 1)
    return bool(rung)


class Channel(virtual.Channel):
    def _execute(self, statement: str, *values: object) -> list[tuple]:
        """On a connection of its own, since none may be shared among threads or carried through a fork."""
        file = self.connection.client.transport_options["file"]
        with closing(sqlite3.connect(file, timeout=30, isolation_level=None)) as database:
            # The sweeper repeats a lost message, so none needs to survive a power cut.
            database.executescript(f"PRAGMA synchronous=OFF; {TABLE}")
            return database.execute(statement, values).fetchall()

    def _put(self, queue: str, message: Any, **_: Any) -> None:
        self._execute("INSERT INTO message (queue, payload) VALUES (?, ?)", queue, dumps(message))
        ring(queue)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        # Asking first takes no write lock. Ids are used again, hence the payload in the second statement.
        while oldest := self._execute("SELECT id, payload FROM message WHERE queue = ? ORDER BY id LIMIT 1", queue):
            if self._execute("DELETE FROM message WHERE id = ? AND payload = ? RETURNING id", *oldest[0]):
                return loads(oldest[0][1])
        raise Empty

    def _purge(self, queue: str) -> int:
        return len(self._execute("DELETE FROM message WHERE queue = ? RETURNING id", queue))


class Transport(virtual.Transport):
    Channel = Channel
    cycle: Any
    channels: Any
    driver_type, driver_name = "sql", "sqlite"
    connection_errors: Any = (*virtual.Transport.connection_errors, sqlite3.OperationalError)

    def drain_events(self, connection: Any, timeout: float | None = None, **_: Any) -> None:
        while True:
            with suppress(Empty):
                self.cycle.get(self._deliver)
                return
            queues = [queue for one in self.channels if one.qos.can_consume() for queue in one._active_queues]
            if not wait_for_bell(queues, timeout if queues else BUSY_SECONDS):
                raise TimeoutError
