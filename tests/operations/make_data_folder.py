"""
Makes the small data folder, and its backup, that every later version must open. Run it once for each release, as
`python -m tests.operations.make_data_folder`, and keep the older files. The footage is one plain colour and the
readings are scripted, so it holds no face and no measure of one. Its key and password open nothing else.
"""

import json
import os
import tarfile
import tempfile
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

from tests.server import ADMIN
from tests.services import EMBEDDED
from webapp import __version__
from webapp.ops.server.startup import open_data_folder

FOLDERS = Path(__file__).with_name("data-folders")
MEASURES = ("outline", "pose", "shapes", "contributions")


def store_faceless_crowd():
    from tests.webapp import crowd

    reading = crowd.real_reading()
    zeros = {name: np.zeros_like(getattr(reading, name)) for name in MEASURES}
    blank = replace(reading, quality=np.ones_like(reading.quality), **zeros)
    with patch.object(crowd, "real_reading", lambda: blank):
        return crowd.store_crowd(12, 4, [crowd.FRIGHT])


def fill(folder):
    """Returns what a later version must find."""
    from rest_framework.test import APIClient

    from tests.footage import write_clip
    from tests.webapp import calls, lab_calls
    from webapp.accounts.models import ApiKey, User
    from webapp.notifications.models import Rule, Target

    key = ApiKey.issue("fixture", "admin")
    User.objects.create_superuser(**ADMIN)
    api = APIClient(headers={"Authorization": f"Bearer {key}"})
    recording = store_faceless_crowd()
    own, source = f"recordings/{recording.pk}/", f"sources/{recording.source_id}/"
    flag = f"flags/{(alert := recording.flags.get(alert=True).pk)}/"
    for send, path, form in [
        (api.post, f"{flag}verdict/", {"status": "confirmed", "note": "Біля входу"}),
        (api.post, f"{flag}responder/", {}),
        (api.post, "marks/", {"recording": recording.pk, "start": 1, "end": 2}),
        (api.post, "incidents/", {"name": "At the gate", "flags": [alert]}),
        (api.post, "incidents/1/comments/", {"text": "Handed to the insurer"}),
        (api.post, f"{own}corrections/", {"track": 3, "t": 2, "expression": "joy"}),
        (api.post, f"{own}storyboard/", {"t": 3, "caption": "Before it began"}),
        (api.post, f"{own}hold/", {"reason": "Asked for by the insurer"}),
        (api.patch, f"{source}privacy/", {"purpose": "Safety at the gate"}),
    ]:
        reply = send(f"{calls.API}/{path}", form)
        assert reply.status_code < 300, (path, reply.content)
    url = "http://127.0.0.1:9/"
    Rule.objects.create(target=Target.objects.create(name="Desk", kind="webhook", url=url, address=url, enabled=False))
    model = lab_calls.save_drawing(api)
    assert lab_calls.assign(api, model).status_code == 200

    empty_room = write_clip(folder / "room.mp4", 1, lambda t: [], size=(64, 64))
    waiting = calls.upload(api, empty_room)["id"]
    calls.send_piece(api, upload := calls.begin_upload(api, 10), 0, b"12345")
    paths = [own, f"{own}export.json", f"{own}readings/", f"{own}storyboard/", f"{own}keeping/", flag]
    paths += [f"{source}privacy/", "people/", "webhooks/", f"lab/models/{model['id']}/"]
    paths += ["marks/", "incidents/1/", upload.removeprefix(f"{calls.API}/")]
    replies = {path: json.loads(calls.download(api, path)) for path in paths}
    return {"key": key, "replies": replies, "recording": recording.pk, "waiting": waiting, "upload": upload}


def anonymous(entry):
    is_leftover = entry.name.endswith((".lock", ".mien-scratch")) or "broker" in entry.name
    return None if is_leftover else entry.replace(deep=False, uid=0, gid=0, uname="", gname="")


def main(folder):
    os.environ.update(EMBEDDED, MIEN_DATA_DIR=str(folder / "data"), MIEN_TIME_ZONE="UTC")
    open_data_folder()
    from django.db import connection

    from webapp.ops.backup.writing import entered_in_audit_log, write

    (folder / "expected.json").write_text(json.dumps(fill(folder)))
    with entered_in_audit_log("backup.zip") as entry, (folder / "backup.zip").open("wb") as file:
        write(file, entry)
    connection.close()
    FOLDERS.mkdir(exist_ok=True)
    with tarfile.open(FOLDERS / f"{__version__}.tar.xz", "w:xz") as archive:
        for name in ("data", "backup.zip", "expected.json"):
            archive.add(folder / name, name, filter=anonymous)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
