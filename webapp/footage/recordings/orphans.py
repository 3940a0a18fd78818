"""Files are stored before their recording is. A crash in between must not leave footage that nobody can delete."""

import time
from datetime import timedelta
from uuid import UUID

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from webapp.core.storage import bucket, delete_folder, names_in
from webapp.footage.recordings.models import Recording

MARKS = "arriving"
LONGEST_ARRIVAL_SECONDS = 24 * 3600


def mark(recording: Recording) -> str:
    """Returns the name of a stored mark, to be deleted once the recording is committed."""
    return default_storage.save(f"{MARKS}/{int(time.time())}.{recording.folder_name}", ContentFile(b""))


def remove() -> None:
    """Only what was marked, so that a server which is given the wrong database deletes no footage."""
    for name in names_in(MARKS):
        marked_at, folder_name = name.removeprefix(f"{MARKS}/").split(".")
        if time.time() - int(marked_at) > LONGEST_ARRIVAL_SECONDS:
            if not Recording.objects.filter(folder_name=folder_name).exists():
                delete_folder(Recording(folder_name=UUID(folder_name)).folder)
            default_storage.delete(name)
    if bucket():
        bucket().drop_parts(timedelta(seconds=LONGEST_ARRIVAL_SECONDS))
