"""The JSON document of `mien analyze`, with what people have added."""

from collections.abc import Iterator
from typing import Any

from emotions.document import TrackSpool, write_document
from webapp.analysis import chunks, flagging
from webapp.analysis.models import Flag
from webapp.analysis.replaying import coverage_of
from webapp.footage.recordings.models import Recording
from webapp.review import storyboards
from webapp.review.serializers import CorrectionSerializer, ReviewSerializer, SceneSerializer, with_reviews


def describe(flag: Flag) -> dict[str, Any]:
    return {**flagging.for_engine(flag).as_dict(), "id": flag.pk, **ReviewSerializer(flag).data}


def document(recording: Recording) -> Iterator[bytes]:
    flags = list(with_reviews(recording.flags.shown()).order_by("number"))
    scenes = SceneSerializer(storyboards.scenes_of(recording), many=True).data
    started_at = recording.clock_at(0)
    extra = {
        "recording": recording.pk,
        "source": recording.source.name,
        "sha256": recording.sha256,
        "started_at": started_at.isoformat() if started_at else None,
        "model": recording.current.model_name,
        "method_version": recording.current.method_version,
        "settings": recording.current.settings,
        "earlier_flags": [describe(flag) for flag in flags if not flag.current],
        "corrections": CorrectionSerializer(recording.corrections.order_by("t"), many=True).data,
    }
    with TrackSpool() as spool:
        current = [describe(flag) for flag in flags if flag.current]
        info, coverage = recording.media_info(), coverage_of(recording)
        pieces = write_document(recording.name, info, coverage, spool, current, scenes, **extra)
        yield next(pieces)  # the head needs no readings, and lets the download begin
        for readings in chunks.pieces(recording.current):
            spool.add(readings)
        yield from pieces
