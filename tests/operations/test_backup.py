import json
import stat
import zipfile

import pytest

from tests.seeding import seed_hour
from tests.server import ADMIN, MIEN, Server, new_server, running_server, wait_for
from tests.webapp.calls import PIECE, TUS, tus_headers
from tests.webapp.clips import one_person


def send(server, location, offset, piece):
    headers = {**TUS, "Content-Type": PIECE, "Upload-Offset": str(offset)}
    server.api.patch(server.url + location, content=piece, headers=headers).raise_for_status()


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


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
    for name in before.keys() - {"mien-backup.json", "tables/system_machine.jsonl", "tables/jobs_job.jsonl"}:
        assert sorted(before[name].splitlines()) == sorted(after[name].splitlines()), name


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
