"""The result document: one line of JSON for each recording."""

import json
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, Self

import numpy as np
import orjson

from emotions.events.coverage import Coverage
from emotions.events.coverage_wording import described
from emotions.features.shapes import SHAPES, describe_all
from emotions.media.base import MediaInfo
from emotions.media.names import in_zone
from emotions.readings import OBSTACLES, Readings, runs_of

FORMAT_VERSION = 1
_BATCH = 2000  # readings


class TrackSpool:
    """Readings come in order of time and are written by track, so they wait on disk and not in memory."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(1 << 20)  # noqa: SIM115 (closed on exit)
        self._pieces: dict[int, list[tuple[int, int]]] = defaultdict(list)
        self._waiting: list[Readings] = []
        self.count = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def add(self, readings: Readings) -> None:
        if len(readings):
            self._waiting.append(readings)
            self.count += len(readings)
            if sum(map(len, self._waiting)) >= _BATCH:
                self._flush()

    def tracks(self) -> Iterator[bytes]:
        """The JSON of the tracks, without the list's brackets."""
        self._flush()
        for index, track in enumerate(sorted(self._pieces)):
            yield b'%s{"id":%d,"samples":[' % (b"," * bool(index), track)
            for number, (offset, length) in enumerate(self._pieces[track]):
                self._file.seek(offset)
                yield b"," * bool(number) + self._file.read(length)
            yield b"]}"

    def _flush(self) -> None:
        if not self._waiting:
            return
        readings, self._waiting = Readings.join(self._waiting), []
        readings = readings[np.argsort(readings.track, kind="stable")]
        samples = _samples(readings)
        for rows in runs_of(readings.track):
            piece = b",".join(samples[rows])
            self._pieces[int(readings.track[rows.start])].append((self._file.tell(), len(piece)))
            self._file.write(piece)


def write_document(
    file: str,
    info: MediaInfo,
    coverage: Coverage,
    spool: TrackSpool,
    flags: Iterable[dict[str, Any]],
    storyboard: Iterable[dict[str, Any]],
    **extra: Any,
) -> Iterator[bytes]:
    media = {
        name: getattr(info, name) for name in ("kind", "width", "height", "duration", "truncated", "camera", "remarks")
    }
    media["started_at"] = info.started_at and in_zone(info.started_at, None).isoformat()
    head = {"file": file, "version": FORMAT_VERSION, **extra, "media": media, "coverage": described(coverage)}
    head |= {"flags": list(flags), "storyboard": list(storyboard)}
    yield json.dumps(head, separators=(",", ":"), default=str).encode()[:-1] + b',"tracks":['
    yield from spool.tracks()
    yield b"]}\n"


def write_refusal(file: str, error: str) -> bytes:
    return json.dumps({"file": file, "error": error}).encode() + b"\n"


def _samples(readings: Readings) -> list[bytes]:
    """Each reading's JSON. The numbers are written all at once and put into one template, for speed."""
    contributions = readings.contributions.astype(float).round(4)
    fields: list[tuple[str, np.ndarray, int, Sequence[str] | None]] = [
        ("t", readings.t, 4, None),
        ("box", readings.box, 1, None),
        ("probabilities", readings.probabilities, 4, readings.labels),
        ("score", contributions.sum(axis=1), 4, None),
        ("contributions", contributions, 4, readings.parts),
        ("shapes", readings.shapes, 4, [shape.name for shape in SHAPES]),
        ("valence", readings.affect[:, 0], 2, None),
        ("arousal", readings.affect[:, 1], 2, None),
        ("pose", readings.pose, 0, None),
        ("quality", readings.quality, 2, None),
    ]
    template = b"{" + b"".join(_key(name) + _slots(column, keys) + b"," for name, column, _, keys in fields)
    numbers = np.column_stack([column.astype(float).round(digits) for _, column, digits, _ in fields])
    rows = orjson.dumps(np.ascontiguousarray(numbers), option=orjson.OPT_SERIALIZE_NUMPY)[2:-2].split(b"],[")
    words = zip(readings.names(), readings.obstacle.tolist(), describe_all(readings.shapes), strict=True)
    return [
        template % tuple(row.split(b",")) + _ending(name, OBSTACLES[obstacle] or sentence)
        for row, (name, obstacle, sentence) in zip(rows, words, strict=True)
    ]


def _key(name: str) -> bytes:
    return orjson.dumps(name).replace(b"%", b"%%") + b":"


def _slots(column: np.ndarray, keys: Sequence[str] | None) -> bytes:
    if keys is not None:
        return b"{" + b",".join(_key(key) + b"%s" for key in keys) + b"}"
    return b"%s" if column.ndim == 1 else b"[" + b",".join([b"%s"] * column.shape[1]) + b"]"


@lru_cache(maxsize=2048)
def _ending(expression: str, sentence: str) -> bytes:
    return orjson.dumps({"expression": expression, "sentence": sentence})[1:]
