"""Real cameras on loopback, a real server and a real receiver. Clips repeat, so a slow machine gets there too."""

import base64
import json
import shutil

import jsonschema
import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed

from emotions.media.files import open_media
from tests.cameras import HOW_TO_GET_MEDIAMTX, MjpegCamera, RtspCamera, jpegs_of
from tests.footage import encode, write_clip
from tests.needs import need
from tests.receiver import receiving
from tests.server import running_server, wait_for
from tests.webapp.test_schema import as_json_schema


@pytest.fixture(scope="module")
def mien():
    quick = {"MIEN_CAMERA_SILENCE_SECONDS": "2", "MIEN_FOLDER_REST_SECONDS": "1", "MIEN_WORKERS": "1"}
    with running_server(MIEN_WEBHOOK_ALLOWED_HOSTS="127.0.0.1", MIEN_CAMERA_WORKERS="1", **quick) as server:
        yield server


@pytest.fixture
def server(mien):
    yield mien
    for source in mien.get("sources/")["results"]:
        mien.api.patch(f"sources/{source['id']}/", json={"stream_url": "", "watched_folder": ""}).raise_for_status()
    assert "Traceback" not in mien.log.read_text()
    assert "s3cret" not in mien.log.read_text() + mien.api.get("sources/").text


@pytest.fixture
def receiver(server):
    with receiving() as receiver:
        webhook = server.api.post("webhooks/", json={"url": receiver.url}).raise_for_status().json()
        receiver.secret = webhook["secret"]
        yield receiver
        server.api.delete(f"webhooks/{webhook['id']}/").raise_for_status()


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("footage") / "three.mp4", seconds=2)


@pytest.fixture
def alarm(shared):
    return shared / "data/scenes/alarm.mp4"


def add(server, camera):
    name = f"Gate {len(server.get('sources/')['results'])}"
    return server.api.post("sources/", json={"name": name, "stream_url": camera.url}).raise_for_status().json()["id"]


def told(receiver, kind, source):
    return [m["data"] for m in receiver.messages() if m["type"] == kind and m["data"]["source"] == source]


def wait_until_seen(server, source, after=None):
    def seen():
        at = server.get(f"sources/{source}/")["camera"]["last_frame_at"]
        return at != after and at

    return wait_for(seen, "a frame")


def test_each_group_sends_one_signed_webhook_and_leaves_a_recording(server, receiver, alarm):
    need(shutil.which("mediamtx"), HOW_TO_GET_MEDIAMTX)
    with MjpegCamera(alarm) as mjpeg, RtspCamera(alarm) as rtsp:
        sources = [add(server, mjpeg), add(server, rtsp)]

        def groups(source):
            return {flag["expression"] for flag in told(receiver, "flag.raised", source)}

        wait_for(lambda: all(groups(source) >= {"fear", "anger"} for source in sources), "both groups", 600)
    for source in sources:
        wait_for(lambda source=source: told(receiver, "camera.silent", source), "the silence")
        for recording in server.get("recordings/", source=source)["results"]:
            assert server.wait(recording["id"])["status"] == "done"
            assert server.api.get(f"recordings/{recording['id']}/video").status_code == 200
        queued = server.get("flags/", source=source, alert=True, status="open")["results"]
        assert sorted(flag["id"] for flag in told(receiver, "flag.raised", source)) == [flag["id"] for flag in queued]


def test_an_alert_outlives_a_dead_receiver_and_a_restart_of_mien(server, receiver, alarm):
    receiver.status = 503
    with MjpegCamera(alarm) as camera:
        source = add(server, camera)
        flag = wait_for(lambda: told(receiver, "flag.raised", source), "an alert", 600)[0]
        first_id = receiver.ids()[[m["data"].get("id") for m in receiver.messages()].index(flag["id"])]
        receiver.stop()
        server.stop()
        receiver.status, receiver.requests = 204, []
        receiver.start()
        server.start()
        wait_until_seen(server, source, after=wait_until_seen(server, source))
    wait_for(lambda: first_id in receiver.ids(), "the repeat")
    assert receiver.messages()[receiver.ids().index(first_id)]["data"]["id"] == flag["id"]
    assert server.wait(flag["recording"])["playback"] == "ready"
    assert server.get(f"flags/{flag['id']}/")["status"] == "open"


def test_a_silent_camera_is_told_of_once_and_is_taken_up_again(server, receiver, clip):
    with MjpegCamera(clip) as camera:
        source = add(server, camera)
        wait_until_seen(server, source)
        camera.stop()
        wait_for(lambda: told(receiver, "camera.silent", source), "the silence")
        view = server.get(f"cameras/{source}/")
        assert (view["camera"]["state"], view["camera"]["silent"], view["picture"]) == ("offline", True, None)
        camera.start()
        wait_for(lambda: told(receiver, "camera.back", source), "the camera's return")
        assert len(told(receiver, "camera.silent", source)) == 1

        [worker] = server.children("live")
        worker.kill()
        wait_for(lambda: not worker.is_running(), "the worker's end")
        wait_until_seen(server, source, after=wait_until_seen(server, source))


def test_a_camera_on_its_side_is_turned_by_its_faces_unless_its_source_says_otherwise(server, tmp_path, alarm):
    def shows(width, faces=0):
        scene = server.get(f"cameras/{source}/")["scene"] or {}
        return scene.get("width") == width and len(scene["faces"]) >= faces

    pictures = [np.rot90(frame.rgb) for frame in open_media(alarm).frames(5, 0, 6)]
    with MjpegCamera(encode(tmp_path / "side.mp4", pictures, rate=5)) as camera:
        source = add(server, camera)
        wait_for(lambda: shows(704, faces=14), "the whole crowd, upright")
        server.api.patch(f"sources/{source}/", json={"turn": 0, "stretch": 2}).raise_for_status()
        wait_for(lambda: shows(960), "the picture that the source asks for")


def test_an_address_can_be_tried(server, clip):
    with MjpegCamera(clip) as camera:
        frame = server.api.post("cameras/test/", json={"stream_url": camera.url}).json()
        assert (frame["width"], base64.b64decode(frame["picture"])[:2]) == (480, b"\xff\xd8")
        assert not server.api.post("cameras/test/", json={"stream_url": camera.url, "anonymous": True}).json()[
            "picture"
        ]
        still = server.api.post("cameras/test/", json={"stream_url": camera.url.replace("/video", "/photo")})
        assert (still.status_code, "single picture" in still.text) == (422, True)


@pytest.mark.parametrize("anonymous", [False, True])
def test_the_wall_sends_pictures_or_else_outlines(server, clip, anonymous):
    with MjpegCamera(clip) as camera, server.socket(f"cameras/socket/?anonymous={anonymous}") as socket:
        source = add(server, camera)
        view = wait_for(lambda: (view := json.loads(socket.recv(240)))["scene"] and view, "a view")
        components = server.get("schema/")["components"]
        for name, reply in (("LiveView", view), ("Source", server.get(f"sources/{source}/"))):
            jsonschema.validate(reply, as_json_schema({**components["schemas"][name], "components": components}))
    assert (view["source"], bool(view["picture"])) == (source, not anonymous)
    assert [(face["expression"], bool(face["outline"])) for face in view["scene"]["faces"]] == [("joy", anonymous)] * 3


def close_code(socket):
    with socket as opened, pytest.raises(ConnectionClosed) as closed:
        opened.send(b"no picture")
        opened.recv(240)
    return closed.value.rcvd.code


def test_the_sockets_refuse_strangers_other_sites_and_what_is_no_picture(server):
    viewer = {"Authorization": f"Bearer {server.key('looker', 'viewer')}"}
    for path in ("cameras/socket/", "webcam/socket/"):
        assert close_code(server.socket(path, {})) == 4401
        assert close_code(server.socket(path, {**viewer, "Origin": "https://elsewhere.example"})) == 4403
    assert close_code(server.socket("webcam/socket/?source=1", viewer)) == 4403
    assert close_code(server.socket("webcam/socket/?source=99999")) == 4404
    assert close_code(server.socket("webcam/socket/", viewer)) == 4400


def test_a_webcams_frames_are_answered(server, clip):
    with server.socket("webcam/socket/") as socket:
        socket.send(jpegs_of(clip)[0][0])
        view = json.loads(socket.recv(240))
    assert [face["expression"] for face in view["scene"]["faces"]] == ["joy"] * 3


def test_a_dropped_file_is_analysed(server, clip, tmp_path):
    source = server.api.post("sources/", json={"name": "Recorder", "watched_folder": str(tmp_path)}).json()["id"]
    shutil.copy(clip, tmp_path)
    [recording] = wait_for(lambda: server.get("recordings/", source=source)["results"], "the file")
    assert server.wait(recording["id"])["status"] == "done"
