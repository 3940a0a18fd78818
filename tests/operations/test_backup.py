import json
import os
import signal
import sqlite3
import stat
import subprocess
import tarfile
import zipfile
from contextlib import closing

import pytest

from tests.operations.make_data_folder import FOLDERS
from tests.seeding import seed_hour
from tests.server import ADMIN, MIEN, ROOT, Server, new_server, running_server, wait_for
from tests.webapp.calls import PIECE, TUS, tus_headers
from tests.webapp.clips import one_person
from webapp.ops.backup.drafts import whole_or_nothing

CHANGED_BY_A_RESTORE = ("system_machine", "jobs_job", "privacy_entry")


def send(server, location, offset, piece):
    headers = {**TUS, "Content-Type": PIECE, "Upload-Offset": str(offset)}
    server.api.patch(server.url + location, content=piece, headers=headers).raise_for_status()


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def add_and_delete_one_of_each(server):
    """Returns the paths that they had, and those of the recording's flags."""
    forms = {"people/": {"username": "guard", "password": ADMIN["password"]}, "sources/": {"name": "Yard"}}
    forms["keys/"] = {"name": "recorder"}
    ids = {path: server.api.post(path, json=form).raise_for_status().json()["id"] for path, form in forms.items()}
    ids["recordings/"] = seed_hour(server, seconds=30, faces=10)
    flags = server.get("flags/", recording=ids["recordings/"])["results"]
    assert flags
    paths = [f"{path}{pk}/" for path, pk in ids.items()]
    for path in paths:
        server.api.delete(path).raise_for_status()
    return {*paths, *(f"flags/{flag['id']}/" for flag in flags)}


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    """An embedded server, backed up with a judged alert, half an upload, and an analysis under way."""
    folder = tmp_path_factory.mktemp("backup")
    with running_server(scaled=False) as server:
        server.cookies = server.create_admin()
        server.judged = seed_hour(server, seconds=30, faces=10)
        [flag] = server.get("flags/", alert=True)["results"]
        server.api.post(
            f"flags/{flag['id']}/verdict/", json={"status": "confirmed", "note": "Бійка"}
        ).raise_for_status()
        server.content = one_person(folder / "short.mp4", 2).read_bytes()
        server.location = server.api.post("uploads/", headers=tus_headers(len(server.content))).headers["Location"]
        send(server, server.location, 0, server.content[:1000])
        paths = [f"recordings/{server.judged}/{part}" for part in ("", "timeline/", "storyboard/", "original")]
        server.replies = {path: server.api.get(path).content for path in [*paths, f"flags/{flag['id']}/"]}

        server.under_way = server.upload(one_person(folder / "long.mp4", 70))
        wait_for(lambda: server.get(f"recordings/{server.under_way}/")["progress"], "the first results")
        server.backup = folder / "backup.zip"
        server.run(*MIEN, "backup", server.backup)
        server.wait(server.under_way)
        server.tracks = server.get(f"recordings/{server.under_way}/export.json")["tracks"]
    return server


def test_a_running_installation_moves_to_the_scaled_deployment(old):
    assert stat.S_IMODE(old.backup.stat().st_mode) == 0o600
    with new_server(scaled=True) as new:
        new.run(*MIEN, "restore", old.backup)
        new.start(key=old.api.headers["Authorization"].removeprefix("Bearer "))
        assert {path: new.api.get(path).content for path in old.replies} == old.replies
        assert new.wait(old.under_way)["status"] == "done"
        assert new.get(f"recordings/{old.under_way}/export.json")["tracks"] == old.tracks

        send(new, old.location, 1000, old.content[1000:])
        recording = new.get(new.url + old.location)["recording"]
        assert new.wait(recording)["status"] == "done"
        assert new.api.get(f"recordings/{recording}/original").content == old.content
        with new.client() as browser:
            browser.get("session/")
            browser.post(
                "session/", json=ADMIN, headers={"X-CSRFToken": browser.cookies["csrftoken"]}
            ).raise_for_status()

        there, back = new.log.with_name("there.zip"), new.log.with_name("back.zip")
        new.run(*MIEN, "backup", there)
        embedded = Server(new.log.parent / "embedded", scaled=False)
        embedded.run(*MIEN, "restore", there)
        embedded.run(*MIEN, "backup", back)
        before, after = contents(there), contents(back)
    assert before.keys() == after.keys()
    assert set(before["tables/privacy_entry.jsonl"].splitlines()[:-1]) < set(
        after["tables/privacy_entry.jsonl"].splitlines()
    )
    for name in before.keys() - {"mien-backup.json", *(f"tables/{table}.jsonl" for table in CHANGED_BY_A_RESTORE)}:
        assert sorted(before[name].splitlines()) == sorted(after[name].splitlines()), name


def test_no_id_is_given_twice_however_an_installation_moves(tmp_path):
    """The first backup is also restored as version 0.1.0 wrote it, with no counters."""
    with running_server(scaled=False) as first:
        first.create_admin()
        given, key = add_and_delete_one_of_each(first), first.api.headers["Authorization"].removeprefix("Bearer ")
        first.run(*MIEN, "backup", tmp_path / "first.zip")
        [entry] = first.get("audit/", search="exported backup")["results"]
        assert (entry["actor"], entry["subject"]) == ("Mien (command line)", "first.zip")
    rewritten(tmp_path / "first.zip", tmp_path / "format-1.zip", format=1, counters=None)
    for backup, scaled in [("format-1.zip", True), ("first.zip", True), ("first.zip.next", False)]:
        with new_server(scaled=scaled) as server:
            server.run(*MIEN, "restore", tmp_path / backup)
            server.start(key=key)
            new = add_and_delete_one_of_each(server)
            assert new & given == set(), backup
            assert server.get("audit/", action="began")["results"] == []
            if backup == "first.zip":
                given |= new
                server.run(*MIEN, "backup", tmp_path / "first.zip.next")


def test_an_upgrade_that_rebuilds_a_table_keeps_its_counter(tmp_path):
    with tarfile.open(FOLDERS / "0.1.0.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    with closing(sqlite3.connect(tmp_path / "data/mien.sqlite3", isolation_level=None)) as database:
        database.execute("UPDATE sqlite_sequence SET seq = 5000")
        Server(tmp_path, scaled=False).key("script")
        assert database.execute("SELECT id FROM accounts_apikey WHERE name = 'script'").fetchall() == [(5001,)]


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_a_killed_backup_leaves_no_file(tmp_path, ending):
    server, folder = Server(tmp_path, scaled=False), tmp_path / "backups"
    server.key("script")
    folder.mkdir()
    os.mkfifo(server.data_dir / "files/never-ending")
    with subprocess.Popen([*MIEN, "backup", folder / "all.zip"], cwd=server.cwd, env=server.environment) as backup:
        open_files = ["ls", "-l", f"/proc/{backup.pid}/fd"]
        try:
            wait_for(lambda: bytes(folder) in subprocess.run(open_files, capture_output=True).stdout, "the draft")
        finally:
            backup.send_signal(ending)
    assert list(folder.iterdir()) == []


def test_where_every_file_needs_a_name_the_draft_is_removed(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "O_TMPFILE")
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    with pytest.raises(KeyboardInterrupt), whole_or_nothing(tmp_path / "cut.zip"):
        raise KeyboardInterrupt
    with whole_or_nothing(tmp_path / "whole.zip") as content:
        content.write(b"all of it")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"whole.zip": b"all of it"}


@pytest.mark.parametrize("data_dir", ["", "data"])
@pytest.mark.parametrize("command", [("key", "script"), ("password", "admin"), ("backup", "all.zip")])
def test_a_command_in_the_wrong_folder_makes_no_installation(tmp_path, command, data_dir):
    lost = Server(tmp_path, scaled=False, cwd=tmp_path, MIEN_DATA_DIR=data_dir, PYTHONPATH=str(ROOT))
    with pytest.raises(AssertionError, match=r"^Error: .*holds no installation"):
        lost.run(*MIEN, *command)
    assert list(tmp_path.iterdir()) == []


def rewritten(backup, path, **changes):
    entries = contents(backup)
    entries["mien-backup.json"] = json.dumps(json.loads(entries["mien-backup.json"]) | changes)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return path


def test_a_bad_backup_is_refused_and_nothing_is_overwritten(old, tmp_path):
    fresh, whole = Server(tmp_path, scaled=False), old.backup.read_bytes()
    (tmp_path / "cut.zip").write_bytes(whole[:-100])
    (tmp_path / "flipped.zip").write_bytes(whole.replace(b"ftyp", b"FTYP"))
    newer = rewritten(old.backup, tmp_path / "newer.zip", migrations=[["recordings", "9999_later"]])
    for command, cause in [
        (("backup", tmp_path / "empty.zip"), "holds no installation"),
        (("restore", tmp_path / "cut.zip"), "damaged, cut off"),
        (("restore", newer), "newer version"),
        (("restore", tmp_path / "flipped.zip"), "damaged, cut off"),
        (("backup", old.backup), "exists already"),
    ]:
        with pytest.raises(AssertionError, match=f"^Error: .*{cause}"):
            fresh.run(*MIEN, *command)

    fresh.run(*MIEN, "restore", rewritten(old.backup, tmp_path / "raced.zip", deleted_recordings=[old.judged]))
    assert len(list(fresh.data_dir.glob("files/recordings/*"))) == 1
    with pytest.raises(AssertionError, match="holds accounts or recordings"):
        fresh.run(*MIEN, "restore", old.backup)
