"""Opening a recording for its analysis, and storing what the file says about itself."""

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from emotions.errors import InputError
from emotions.media.base import Media
from emotions.media.files import open_media
from webapp.analysis.classifier import model_of_analysis
from webapp.core.jobs.claims import Claim
from webapp.core.storage import local_path
from webapp.footage import announce, thumbnails
from webapp.footage.media import open_footage
from webapp.footage.recordings.models import PLAUSIBLE_YEARS, Analysis, Original, Playback, Recording, Status


def open_recording(claim: Claim, analysis: Analysis) -> Media:
    recording = analysis.recording
    leave_out_unreadable_photos(claim, recording)
    media, model = open_footage(recording), model_of_analysis(analysis)
    thumbnail = None if recording.thumbnail else thumbnails.thumbnail(next(media.frames_at([0.0])))
    with claim.writing():
        if analysis.is_shown:
            describe(recording, media, thumbnail)
        analysis.status, analysis.model_name, analysis.labels = Status.RUNNING, model.name, list(model.labels)
        analysis.save(update_fields=["status", "model_name", "labels"])
        announce.recording_changed(recording)
    return media


def leave_out_unreadable_photos(claim: Claim, recording: Recording) -> None:
    originals = list(recording.originals.all())
    if len(originals) <= 1:
        return
    for original in claim.through(originals):
        try:
            is_photo = open_media(local_path(original.stored_as)).info.kind == "photo"
            original.error = "" if is_photo else "This is a video, and a sequence holds only photos."
        except InputError as error:
            original.error = str(error)
    with claim.writing():
        Original.objects.bulk_update(originals, ["error"])
    if all(original.error for original in originals):
        raise InputError("None of the files in this sequence is a readable photo.")


def describe(recording: Recording, media: Media, thumbnail: bytes | None) -> None:
    info, row = media.info, Recording.objects.filter(pk=recording.pk)
    facts = {name: getattr(info, name) for name in ("kind", "width", "height", "duration", "truncated")}
    facts["photo_times"] = list(getattr(media, "times", []))
    if thumbnail:
        facts["thumbnail"] = default_storage.save(f"{recording.folder}/thumbnail.jpg", ContentFile(thumbnail))
    if info.kind == "video" and not recording.playback_copy:
        facts["playback"] = Playback.READY if info.plays_in_browser else Playback.PREPARING
    if info.started_at and info.started_at.year in PLAUSIBLE_YEARS and not recording.kind:
        clock = timezone.make_aware(info.started_at) if timezone.is_naive(info.started_at) else info.started_at
        row.filter(started_at=None).update(started_at=clock)
    row.update(**facts)
    recording.refresh_from_db(fields=[*facts, "started_at"])
