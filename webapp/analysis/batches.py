import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from emotions.inference import Chunk

BATCH_SECONDS = 0.4
BATCH_READINGS = 2000


def joined(batch: Sequence[Chunk]) -> Chunk:
    return replace(
        batch[-1],
        start=batch[0].start,
        truncated=any(chunk.truncated for chunk in batch),
        readings=batch[0].readings.join([chunk.readings for chunk in batch]),
        samples=np.concatenate([chunk.samples for chunk in batch]),
    )


def in_batches(chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    """Join chunks into fewer, so that writing them costs little. The first goes on at once."""
    batch: list[Chunk] = []
    readings, due = 0, 0.0

    for chunk in chunks:
        batch.append(chunk)
        readings += len(chunk.readings)
        if readings >= BATCH_READINGS or time.monotonic() >= due:
            yield joined(batch)
            batch, readings, due = [], 0, time.monotonic() + BATCH_SECONDS
    if batch:
        yield joined(batch)
