"""What each released version stored must open in this one."""

import base64
import hashlib
import io
import json
import socket
import sqlite3
import tarfile
from contextlib import closing
from zipfile import ZipFile

import pytest
from PIL import Image

from tests.operations.make_data_folder import FOLDERS
from tests.receiver import receiving
from tests.server import MIEN, new_server, wait_for
from tests.webapp.calls import PIECE, TUS
from webapp import __version__

KEPT = sorted(FOLDERS.glob("*.tar.xz"))


def as_of(old, new):
    """The new reply, without the fields that were added since the old one."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: as_of(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_of, old, new, strict=True))
    return new


def test_this_version_has_left_one():
    assert FOLDERS / f"{__version__}.tar.xz" in KEPT


@pytest.mark.parametrize("form", ["folder", "backup"])
@pytest.mark.parametrize("kept", KEPT, ids=lambda path: path.name)
def test_it_opens_and_its_unfinished_work_goes_on(kept, form):
    with new_server(scaled=False) as server:
        folder = server.data_dir.parent / ("." if form == "folder" else "old")
        with tarfile.open(kept) as archive:
            archive.extractall(folder, filter="data")
        expected = json.loads((folder / "expected.json").read_text())
        if form == "backup":
            server.run(*MIEN, "restore", folder / "backup.zip")
        with closing(sqlite3.connect(server.data_dir / "mien.sqlite3")) as database, database:
            database.execute("UPDATE uploads_upload SET updated_at = datetime()")  # else it was given up after a week
        server.start(key=expected["key"])
        for path, old in expected["replies"].items():
            assert as_of(old, server.api.get(path, headers={"Host": "testserver"}).json()) == old, path

        path = f"recordings/{expected['recording']}/"
        assert hashlib.sha256(server.api.get(f"{path}original").content).hexdigest() == server.get(path)["sha256"]
        assert wait_for(lambda: server.get(path)["coverage"], "its coverage")["group"] == 1
        server.api.patch(path, json={"started_at": "2020-03-01T21:40:00"}).raise_for_status()
        day = {"after": "2020-03-01", "before": "2020-03-01"}
        wait_for(lambda: server.get("site/trends/", **day)["site"]["total"]["coverage_group"] == 1, "its trends")
        assert server.get(path)["earlier_method"] == (kept.name == "0.1.0.tar.xz")
        waiting = server.wait(expected["waiting"])
        assert (waiting["status"], waiting["earlier_method"]) == ("done", False)
        headers = {**TUS, "Content-Type": PIECE, "Upload-Offset": "5"}
        server.api.patch(server.url + expected["upload"], content=b"67890", headers=headers).raise_for_status()
        finished = server.get(server.url + expected["upload"])["recording"]
        assert server.api.get(f"recordings/{finished}/original").content == b"1234567890"


# Recording 2 was split, and one segment is half seen. Recording 1 is one that a camera was still keeping.
LEFT_UNFINISHED = """
    UPDATE recordings_analysis SET status = 'running';
    UPDATE jobs_job SET handler = 'webapp.analysis.stretches.join', arguments = '{"analysis": 2, "count": 1}';
    INSERT INTO recordings_sighting (analysis_id, stretch, start, "end", truncated, readings)
        VALUES (2, 0, 0, 1, 0, '');
"""


def test_an_analysis_that_0_1_0_left_unfinished_starts_again_and_a_cameras_keeps_its_readings():
    with new_server(scaled=False) as server:
        with tarfile.open(FOLDERS / "0.1.0.tar.xz") as archive:
            archive.extractall(server.data_dir.parent, filter="data")
        with closing(sqlite3.connect(server.data_dir / "mien.sqlite3")) as database:
            database.executescript(LEFT_UNFINISHED)
        server.start(key=json.loads((server.data_dir.parent / "expected.json").read_text())["key"])
        restarted, kept = server.wait(2), server.get("recordings/1/")
        assert (restarted["status"], restarted["method_version"], restarted["duration"]) == ("done", 2, 1)
        assert (kept["method_version"], len(server.get("recordings/1/readings/")["t"])) == (1, 240)


# Jobs as 0.1.0 named them, by their subject.
OLD_JOBS = {
    "playback:1": ("live.completion.complete", "live.completion.fail", {"recording": 1, "analysis": 1}, "copy"),
    "folders:1": ("live.folders.watch", "live.folders.start_again", {"source": 1}, "live"),
    "cameras:1": ("live.cameras.watch", "live.cameras.start_again", {"source": 1}, "live"),
    "retention": ("privacy.retention.enforce", "privacy.retention.report", {}, "copy"),
}
NOW = "2027-01-02 11:24:30"


def waiting_rows(camera, folder, target):
    """By table, what 0.1.0 held while it kept recording 1, watched a camera and a folder, and owed a message."""
    picture = io.BytesIO()
    Image.new("RGB", (1280, 720)).save(picture, "JPEG")
    job = {"rank": 0, "attempts": 0, "claim": None, "worker": "", "heartbeat": None, "created_at": NOW}
    packet = {"recording_id": 1, "codec": "mjpeg", "key": True, "content": picture.getvalue()}
    return {
        "jobs_job": [
            {
                **{"id": pk, "handler": f"webapp.{handler}", "on_failure": f"webapp.{on_failure}"},
                **{"arguments": arguments, "subject": subject, "lane": lane, **job},
            }
            for pk, (subject, (handler, on_failure, arguments, lane)) in enumerate(OLD_JOBS.items(), 100)
        ],
        "live_keptpacket": [{"id": pk, "t": pk / 5, **packet} for pk in range(1, 6)],
        "live_watchedfolder": [{"source_id": 1, "path": str(folder), "error": ""}],
        "live_camera": [
            {
                **{"source_id": 1, "url": camera, "reported_state": "connecting", "error": "", "silent": False},
                **{"rate": 0, "dropped": 0, **dict.fromkeys(("created_at", "wanted_until", "reported_at"), NOW)},
            }
        ],
        "alerts_target": [
            {
                **{"id": 2, "name": "Guard", "kind": "webhook", "url": target, "address": target, "site": ""},
                **{"secret": "whsec_c2VjcmV0", "enabled": True, "created_at": NOW},
            }
        ],
        "alerts_delivery": [
            {
                **{"id": 1, "message_id": "msg_owed", "target_id": 2, "topic": "", "picture": "none", "tries": 0},
                **{"message": {"type": "camera.back", "data": {"sentence": "Owed."}}, "attempts": []},
                **{"status": "waiting", **dict.fromkeys(("happened_at", "created_at", "due_at"), NOW)},
            }
        ],
    }


def add_to_database(path, tables):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM recordings_original WHERE recording_id = 1")
        for table, rows in tables.items():
            for row in rows:
                values = [json.dumps(value) if isinstance(value, dict | list) else value for value in row.values()]
                columns = ", ".join(f'"{column}"' for column in row)
                database.execute(f"INSERT INTO {table} ({columns}) VALUES ({', '.join('?' * len(row))})", values)


def add_to_backup(path, tables):
    with ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    for table in ("recordings_original", *tables):
        columns, *lines = map(json.loads, files[f"tables/{table}.jsonl"].splitlines())
        if table == "recordings_original":
            lines = [line for line in lines if line[columns.index("recording_id")] != 1]
        lines += [[row.get(column) for column in columns] for row in tables.get(table, [])]
        encoded = (json.dumps(line, default=lambda raw: base64.b64encode(raw).decode()) for line in (columns, *lines))
        files[f"tables/{table}.jsonl"] = "\n".join(encoded)
    with ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)


@pytest.mark.parametrize("form", ["folder", "backup"])
def test_the_jobs_messages_and_kept_video_that_waited_in_0_1_0_are_seen_to(form, tmp_path):
    with (
        receiving() as receiver,
        socket.socket() as closed,
        new_server(scaled=False, MIEN_WEBHOOK_ALLOWED_HOSTS="127.0.0.1") as server,
    ):
        closed.bind(("127.0.0.1", 0))
        rows = waiting_rows(f"rtsp://127.0.0.1:{closed.getsockname()[1]}/", tmp_path, receiver.url)
        folder = server.data_dir.parent / ("." if form == "folder" else "old")
        with tarfile.open(FOLDERS / "0.1.0.tar.xz") as archive:
            archive.extractall(folder, filter="data")
        if form == "folder":
            add_to_database(server.data_dir / "mien.sqlite3", rows)
        else:
            add_to_backup(folder / "backup.zip", rows)
            server.run(*MIEN, "restore", folder / "backup.zip")
        with closing(sqlite3.connect(server.data_dir / "mien.sqlite3")) as database:
            server.start(key=json.loads((folder / "expected.json").read_text())["key"])
            wait_for(lambda: server.api.get("recordings/1/original").status_code == 200, "the kept video")
            wait_for(lambda: server.get("sources/1/")["folder"]["scanned_at"], "a look at the folder")
            wait_for(lambda: server.get("sources/1/")["camera"]["state"] == "offline", "a try at the camera")
            wait_for(lambda: server.get("deliveries/")["results"][-1]["status"] == "delivered", "the message")
            wait_for(lambda: not database.execute("SELECT 1 FROM jobs_job").fetchall(), "every job's end")
        assert "Traceback" not in server.log.read_text()
