import os
import shutil
import zipfile

import pytest
from django.conf import settings as configured

from emotions.media.files import open_media
from tests.footage import encode, write_clip
from tests.receiver import receiving
from tests.webapp.calls import API, download, get, listed
from tests.webapp.workers import claim_watch
from webapp.cameras import folders
from webapp.cameras.models import WatchedFolder
from webapp.footage.sources.models import Source
from webapp.notifications.models import Delivery


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("footage") / "clip.mp4", seconds=1)


class Watched:
    """A watched folder whose clock the test turns."""

    def __init__(self, api, path):
        self.api, self.path, self.now, self.source = api, path, 0, Source.objects.get().pk
        assert api.patch(f"{API}/sources/{self.source}/", {"watched_folder": str(path)}).status_code == 200
        self.claim = claim_watch(WatchedFolder)
        self.restart()

    def restart(self):
        self.scanner = folders.Scanner(self.claim)

    def monotonic(self):
        return self.now

    def after(self, seconds):
        """The names of the recordings."""
        self.scanner.scan()
        self.now += seconds
        self.scanner.scan()
        return sorted(recording["name"] for recording in listed(self.api, "recordings/"))


@pytest.fixture
def watched(api, tmp_path, monkeypatch):
    (tmp_path / "in").mkdir()
    watched = Watched(api, tmp_path / "in")
    monkeypatch.setattr(folders, "time", watched)
    return watched


def test_a_file_is_taken_once_it_is_whole_and_is_left_alone(watched, clip):
    content, target = clip.read_bytes(), watched.path / "monday/gate.mp4"
    target.parent.mkdir()
    target.write_bytes(content[: len(content) // 2])
    assert watched.after(30) == []  # the recorder has only paused
    target.write_bytes(content)
    before = target.stat()
    assert watched.after(5) == []
    assert watched.after(6) == ["monday/gate.mp4"]
    after = target.stat()
    assert (after.st_mode, after.st_nlink, after.st_ctime_ns) == (before.st_mode, 1, before.st_ctime_ns)


def test_no_file_is_taken_twice_even_after_its_recording_is_deleted(api, watched, clip):
    shutil.copy(clip, watched.path / "a.mp4")
    assert watched.after(11) == ["a.mp4"]
    (watched.path / "a.mp4").rename(watched.path / "b.mp4")
    assert watched.after(11) == ["a.mp4"]
    api.delete(f"{API}/recordings/{listed(api, 'recordings/')[0]['id']}/")
    watched.restart()
    assert watched.after(11) == []


def test_a_broken_file_comes_in_at_last_to_show_its_cause_and_clutter_never(watched, clip):
    for name in ("gate.mp4.part", ".hidden.mp4", "index.xml"):
        shutil.copy(clip, watched.path / name)
    (watched.path / "empty.mp4").touch()
    (watched.path / os.fsdecode(b"br\xf6ken.mp4")).write_bytes(clip.read_bytes()[:500])
    assert watched.after(11) == []
    assert watched.after(120) == ["br\ufffdken.mp4"]


def test_links_and_pipes_are_passed_over(watched, clip):
    (watched.path / "file.mp4").symlink_to(clip)
    (watched.path / "folder").symlink_to(clip.parent)
    os.mkfifo(watched.path / "pipe.mp4")
    assert watched.after(11) == watched.after(200) == []


def test_miens_own_folder_is_refused_also_when_a_link_leads_there_later(api, watched, tmp_path):
    (tmp_path / "link").symlink_to(configured.DATA_DIR)
    data = configured.DATA_DIR
    for path in (data, data / "files", data.parent, tmp_path / "link", f"{data}x/../{data.name}", "relative"):
        reply = api.patch(f"{API}/sources/{watched.source}/", {"watched_folder": str(path)})
        assert list(reply.json()["fields"]) == ["watched_folder"]
    watched.path.rmdir()
    watched.after(11)
    assert "no such file" in get(api, f"sources/{watched.source}/")["folder"]["error"]
    watched.path.symlink_to(data)
    assert watched.after(11) == watched.after(200) == []
    assert "own data folder" in get(api, f"sources/{watched.source}/")["folder"]["error"]


def test_a_closed_subfolder_is_named_and_the_rest_comes_in(api, watched, clip, closed_folder):
    closed_folder(watched.path / "night")
    shutil.copy(clip, watched.path / "a.mp4")
    assert watched.after(11) == ["a.mp4"]
    assert get(api, f"sources/{watched.source}/")["folder"]["error"] == "The folder night in it cannot be read."


def test_a_deleted_recording_stays_deleted_when_its_file_is_moved(api, watched, clip):
    shutil.copy(clip, watched.path / "a.mp4")
    watched.after(11)
    api.delete(f"{API}/recordings/{listed(api, 'recordings/')[0]['id']}/")
    (watched.path / "old").mkdir()
    (watched.path / "a.mp4").rename(watched.path / "old/a.mp4")
    watched.restart()
    assert watched.after(11) == []


def test_a_stream_whose_writer_pauses_is_one_recording_and_its_alerts_come_once(
    api, watched, shared, run_jobs, settings
):
    settings.WEBHOOK_ALLOWED_HOSTS = ["127.0.0.1"]
    frames = [frame.rgb for frame in open_media(shared / "data/scenes/alarm.mp4").frames(5, 0, 24)]
    content = encode(watched.path / "gate.ts", frames, rate=5, options={"preset": "ultrafast"}).read_bytes()
    with receiving() as receiver:
        api.post(f"{API}/webhooks/", {"url": receiver.url})
    seen = []
    for written in (len(content) * 2 // 3 // 188 * 188, len(content)):
        (watched.path / "gate.ts").write_bytes(content[:written])
        assert watched.after(16) == ["gate.ts"]
        run_jobs()
        api.post(f"{API}/recordings/{listed(api, 'recordings/')[0]['id']}/retry/")  # which must not hush the rest
        run_jobs()
        seen.append(sorted(flag["id"] for flag in listed(api, "flags/") if flag["alert"]))
    [recording] = listed(api, "recordings/")
    assert (recording["status"], recording["duration"], recording["playback"]) == ("done", 24, "ready")
    assert download(api, f"recordings/{recording['id']}/original") == content
    told = Delivery.objects.order_by("pk").values_list("flag__expression", flat=True)
    assert (seen[0], list(told)) == (seen[1][:1], ["fear", "anger"])


def test_a_name_that_is_used_again_for_other_footage_is_another_recording(watched, clip, tmp_path):
    shutil.copy(clip, watched.path / "a.mp4")
    watched.after(11)
    write_clip(watched.path / "a.mp4", seconds=2)
    assert watched.after(11) == ["a.mp4", "a.mp4"]


def test_names_give_the_start_and_a_zip_gives_its_members(api, watched, clip, run_jobs):
    Source.objects.update(clock_offset=5)
    with zipfile.ZipFile(watched.path / "export.zip", "w") as archive:
        archive.write(clip, "Gate/2026-11-14/21-42-00.mp4")
    watched.after(11)
    run_jobs()
    [recording] = listed(api, "recordings/")
    assert (recording["camera"], recording["started_at"]) == ("Gate", "2026-11-14T21:42:05+02:00")
