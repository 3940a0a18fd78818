"""Counts what a live camera sees, and stores the counts now and then. They hold no picture and no track."""

import math
from functools import partial

from django.db import transaction

from emotions.events.coverage import Tally
from emotions.readings import Readings
from webapp.cameras.back_off import BackOff
from webapp.cameras.clips import Origin, Writing
from webapp.review.site import history
from webapp.review.site.counts import Counting

SAVE_SECONDS = 60
MOST_DRIFT = 1.0  # seconds between the camera's pace and the clock, before the clock is followed again


class History:
    def __init__(self, origin: Origin, writing: Writing, back_off: BackOff) -> None:
        self._source, self._writing, self._back_off = origin.source, writing, back_off
        self._counting = Counting(origin.model.labels)
        self._until = self._saved_at = -math.inf

    def update(self, now: float, tally: Tally, readings: Readings) -> None:
        """`now` is in seconds since 1970, and the tally is of the time since the sample before."""
        length = tally.states.total() / 1000
        # Frames arrive unevenly, so each span follows on from the last while it can.
        start = self._until if abs(self._until + length - now) <= MOST_DRIFT else now - length
        self._until = start + length
        self._counting.add(start, self._until, tally, readings)
        if self._saved_at == -math.inf:
            self._saved_at = now
        if abs(now - self._saved_at) >= SAVE_SECONDS and self._back_off.attempt(partial(self._save, self._writing)):
            self._saved_at = now

    def close(self) -> None:
        """Even one who has just lost the camera stores the rest."""
        self._until = math.inf
        self._back_off.attempt(partial(self._save, transaction.atomic))

    def _save(self, writing: Writing) -> None:
        """The second that is under way waits for the next time."""
        seconds = self._counting.seconds
        whole = [second for second in seconds if second + 1 <= self._until]
        if whole:
            with writing():
                for start, counts in self._counting.runs(whole):
                    history.extend(self._source, start, counts)
        for second in whole:
            del seconds[second]
