"""Real processes that are killed, fed poison, capped, or left without room."""

import errno
import json
import re
import shutil
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from emotions.media.base import Frame
from emotions.media.copies import write_h264
from tests.footage import encode, picture
from tests.kills import trials
from tests.main_job import MainJob, alarm_on_a_seam
from tests.needs import need
from tests.server import MIEN, ROOT, new_server, running_server, wait_for
from tests.webapp.calls import tus_headers
from tests.webapp.clips import one_person

CAPS = ["prlimit", f"--data={1500 * 2**20}", "--cpu=120", "--core=0"]  # for each process: bytes, and seconds


def test_kills_during_upload_analysis_and_export_change_nothing(shared, tmp_path):
    with running_server() as server:
        found = list(trials(server, alarm_on_a_seam(shared, tmp_path / "alarm.mp4"), 3, seed=0))
    assert [trial.same for trial in found] == [True] * 3


def test_a_file_that_crashes_and_hangs_the_decoder_fails_alone(tmp_path):
    harmless, tally = one_person(tmp_path / "harmless.mp4", 2), tmp_path / "tally"
    (tmp_path / "poison.mp4").write_bytes(harmless.read_bytes() + b"\0\0\0\x1bfreethis file is poison")
    faulty = {"PYTHONPATH": f"{Path(__file__).with_name('faulty_decoder')}:{ROOT}", "FAULTY_DECODER_TALLY": str(tally)}
    with running_server(MIEN_HUNG_AFTER_SECONDS="12", **faulty) as server:
        poison, other = server.upload(tmp_path / "poison.mp4"), server.upload(harmless)
        assert "crashed or hung 3 times" in server.wait(poison)["error"]
        assert (tally.read_text(), server.wait(other)["status"]) == ("xxx", "done")

        def restarts():
            return sum(process["restarts"] for m in server.get("system/")["machines"] for process in m["processes"])

        wait_for(lambda: restarts() >= 3, "the stuck workers to be replaced")


def huge_photo(path):
    def part(kind, content):
        return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))

    header = part(b"IHDR", struct.pack(">IIBBBBB", 60_000, 60_000, 8, 2, 0, 0, 0))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + header + part(b"IDAT", zlib.compress(bytes(10**6))) + part(b"IEND", b""))
    return path


def crowded_photo(path):
    Image.fromarray(np.tile(picture([(40, 48, 44)], (80, 96)), (30, 40, 1))).save(path)
    return path


def test_what_is_past_a_limit_is_refused_under_caps_on_memory_and_time(tmp_path):
    need(shutil.which("prlimit"), "needs prlimit, of util-linux")
    write_h264((Frame(hour * 3600, picture([])) for hour in range(75)), tmp_path / "endless.mp4")
    huge_video = encode(tmp_path / "huge.avi", [np.zeros((6400, 6400, 3), np.uint8)], "mpeg4")
    causes = {
        huge_photo(tmp_path / "huge.png"): "megapixels",
        huge_video: "40 megapixels",
        tmp_path / "endless.mp4": "72 hours",
        crowded_photo(tmp_path / "crowd.jpg"): "1,000 faces",
    }
    with running_server(mien=[*CAPS, *MIEN], MIEN_REQUESTS_A_MINUTE="60") as server:
        workers = server.children()
        assert server.api.post("uploads/", headers=tus_headers(10**11)).json()["code"] == "too_large"
        with server.socket("socket/") as page:
            recordings = [server.upload(path) for path in causes]
            errors = {}
            while len(errors) < len(causes):
                found = json.loads(page.recv(240)).get("recording")
                if isinstance(found, dict) and found["status"] in ("done", "failed"):
                    errors[found["id"]] = found["error"]
        for recording, cause in zip(recordings, causes.values(), strict=True):
            assert cause in errors[recording]
        wait_for(lambda: server.api.get("sources/").status_code == 429, "the limit on requests")
        assert server.children() == workers


def fill(path):
    with pytest.raises(OSError, check=lambda error: error.errno == errno.ENOSPC), path.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(2**16))


def test_a_full_disk_refuses_uploads_and_harms_nothing(tmp_path):
    """The data folder is a small file system in memory, which only this server's processes have mounted."""
    unshare = ["unshare", "--map-root-user", "--mount"]
    can_mount = shutil.which("unshare") and not subprocess.run([*unshare, "true"], check=False).returncode
    need(can_mount, "needs the right to make a mount namespace")
    with new_server(scaled=False, MIEN_RESERVED_DISK_MB="5") as server:
        key = server.key("tests", "admin")
        seed = server.data_dir.rename(tmp_path / "seed")
        server.data_dir.mkdir()
        script = (
            'mount -t tmpfs -o size=40m,mode=700 none "$MIEN_DATA_DIR" && cp -a "$0/." "$MIEN_DATA_DIR" && exec "$@"'
        )
        server.mien = [*unshare, "sh", "-c", script, seed, *MIEN]
        server.start(key=key)
        stored = MainJob(server, one_person(tmp_path / "stored.mp4", 2))
        stored.run()
        document = server.get(f"recordings/{stored.recording}/export.json")
        [worker] = server.children("quick")
        worker.suspend()  # else it may finish before the disk is full
        under_way = server.upload(one_person(tmp_path / "long.mp4", 70))
        filler = Path(f"/proc/{server.process.pid}/root{server.data_dir}/filler")
        fill(filler)
        worker.resume()

        with (tmp_path / "stored.mp4").open("rb") as file:
            assert server.api.post("recordings/", files={"file": file}).status_code == 507
        assert server.api.post("uploads/", headers=tus_headers(1000)).json()["code"] == "disk_full"
        assert server.get(f"recordings/{stored.recording}/")["status"] == "done"
        wait_for(lambda: re.search("disk is full|No space left", server.log.read_text()), "a job to meet the full disk")
        filler.unlink()

        assert server.wait(under_way)["status"] == "done"
        assert len(server.get(f"recordings/{under_way}/export.json")["tracks"][0]["samples"]) == 350
        assert server.get(f"recordings/{stored.recording}/export.json") == document
        assert server.api.get(f"recordings/{stored.recording}/original").content == stored.content
