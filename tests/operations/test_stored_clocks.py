import json
import sqlite3
import tarfile
from contextlib import closing

from tests.operations.make_data_folder import FOLDERS
from tests.server import new_server


def test_the_flags_of_0_1_0_are_found_by_the_clock():
    with new_server(scaled=False) as server:
        with tarfile.open(FOLDERS / "0.1.0.tar.xz") as archive:
            archive.extractall(server.data_dir.parent, filter="data")
        with closing(sqlite3.connect(server.data_dir / "mien.sqlite3")) as database, database:
            database.execute("UPDATE recordings_recording SET started_at = '2020-03-01 19:40:00'")
            database.execute("UPDATE review_flag SET start = 600, end = 601 WHERE id = 1")
        server.start(key=json.loads((server.data_dir.parent / "expected.json").read_text())["key"])
        found = server.get("flags/", after="2020-03-01T19:50Z", before="2020-03-01T19:50Z")["results"]
    assert [flag["id"] for flag in found] == [1]
