"""An upload that holds several recordings becomes several. Only workers do this, and may have to do it twice."""

from contextlib import nullcontext
from typing import Any, cast

from django.conf import settings

from emotions.errors import InputError
from emotions.media.parts import Part, packed_in, parts_of
from emotions.recordings import path_of
from webapp.core.jobs.claims import Claim
from webapp.core.storage import local_path, room, storing
from webapp.footage import announce, library
from webapp.footage.filing.rules import Filing
from webapp.footage.recordings.models import LONGEST_NAME, Original, Recording

MOST_CAUSES = 5


def take_apart(claim: Claim, recording: Recording) -> None:
    """The recording becomes its file's first new part. A ZIP that cannot be unpacked in full stays as its original."""
    path = local_path(recording.originals.get().stored_as)
    made = set(recording.others.values_list("part", flat=True))
    if sum(size for name, size in packed_in(path) if f"#{name}" not in made) > max(room(), 0):
        raise InputError("The server's disk has no room to unpack this ZIP. It is kept, and can be analysed again.")
    first, causes = None, list[str]()
    for part in claim.through(parts_of(path, settings.SCRATCH_DIR, claim.note_progress)):
        if part.error:
            causes.append(f"{part.member}: {part.error}" if part.member else part.error)
        elif part.suffix not in made:
            made.add(part.suffix)
            if first:
                _add(recording, part)
            else:
                first = part
    if causes:
        if first:
            _add(recording, first)
        more = [f"{len(causes) - MOST_CAUSES:,} more could not be unpacked."] * (len(causes) > MOST_CAUSES)
        raise InputError(" ".join(causes[:MOST_CAUSES] + more))
    assert first is not None
    _become(claim, recording, first)


def set_apart(claim: Claim, sequence: Recording, original: Original) -> None:
    """A clip among the photos of a sequence becomes a recording of its own."""
    file, part = library.Arrival(local_path(original.stored_as), original.name, original.sha256), f"#{original.pk}"
    if not sequence.others.filter(part=part).exists():
        library.take_in(file, sequence.source, sequence.uploaded_by, Filing([]), came_with=sequence, part=part)
    with claim.writing():
        library.delete_on_commit(original.stored_as)
        original.stored_as, original.error = "", "This is not a photo, so it was added as a separate recording."
        original.save(update_fields=["stored_as", "error"])


def _file_of(whole: Recording, part: Part) -> library.Arrival:
    if part.member:
        return library.Arrival.of(part.path, part.member)
    return library.Arrival(part.path, whole.originals.get().name, whole.sha256)


def _facts_of(whole: Recording, part: Part) -> dict[str, Any]:
    stated = whole.started_at.isoformat() if whole.started_at and not whole.start_is_read else None
    filing = Filing(cast(dict, whole.filing)["within"], stated)
    return library.filed(path_of(whole.path, part.member), whole.source, filing) | {
        "name": (whole.name + part.suffix)[-LONGEST_NAME:],
        "external_id": whole.external_id,
        "part": part.suffix,
        "track": part.track or 0,
        "archive_sha256": whole.sha256 if part.member else "",
    }


def _add(whole: Recording, part: Part) -> None:
    library.add([_file_of(whole, part)], by=whole.uploaded_by, came_with=whole, **_facts_of(whole, part))


def _become(claim: Claim, recording: Recording, part: Part) -> None:
    if not part.suffix:
        with claim.writing():
            recording.filing = None
            recording.save(update_fields=["filing"])
        return
    recording.refresh_from_db(fields=["name", "source", "started_at", "start_is_read"])
    file, facts = _file_of(recording, part), _facts_of(recording, part)
    stored = storing(file.path, f"{recording.folder}/original") if part.member else nullcontext("")
    with stored as stored_as, claim.writing():
        if stored_as:
            library.replace_original(recording, file, stored_as)
        library.move(recording, facts.pop("source"))
        vars(recording).update(facts, filing=None)
        recording.save(update_fields=[*facts, "filing", "searchable_name"])
        announce.recording_changed(recording)
