"""What is deleted leaves the database's files, while the server runs."""

import sqlite3
from contextlib import closing

from tests.seeding import seed_hour
from tests.server import running_server, wait_for


def test_neither_the_database_nor_its_log_keeps_what_was_deleted_or_replaced():
    with running_server(scaled=False) as server:

        def is_on_disk(text):
            return any(text.encode() in path.read_bytes() for path in server.data_dir.glob("mien.sqlite3*"))

        recording = seed_hour(server, seconds=30, faces=10)
        [flag] = server.get("flags/", alert=True)["results"]
        server.api.post(f"flags/{flag['id']}/verdict/", json={"status": "dismissed", "note": "A private remark"})
        assert is_on_disk("A private remark")
        server.api.delete(f"recordings/{recording}/").raise_for_status()
        wait_for(lambda: not is_on_disk("A private remark"), "the comment to go")

        # No request deletes this one, and a long reader such as a backup holds the log for a while.
        path = server.data_dir / "mien.sqlite3"
        with closing(sqlite3.connect(path, isolation_level=None, timeout=30)) as database:
            database.executescript("PRAGMA secure_delete=ON; CREATE TABLE crops AS SELECT 'A face ' || 'crop' AS face")
            with closing(sqlite3.connect(path, isolation_level=None)) as reader:
                reader.execute("BEGIN")
                reader.execute("SELECT * FROM crops").fetchall()
                database.execute("DELETE FROM crops")
                server.api.delete(
                    f"keys/{server.api.post('keys/', json={'name': 'old'}).json()['id']}/"
                ).raise_for_status()
        wait_for(lambda: not is_on_disk("A face crop"), "the crop to go")
