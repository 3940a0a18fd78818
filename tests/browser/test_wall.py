import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from emotions.events.drawing import COLOURS
from emotions.media.base import Frame
from emotions.media.copies import write_h264
from tests.browser.chromium import DESKTOP, PHONE
from tests.browser.steps import region, shows_colour
from tests.browser.test_accessibility import faults_in_both_themes
from tests.browser.test_anonymous import FOOTAGE, holds_footage
from tests.cameras import MjpegCamera, jpegs_of
from tests.footage import picture, three_people
from tests.server import wait_for

# The page's own code for a webcam runs as ever; only the device is played by a canvas.
FAKE_WEBCAM = """async (bytes) => {
    const bitmap = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const canvas = Object.assign(document.createElement("canvas"), {width: bitmap.width, height: bitmap.height});
    setInterval(() => canvas.getContext("2d").drawImage(bitmap, 0, 0), 200);
    navigator.mediaDevices.getUserMedia = async () => (window.webcam = canvas.captureStream());
}"""


@pytest.fixture(scope="module")
def marked_clip(tmp_path_factory):
    """Three smiling people over a band of the colour that only footage has."""
    rgb, path = picture(three_people(0)), tmp_path_factory.mktemp("footage") / "three.mp4"
    rgb[-40:] = FOOTAGE
    write_h264((Frame(n / 5, rgb) for n in range(5)), path)
    return path


@pytest.fixture
def camera(server, marked_clip):
    with MjpegCamera(marked_clip) as camera:
        yield camera


def shows_footage(page):
    return holds_footage(Image.open(io.BytesIO(page.screenshot())))


def test_a_camera_is_tried_added_watched_and_missed(page, camera):
    page.goto("/live")
    page.get_by_role("button", name="Add a camera").click()
    page.get_by_label("Name").fill("North gate")
    page.get_by_label("Camera's address").fill(camera.url.replace("guard", "thief"))
    page.get_by_role("button", name="Test").click()
    expect(page.get_by_role("dialog")).to_contain_text("refused the user name or the password")
    page.get_by_label("Camera's address").fill(camera.url)
    page.get_by_role("button", name="Test").click()
    expect(page.get_by_alt_text("A frame from the camera")).to_be_visible()
    page.get_by_role("button", name="Add", exact=True).click()

    stage = page.get_by_role("img", name="North gate: 3 faces")
    expect(stage).to_be_visible()
    expect(page.get_by_role("dialog")).to_be_hidden()
    wait_for(lambda: shows_footage(page), "the picture")
    wait_for(lambda: shows_colour(page.get_by_role("img", name="The last two minutes"), COLOURS["joy"]), "the timeline")
    page.get_by_role("switch", name="Anonymous").check()
    assert not shows_footage(page)
    wait_for(lambda: shows_colour(stage, COLOURS["joy"]), "line faces")

    page.get_by_role("link", name="North gate").click()
    expect(region(page, "Camera")).to_contain_text("guard:***@")
    expect(stage).to_be_visible()
    assert not shows_footage(page)
    assert "s3cret" not in page.content()
    camera.stop()
    expect(region(page, "Camera")).to_contain_text("Offline")


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_wall_has_no_serious_fault_and_fits(page, server, camera, size):
    for name, url in (("Gate", camera.url), ("Yard", f"{camera.url}2")):
        server.api.post("sources/", json={"name": name, "stream_url": url}).raise_for_status()
    page.set_viewport_size(size)
    page.goto("/live")
    expect(page.get_by_role("img", name="Gate: 3 faces")).to_be_visible()
    if size == PHONE:
        page.get_by_role("button", name="Yard").click()
    expect(region(page, "Yard")).to_contain_text("no stream at this path")
    assert faults_in_both_themes(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]


def test_the_webcam_steps_back_once_there_are_cameras(page, server, camera, marked_clip):
    server.api.post("sources/", json={"name": "Gate", "stream_url": camera.url}).raise_for_status()
    page.goto("/live")
    expect(region(page, "Gate")).to_contain_text("3 faces")
    page.evaluate(FAKE_WEBCAM, list(jpegs_of(marked_clip)[0][0]))
    expect(page.get_by_role("button", name="Use my webcam")).to_have_text("")
    page.get_by_role("button", name="Use my webcam").click()
    expect(page.get_by_role("img", name="My webcam: 3 faces")).to_be_visible()
    page.keyboard.press("Escape")
    wait_for(lambda: not page.evaluate("webcam.active"), "the camera's light to go out")


def test_a_picture_that_stops_coming_is_not_live(page, server, camera):
    server.api.post("sources/", json={"name": "Gate", "stream_url": camera.url}).raise_for_status()
    sockets, silent = [], []

    def relay(socket):
        sockets.append(socket)
        socket.connect_to_server().on_message(lambda message: silent or socket.send(message))

    page.route_web_socket(re.compile("/cameras/socket/"), relay)
    page.goto("/live")
    expect(region(page, "Gate")).to_contain_text("3 faces")
    silent.append(True)
    expect(region(page, "Gate")).to_contain_text("No signal")
    expect(page.get_by_role("img", name="Gate: 3 faces")).to_be_hidden()
    silent.clear()
    expect(region(page, "Gate")).to_contain_text("3 faces")
    assert len(sockets) > 1


def test_the_webcam_is_read_and_let_go(page, marked_clip):
    page.goto("/live")
    expect(page.get_by_text("No cameras yet")).to_be_visible()
    page.evaluate(FAKE_WEBCAM, list(jpegs_of(marked_clip)[0][0]))
    page.get_by_role("button", name="Use my webcam").click()
    stage = page.get_by_role("img", name="My webcam: 3 faces")
    wait_for(lambda: shows_colour(stage, COLOURS["joy"]), "the boxes")
    assert shows_footage(page)
    page.get_by_role("switch", name="Anonymous").check()
    assert not shows_footage(page)
    assert faults_in_both_themes(page) == []
    page.get_by_role("button", name="Stop my webcam").click()
    wait_for(lambda: not page.evaluate("webcam.active"), "the camera's light to go out")


def test_a_refused_webcam_says_what_to_do(page):
    page.goto("/live")
    page.evaluate("() => { navigator.mediaDevices.getUserMedia = () => Promise.reject({name: 'NotAllowedError'}) }")
    page.get_by_role("button", name="Use my webcam").click()
    expect(region(page, "My webcam")).to_contain_text("Allow it in the address bar")


def test_a_folder_is_set_and_its_trouble_shown(page, server, tmp_path):
    source = server.api.post("sources/", json={"name": "Recorder"}).json()["id"]
    page.goto(f"/sources/{source}")
    page.get_by_role("button", name="Set up the watched folder").click()
    for path, where, words in (
        (server.data_dir, page.get_by_role("dialog"), "own data folder"),
        (tmp_path / "missing", region(page, "Watched folder"), "no such file"),
    ):
        page.get_by_label("Folder on the server").fill(str(path))
        page.get_by_role("button", name="Watch", exact=True).click()
        expect(where).to_contain_text(words)
