"""Stores a kept recording's video from a thread of its own, so that no alert waits for a disk or a bucket."""

import itertools
import logging
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from emotions.errors import Fault
from emotions.media.packets import Packet
from webapp.cameras.back_off import BackOff
from webapp.core.storage import delete_folder, room
from webapp.footage.kept_video import write_segment
from webapp.footage.recordings import orphans
from webapp.footage.recordings.models import Recording

MOST_WAITING_BYTES = 100 * 10**6
NO_ROOM = "The server's disk was nearly full, so the camera's video was not kept in full."
OUTAGE = "The storage could not be reached for too long, so the camera's video was not kept in full."

log = logging.getLogger(__name__)


class VideoWriter:
    """Once some of the video is lost, the rest could not be decoded, and is not kept either."""

    def __init__(self, recording: Recording, thumbnail: bytes) -> None:
        """The recording need not be stored yet."""
        self.loss = self.thumbnail = self._mark = ""
        self._recording, self._numbers = recording, itertools.count()
        self._thread, self._back_off = ThreadPoolExecutor(1), BackOff()
        self._waiting: dict[Future, int] = {}
        self._submit(partial(self._begin, thumbnail), len(thumbnail))

    def add(self, packets: Sequence[Packet]) -> None:
        if packets:
            write = partial(write_segment, self._recording.folder, next(self._numbers), packets)
            self._submit(write, sum(len(packet.content) for packet in packets))

    def is_idle(self, within: float | None = 0) -> bool:
        return not wait(self._waiting, within).not_done

    def close(self, *, keep: bool) -> None:
        """Without `keep`, all that was written goes."""

        def tidy() -> None:
            if not keep:
                delete_folder(self._recording.folder)
            if self._mark:
                default_storage.delete(self._mark)

        self._waiting[self._thread.submit(self._back_off.insist, tidy)] = 0
        self._thread.shutdown(wait=False)

    def _submit(self, work: Callable[[], None], size: int) -> None:
        self._waiting = {future: size for future, size in self._waiting.items() if not future.done()}
        if sum(self._waiting.values()) > MOST_WAITING_BYTES:
            self.loss = self.loss or OUTAGE
        if not self.loss:
            self._waiting[self._thread.submit(self._carry_out, work, size)] = size

    def _carry_out(self, work: Callable[[], None], size: int) -> None:
        def if_there_is_room() -> None:
            if size > room():  # on its way to a bucket it is on this disk too
                self.loss = self.loss or NO_ROOM
            if self.loss in ("", OUTAGE):
                work()

        try:
            self._back_off.insist(if_there_is_room)
        except Exception as error:
            log.exception("A camera's video could not be stored")
            self.loss = f"{Fault.of(error)} The camera's video was not kept in full."

    def _begin(self, thumbnail: bytes) -> None:
        self._mark = self._mark or orphans.mark(self._recording)
        self.thumbnail = default_storage.save(f"{self._recording.folder}/thumbnail.jpg", ContentFile(thumbnail))
