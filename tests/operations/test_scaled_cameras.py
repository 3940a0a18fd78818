"""Cameras on several machines, which share no folder."""

import json

import psutil
import pytest

from tests.cameras import MjpegCamera
from tests.footage import write_clip
from tests.receiver import receiving
from tests.server import running_server, wait_for


@pytest.fixture(scope="module")
def server():
    few = {"MIEN_CAMERA_WORKERS": "1", "MIEN_WORKERS": "1"}
    with running_server(scaled=True, MIEN_WEBHOOK_ALLOWED_HOSTS="127.0.0.1", **few) as server:
        yield server


def post(server, path, **form):
    return server.api.post(path, json=form).raise_for_status().json()


def test_a_model_from_the_lab_reads_a_live_camera(server, tmp_path):
    line = post(server, "lab/maps/0/suggestion/", lines=[])
    model = post(server, "lab/maps/0/model/", name="Drawn", lines=[line])

    def expressions():
        return {face["expression"] for face in (json.loads(wall.recv(240))["scene"] or {"faces": []})["faces"]}

    with (
        MjpegCamera(write_clip(tmp_path / "smiles.mp4", seconds=2)) as camera,
        server.socket("cameras/socket/") as wall,
    ):
        source = post(server, "sources/", name="Hall", stream_url=camera.url)["id"]
        wait_for(lambda: expressions() == {"joy"}, "the default model's reading")
        assignment = {"model": model["id"], "confirmed": True}
        server.api.put(f"lab/sources/{source}/model/", json=assignment).raise_for_status()
        wait_for(lambda: expressions() - {"joy"}, "the drawn model's reading")
        server.api.patch(f"sources/{source}/", json={"stream_url": ""}).raise_for_status()


def test_one_machine_watches_a_camera_and_when_it_dies_its_video_is_completed_and_another_takes_over(server, shared):
    def watchers():
        processes = [process for machine in server.get("system/")["machines"] for process in machine["processes"]]
        return [process["name"] for process in processes if process["role"] == "live" and process["jobs"]]

    with MjpegCamera(shared / "data/scenes/alarm.mp4") as camera, receiving() as receiver:
        receiver.secret = post(server, "webhooks/", url=receiver.url)["secret"]
        [first] = server.children("live")
        source = post(server, "sources/", name="Gate", stream_url=camera.url)["id"]
        [watcher] = wait_for(watchers, "a worker to take it")
        other = server.launch("worker", "--lane", "live", MIEN_DATA_DIR=f"{server.data_dir}-of-another")
        other.wait_until_it_says("workers are ready")
        flag = wait_for(receiver.messages, "an alert", 240)[0]["data"]
        assert watchers() == [watcher]

        # Its machine falls silent: nothing there restarts the worker, or gives up its claims.
        launcher = psutil.Process(server.launchers[1].process.pid)
        launcher.suspend()
        first.kill()
        try:
            seen = server.get(f"sources/{source}/")["camera"]["last_frame_at"]
            wait_for(lambda: watchers() not in ([], [watcher]), "another machine to take over")
            wait_for(lambda: server.get(f"sources/{source}/")["camera"]["last_frame_at"] != seen, "its frames")
            assert len(watchers()) == 1
            assert server.wait(flag["recording"])["playback"] == "ready"
        finally:
            launcher.resume()
    assert server.api.get(f"recordings/{flag['recording']}/video").status_code == 200
