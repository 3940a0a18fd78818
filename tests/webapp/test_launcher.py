import stat
import subprocess
import sys
from contextlib import suppress

import httpx
import psutil
import pytest

from tests.server import MIEN, ROOT, Server, running_server, wait_for
from tests.webapp.clips import one_person


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_ctrl_c_or_a_kill_leaves_no_process_and_loses_no_work(tmp_path):
    with running_server() as server:
        recording = server.upload(one_person(tmp_path / "long.mp4", 130))
        wait_for(lambda: server.get(f"recordings/{recording}/")["progress"], "the first results")
        children = server.children()
        server.stop()
        assert (server.process.returncode, len(children) >= 6, all(map(is_gone, children))) == (0, True, True)

        server.start()
        assert server.wait(recording)["status"] == "done"
        assert len(server.get(f"recordings/{recording}/export.json")["tracks"][0]["samples"]) == 650

        children = server.children()
        for launcher in server.launchers:
            launcher.process.kill()
        wait_for(lambda: all(map(is_gone, children)), "the orphans to end")


def test_the_web_server_comes_back_on_the_same_port(server):
    [web] = server.children("web")
    web.kill()
    wait_for(lambda: is_gone(web), "it to end")
    with server.client() as stranger:
        assert stranger.get(f"{server.url}/healthz").json() == {"status": "ok"}


def test_a_taken_port_or_data_folder_is_named(server):
    for port, cause in [(server.port, "already in use"), (0, "Another `mien serve`")]:
        with pytest.raises(AssertionError, match=cause):
            server.run(*MIEN, "serve", "--port", str(port))


def test_a_key_can_be_made_in_a_fresh_and_private_folder(tmp_path):
    fresh = Server(tmp_path)
    key = fresh.key("script")
    assert key.startswith("mien_")
    assert key.split() == [key]
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [fresh.data_dir, *fresh.data_dir.rglob("*")])


@pytest.mark.parametrize("name", ["MIEN_TIME_ZONE", "MIEN_PUBLIC_URL", "MIEN_WORKERS"])
def test_a_wrong_setting_is_named(tmp_path, name):
    with pytest.raises(AssertionError, match=f"^Error: .*{name}"):
        Server(tmp_path, **{name: "nonsense"}).key("script")


def test_the_command_imports_no_server_library():
    check = "import sys, webapp.cli; sys.exit(bool({'django', 'celery'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT, check=False).returncode == 0


def test_neither_the_folders_name_nor_another_programs_celery_settings_matter(tmp_path, photo):
    odd, elsewhere = tmp_path / "100%25 ; data?", tmp_path / "elsewhere.sqlite3"
    odd.mkdir()
    with running_server(scaled=False, MIEN_DATA_DIR=str(odd), CELERY_BROKER_URL=f"sqlite:///{elsewhere}") as server:
        assert server.wait(server.upload(photo))["status"] == "done"
    assert (odd / "broker.sqlite3").exists()
    assert sorted(tmp_path.iterdir()) == sorted([odd, photo])


def test_the_system_page_names_a_worker_that_keeps_dying_and_one_that_is_frozen():
    def kill_until_named():
        for worker in server.children("copy"):
            worker.kill()
        problems = server.get("system/")["problems"]
        return len(problems) >= 2 and any("keeps ending" in problem for problem in problems) and sorted(problems)

    with running_server() as server:
        [frozen] = server.children("quick")
        frozen.suspend()
        dying, silent = wait_for(kill_until_named, "both problems", 120)
    assert dying.startswith("The copy process") and silent.startswith("The quick process")
    assert silent.endswith("does not answer.")


def test_a_client_that_hangs_up_leaves_no_traceback_in_the_log(server):
    for _ in range(3):
        with suppress(httpx.ReadTimeout):
            server.api.get("schema/", timeout=httpx.Timeout(60, read=0.05))
    server.get("schema/")
    assert "Traceback" not in server.log.read_text()
