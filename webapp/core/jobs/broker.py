"""The embedded deployment's broker: kombu's SQL transport, made cheap enough to poll twenty times a second."""

from queue import Empty
from typing import Any

from kombu.transport import sqlalchemy
from sqlalchemy import URL, Engine, create_engine, event

IS_WAITING = "SELECT 1 FROM kombu_message m JOIN kombu_queue q ON q.id = queue_id WHERE q.name = ? AND visible LIMIT 1"


class Channel(sqlalchemy.Channel):
    def _engine_from_config(self) -> Engine:
        # The file is not part of the broker's URL, in which a path's ; ? and % would have a meaning.
        file = URL.create("sqlite", database=self.connection.client.transport_options["file"])
        engine = create_engine(file, connect_args={"timeout": 30}, max_overflow=-1)
        # The sweeper repeats a lost message, so none needs to survive a power cut.
        pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
        event.listen(engine, "connect", lambda connection, _: connection.executescript(pragmas))
        return engine

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        # The inherited poll takes the write lock even if there is nothing to take, and keeps every message for ever.
        with self.session.bind.connect() as connection:
            if not connection.exec_driver_sql(IS_WAITING, (queue,)).first():
                raise Empty
        message = super()._get(queue)
        self.session.query(self.message_cls).filter_by(visible=False).delete()
        self.session.commit()
        return message


class Transport(sqlalchemy.Transport):
    Channel = Channel
    polling_interval = 0.05
