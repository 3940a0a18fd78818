"""Opening a recording for its analysis, and storing what the file says about itself."""

from dataclasses import asdict
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import Q

from emotions.errors import InputError
from emotions.media.base import Media, MediaInfo
from emotions.media.corrections import Corrections
from emotions.media.files import open_media
from emotions.media.names import in_zone
from emotions.media.parts import Part, packed_in
from emotions.recordings import open_corrected
from webapp.analysis import playback
from webapp.analysis.classifier import model_of_analysis
from webapp.core.jobs.claims import Claim
from webapp.core.storage import local_path
from webapp.footage import announce, library, signals, thumbnails, unpacking
from webapp.footage.filing.rules import corrected, hints_of
from webapp.footage.media import open_footage
from webapp.footage.recordings.models import LONGEST_NAME, Analysis, Original, Playback, Recording, Status


def open_recording(claim: Claim, analysis: Analysis) -> Media:
    recording = analysis.recording
    if recording.filing:
        unpacking.take_apart(claim, recording)
    leave_out_unreadable_photos(claim, recording)
    (media, analysis.picture), model = open_anew(recording), model_of_analysis(analysis)
    thumbnail = thumbnail_for(analysis, media) if analysis.is_shown else None
    with claim.writing():
        read_start(recording, media.info)
        if analysis.is_shown:
            describe(analysis, media, thumbnail)
        analysis.status, analysis.model_name, analysis.labels = Status.RUNNING, model.name, list(model.labels)
        analysis.save(update_fields=["status", "model_name", "labels", "picture"])
        announce.recording_changed(recording)
    return media


def open_anew(recording: Recording) -> tuple[Media, dict[str, Any]]:
    """Also gives the corrections that its name, its faces and its source now call for."""
    if recording.kept_live or recording.originals.count() != 1:
        return open_footage(recording), {}
    part = Part(local_path(recording.originals.get().stored_as), track=recording.track or None)
    media, corrections = open_corrected(part, recording.path, hints_of(recording.source))
    plain = asdict(Corrections(part.track))
    return media, {name: value for name, value in asdict(corrections).items() if value != plain[name]}


def leave_out_unreadable_photos(claim: Claim, recording: Recording) -> None:
    originals = list(recording.originals.all())
    if len(originals) <= 1:
        return
    for original in claim.through(original for original in originals if original.stored_as):
        path = local_path(original.stored_as)
        try:
            original.error = ""
            if packed_in(path) or open_media(path).info.kind != "photo":
                unpacking.set_apart(claim, recording, original)
        except InputError as error:
            original.error = str(error)
    with claim.writing():
        Original.objects.bulk_update(originals, ["error"])
    if all(original.error for original in originals):
        raise InputError("None of the files in this sequence is a readable photo.")


def read_start(recording: Recording, info: MediaInfo) -> None:
    """Once the file has been opened, a start stays as it is, whatever becomes of the source's clock offset."""
    if info.started_at:
        clock = corrected(in_zone(info.started_at, hints_of(recording.source).zone), recording.source)
        unknown, read = Q(started_at=None), Q(start_is_read=True)
        row = Recording.objects.filter(unknown & read if recording.kind else unknown | read, pk=recording.pk)
        row.update(started_at=clock)
        recording.refresh_from_db(fields=["started_at"])


def thumbnail_for(analysis: Analysis, media: Media) -> bytes | None:
    is_current = analysis.recording.thumbnail and analysis.picture == analysis.recording.picture
    return None if is_current else thumbnails.thumbnail(next(media.frames_at([0.0])))


def describe(analysis: Analysis, media: Media, thumbnail: bytes | None) -> None:
    """In a transaction, for the analysis that is shown."""
    recording, info = analysis.recording, media.info
    if analysis.picture != recording.picture:
        playback.drop_job(recording)
        library.drop_playback_copy(recording)
        signals.picture_changed.send(Recording, recording=recording)
    facts = {name: getattr(info, name) for name in ("kind", "width", "height", "duration", "truncated", "remarks")}
    facts |= {"camera": (info.camera or recording.camera)[:LONGEST_NAME], "picture": analysis.picture}
    facts["photo_times"] = list(getattr(media, "times", []))
    if thumbnail:
        if recording.thumbnail:
            library.delete_on_commit(recording.thumbnail)
        facts["thumbnail"] = default_storage.save(f"{recording.folder}/thumbnail.jpg", ContentFile(thumbnail))
    if info.kind == "video" and not recording.playback_copy:
        facts["playback"] = Playback.READY if info.plays_in_browser else Playback.PREPARING
    Recording.objects.filter(pk=recording.pk).update(**facts)
    recording.refresh_from_db(fields=list(facts))
