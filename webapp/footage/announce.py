"""Tell open pages what changed. Call these in the transaction that makes the change."""

from collections.abc import Sequence
from typing import Any

from webapp.core.events.models import RECORDING_STREAM, SOURCE_STREAM, Stream, publish
from webapp.footage import signals
from webapp.footage.recordings.models import Chunk, Recording


def to_its_page(recording: Recording, *contents: dict[str, Any]) -> None:
    publish(f"{RECORDING_STREAM}{recording.pk}", *contents)


def to_workspace(recording: Recording, *contents: dict[str, Any]) -> None:
    if contents:
        # Asked afresh, because a worker's copy of the recording does not know that it was moved.
        source = Recording.objects.values_list("source", flat=True).get(pk=recording.pk)
        publish(f"{SOURCE_STREAM}{source}", *contents)


def to_all(recording: Recording, content: dict[str, Any]) -> None:
    to_its_page(recording, content)
    to_workspace(recording, content)


def source_changed(source: int) -> None:
    publish(f"{SOURCE_STREAM}{source}", {"type": "source", "id": source})


def recording_changed(recording: Recording) -> None:
    to_all(recording, {"type": "recording", "id": recording.pk})
    signals.recording_changed.send(Recording, recording=recording)


def coverage_added(recording: Recording) -> None:
    """Its results are as they were, so its own stream has nothing to replay."""
    to_workspace(recording, {"type": "recording", "id": recording.pk})


def recording_left(recording: Recording) -> None:
    """For those who may see only the source that it is leaving."""
    source_changed(recording.source_id)


def recording_deleted(recording: Recording) -> None:
    Stream.objects.filter(name=f"{RECORDING_STREAM}{recording.pk}").delete()
    to_workspace(recording, {"type": "recording.deleted", "id": recording.pk})


def results_reset(recording: Recording) -> None:
    to_its_page(recording, {"type": "reset"})
    flags_replaced(recording)


def readings_added(recording: Recording, chunks: Sequence[Chunk]) -> None:
    to_its_page(recording, *({"type": "readings", "id": chunk.pk} for chunk in chunks))


def flags_replaced(recording: Recording) -> None:
    to_all(recording, {"type": "flags", "recording": recording.pk})


def storyboard_changed(recording: Recording) -> None:
    to_its_page(recording, {"type": "storyboard", "id": recording.pk})


def corrections_changed(recording: Recording) -> None:
    to_its_page(recording, {"type": "corrections"})
