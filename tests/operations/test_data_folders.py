"""What each released version stored must open in this one."""

import hashlib
import json
import sqlite3
import tarfile
from contextlib import closing

import pytest

from tests.operations.make_data_folder import FOLDERS
from tests.server import MIEN, new_server, wait_for
from tests.webapp.calls import PIECE, TUS
from webapp import __version__

KEPT = sorted(FOLDERS.glob("*.tar.xz"))


def as_of(old, new):
    """The new reply, without the fields that were added since the old one."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: as_of(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_of, old, new))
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
        server.start(key=expected["key"])
        for path, old in expected["replies"].items():
            assert as_of(old, server.api.get(path, headers={"Host": "testserver"}).json()) == old, path

        path = f"recordings/{expected['recording']}/"
        assert hashlib.sha256(server.api.get(f"{path}original").content).hexdigest() == server.get(path)["sha256"]
        assert wait_for(lambda: server.get(path)["coverage"], "its coverage", 60)["group"] == 1
        assert server.get(path)["earlier_method"] == (kept.name == "0.1.0.tar.xz")
        waiting = server.wait(expected["waiting"])
        assert (waiting["status"], waiting["earlier_method"]) == ("done", False)
        headers = {**TUS, "Content-Type": PIECE, "Upload-Offset": "5"}
        server.api.patch(server.url + expected["upload"], content=b"67890", headers=headers).raise_for_status()
        finished = server.get(server.url + expected["upload"])["recording"]
        assert server.api.get(f"recordings/{finished}/original").content == b"1234567890"


# Recording 2 was split, and one stretch is half seen. Recording 1 is one that a camera was still keeping.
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
