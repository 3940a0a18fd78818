"""The engine, run over a live picture one frame at a time, in flat memory."""

import threading
import time
from collections import Counter, deque
from dataclasses import dataclass, field
from typing import Any

from emotions.events.coverage import Coverage, Tally
from emotions.events.coverage_wording import described
from emotions.events.flags import Flag
from emotions.events.zones import outside_zones
from emotions.faces.follower import Effort
from emotions.faces.mounting import turn_for
from emotions.inference import SEGMENT_SECONDS, Chunk, follow, read_faces
from emotions.media.base import MediaInfo
from emotions.media.streams import LiveFrame
from emotions.pipeline import LivePipeline, Update
from emotions.readings import FrameReadings, Readings
from emotions.samples import SampleLog
from webapp.cameras.back_off import BackOff
from webapp.cameras.clips import Origin, Writing
from webapp.cameras.event_recorder import EventRecorder
from webapp.cameras.history import History

TOO_LATE = 0.5  # seconds; a frame that has waited longer is kept, but not read
TIMELINE_SECONDS = 120
SETTLING_SECONDS = 3  # before these have passed, no group can have been readable for long enough
SIDEWAYS_SAMPLES = 10  # in a row, before a camera counts as lying on its side
COVERAGE_SECONDS = 10  # the wall says what could be read in the last few

# Threads that read at once spend their time handing the interpreter's lock to and fro.
_one_at_a_time = threading.Lock()


@dataclass
class Second:
    number: int
    samples: int = 0
    faces: Counter[str] = field(default_factory=Counter)
    alert: bool = False
    tally: Tally = field(default_factory=Tally)


class Watch:
    def __init__(self, origin: Origin, first: LiveFrame, writing: Writing | None) -> None:
        """Without `writing`, nothing is stored."""
        self.origin, self._frame = origin, first
        self.size = first.rgb.shape[1], first.rgb.shape[0]
        self._info = MediaInfo("video", *self.size)
        self.back_off = BackOff()
        self._recorder = EventRecorder(writing, self.back_off) if writing else None
        self._history = History(origin, writing, self.back_off) if writing else None
        self._sightings = follow(iter(lambda: self._frame, None), origin.model, Effort())
        self._pipeline = LivePipeline(self._info, origin.model, origin.settings)
        self._log, self._nobody = SampleLog(SEGMENT_SECONDS), read_faces([], origin.model, self.size)
        self._latest: Readings = self._nobody
        self._seconds: deque[Second] = deque()
        self._alerts: list[Flag] = []
        self._turns = deque([0], maxlen=SIDEWAYS_SAMPLES)
        self.dropped = 0

    def take(self, frame: LiveFrame) -> bool:
        """Returns whether it was read for faces."""
        seen, raised = None, []
        if time.monotonic() - frame.arrived > TOO_LATE:
            self.dropped += 1
        else:
            with _one_at_a_time:
                self._log.note(frame)
                update = self._pipeline.update(Chunk(frame.t, frame.t, False, self._read(frame), self._log.take()))
                seen, raised = update.chunk, update.flags
                watched = outside_zones(seen.readings, self._info, self.origin.settings.ignored_zones)
                self._show(update, watched)
            if self._history:
                self._history.update(time.time() - (time.monotonic() - frame.arrived), update.tally, watched)
        if self._recorder:
            self._recorder.update(self.origin, frame, seen, raised)
        return seen is not None

    def adopt(self, origin: Origin) -> None:
        if origin.settings != self.origin.settings:
            self._pipeline.adopt(origin.settings)
        self.origin = origin

    def close(self) -> None:
        self._pipeline.finish()
        if self._recorder:
            self._recorder.close()
        if self._history:
            self._history.close()

    def coverage(self) -> Coverage:
        """Since the watch began, or its settings last changed."""
        return self._pipeline.coverage

    def turn_needed(self) -> int:
        """Many faces on their side are missed, so a group of them asks for a turn. That can wait for an alert's end."""
        return self._turns[0] if len(set(self._turns)) == 1 and not self._alerts else 0

    def scene(self) -> dict[str, Any]:
        """The latest moment, as LiveSceneSerializer describes it."""
        readings, seconds = self._latest, self._seconds
        columns = readings.track.tolist(), readings.box.astype(float).round(1).tolist(), readings.names()
        faces = zip(*columns, (outline.ravel().tolist() for outline in readings.outline), strict=True)
        lately = sum((second.tally for second in list(seconds)[-COVERAGE_SECONDS:]), Tally())
        return {
            "width": self.size[0],
            "height": self.size[1],
            "faces": [dict(zip(("track", "box", "expression", "outline"), face, strict=True)) for face in faces],
            "alerts": [{"tracks": f.tracks, "expression": f.expression, "sentence": f.sentence} for f in self._alerts],
            "coverage": described(lately.coverage()) if len(seconds) >= SETTLING_SECONDS else None,
            "timeline": [
                {
                    "ago": seconds[-1].number - second.number,
                    "faces": {name: round(count / second.samples, 1) for name, count in second.faces.items()},
                    "alert": second.alert,
                }
                for second in seconds
            ],
        }

    def _read(self, frame: LiveFrame) -> FrameReadings:
        self._frame = frame
        sighting = next(self._sightings)
        return read_faces([sighting], self.origin.model, self.size) if len(sighting.tracklets) else self._nobody

    def _show(self, update: Update, watched: Readings) -> None:
        seconds, readings, now = self._seconds, update.chunk.readings, update.chunk.end
        self._latest, self._alerts = readings, [flag for flag in self._pipeline.flags if flag.is_alert]
        self._turns.append(turn_for(readings.pose[:, 2]))
        if not seconds or seconds[-1].number < int(now):
            seconds.append(Second(int(now)))
        while seconds[-1].number - seconds[0].number >= TIMELINE_SECONDS:
            seconds.popleft()
        seconds[-1].samples += 1
        seconds[-1].faces.update(watched.names())
        seconds[-1].tally += update.tally
        seconds[-1].alert |= bool(self._alerts)
