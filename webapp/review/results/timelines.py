"""A window of a recording in buckets, so that an hour costs a page no more than a minute does."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from emotions.events.timeline import most_frequent
from emotions.events.zones import outside_zones
from emotions.expressions import UNREADABLE
from emotions.inference import SAMPLE_RATE
from emotions.readings import runs_of
from webapp.analysis import chunks
from webapp.analysis.strips import length_of, means
from webapp.footage.recordings.models import MediaKind, Recording
from webapp.review import corrections
from webapp.review.results.serializers import FlagSpanSerializer
from webapp.review.results.windows import rounded

LONGEST_HELD = 1.0  # seconds
LONGEST_BY_SAMPLE = 120  # seconds; a wider window is drawn from the summaries


@dataclass(frozen=True)
class Marks:
    """One row for each track at each tick, which is a sample or a second."""

    tick: np.ndarray
    track: np.ndarray
    expression: np.ndarray
    affect: np.ndarray

    @classmethod
    def of_seconds(cls, rows: np.ndarray) -> Marks:
        return cls(rows["second"], rows["track"], rows["expression"], np.stack([rows["valence"], rows["arousal"]], 1))


def samples(recording: Recording, start: float, end: float) -> Marks:
    readings = chunks.between(recording.current, start - LONGEST_HELD, end - 1e-6)
    if readings is None:
        return Marks.of_seconds(chunks.summaries(recording.current, 0, 0))
    readings = outside_zones(readings, recording.media_info(), recording.source.flag_settings().ignored_zones)
    readings, _ = corrections.applied(recording, readings)
    ticks, rows = held(readings.t, np.arange(round(start * SAMPLE_RATE), round(end * SAMPLE_RATE)))
    return Marks(ticks, readings.track[rows], readings.expression[rows], readings.affect[rows])


def held(t: np.ndarray, ticks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """
    Pairs of a tick and a row. Each tick gets the rows of the latest sample that reaches into it, so that a slow or
    uneven camera leaves no tick empty and fills none twice.
    """
    times, firsts, counts = np.unique(t, return_index=True, return_counts=True)
    lasts = min(float(np.median(np.diff(times))), LONGEST_HELD) if len(times) > 1 else 1 / SAMPLE_RATE
    sample = np.searchsorted(times, (ticks + 1) / SAMPLE_RATE - 1e-6) - 1
    ticks, sample = ticks[sample >= 0], sample[sample >= 0]
    reaches = times[sample] + lasts > ticks / SAMPLE_RATE + 1e-6
    ticks, firsts, counts = ticks[reaches], firsts[sample[reaches]], counts[sample[reaches]]
    return np.repeat(ticks, counts), np.repeat(firsts - counts.cumsum() + counts, counts) + np.arange(counts.sum())


def timeline(recording: Recording, start: float, buckets: int, end: float | None = None) -> dict[str, Any]:
    length = length_of(recording)
    start = min(start, length)
    end = min(end or length, length)
    span = end - start
    by_sample = recording.kind == MediaKind.VIDEO and span <= min(LONGEST_BY_SAMPLE, buckets * 0.8)
    rate = SAMPLE_RATE if by_sample else 1
    ticks = max(math.ceil(span * rate / buckets - 1e-9), 1)  # in a bucket
    # Buckets lie on a fixed grid, so that they do not shimmer while the window is panned.
    first = math.floor(start * rate / ticks + 1e-9)
    count = max(math.ceil(end * rate / ticks - 1e-9) - first, 1)
    start, end = first * ticks / rate, (first + count) * ticks / rate

    if by_sample:
        marks = samples(recording, start, end)
    else:
        marks = Marks.of_seconds(chunks.summaries(recording.current, start, end))
    bucket = (marks.tick.astype(np.int64) // ticks - first).clip(0, count - 1)
    if recording.kind == MediaKind.VIDEO:
        moments = (math.ceil(length * rate - 1e-9) - (first + np.arange(count)) * ticks).clip(1, ticks)
    else:
        seconds = np.unique(np.floor(recording.photo_times or [0]))
        moments = np.histogram(seconds[seconds < end], count, (start, end))[0].clip(1)

    names = recording.current.names
    flags = recording.flags.shown().filter(start__lte=end, end__gte=start).order_by("start")
    return {
        "start": start,
        "step": ticks / rate,
        "labels": names,
        **crowd(marks, bucket, moments, len(names)),
        "lanes": lanes(marks, bucket, len(names)),
        "flags": list(flags.values(*FlagSpanSerializer.Meta.fields)),
    }


def crowd(marks: Marks, bucket: np.ndarray, moments: np.ndarray, names: int) -> dict[str, Any]:
    count = len(moments)
    cell = marks.expression.astype(np.int64) % names * count + bucket
    mix = np.bincount(cell, minlength=names * count).reshape(names, count) / moments
    readable = marks.expression != UNREADABLE
    return {
        "mix": rounded(mix, 2),
        "faces": rounded(mix.sum(axis=0), 2),
        "readable": rounded(mix.sum(axis=0) - mix[UNREADABLE], 2),
        "valence": means(bucket[readable], marks.affect[readable, 0], count),
        "arousal": means(bucket[readable], marks.affect[readable, 1], count),
    }


def lanes(marks: Marks, bucket: np.ndarray, names: int) -> list[dict[str, Any]]:
    cells, cell = np.unique(marks.track.astype(np.int64) << 32 | bucket, return_inverse=True)
    winners = most_frequent(cell, marks.expression) % names
    found = []
    for rows in runs_of(cells >> 32):
        buckets = cells[rows] & 0xFFFFFFFF
        lane = np.full(buckets[-1] - buckets[0] + 1, None)
        lane[buckets - buckets[0]] = winners[rows].tolist()
        found.append({"track": int(cells[rows.start] >> 32), "first": int(buckets[0]), "cells": lane.tolist()})
    return found
