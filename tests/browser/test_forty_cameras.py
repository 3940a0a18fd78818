"""An administrator with many cameras, who follows docs/cameras.md. All cameras are on loopback."""

import base64
import io
import json
import re
import shutil

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.chromium import DESKTOP, PHONE
from tests.browser.steps import region, rows
from tests.browser.test_accessibility import faults_in_both_themes
from tests.cameras import HOW_TO_GET_MEDIAMTX, PASSWORD, USER, FrontedRtspCamera, Lock, MjpegCamera
from tests.needs import need
from tests.server import ROOT, wait_for

FITS = """({width, height}) =>
    document.documentElement.scrollWidth <= width && document.documentElement.scrollHeight <= height"""
ALERT = {"tracks": [1, 2, 3], "expression": "fear", "sentence": "3 people turned to fear"}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_recorders_channels_are_tested_until_a_password_is_refused(page, server, clip):
    need(shutil.which("mediamtx"), HOW_TO_GET_MEDIAMTX)
    recorder = FrontedRtspCamera(clip)
    recorder.lock, recorder.path = Lock("Basic"), "Streaming/Channels/201"
    with recorder:
        page.goto("/live")
        press(page, "Add many")
        host = f"127.0.0.1:{recorder.relay.server_address[1]}"
        for label, text in {
            "Recorder's address": host,
            "User name": USER,
            "Password": "wrong",
            "Channels": "1-40",
        }.items():
            page.get_by_label(label).first.fill(text)
        press(page, "Preview")
        expect(rows(page, "Cameras to add")).to_have_count(40)
        press(page, "Test each")
        expect(page.get_by_role("alert")).to_contain_text("Testing stopped at “Camera 1”")
        expect(page.get_by_role("button", name="Test each")).to_be_disabled()
        assert recorder.lock.failures == 1
        assert faults_in_both_themes(page) == []

        press(page, "Back")
        page.get_by_label("Password", exact=True).fill(PASSWORD)
        page.get_by_label("Channels").fill("1-3")
        press(page, "Preview")
        press(page, "Test each")
        expect(page.get_by_text("1 of 3 tested work")).to_be_visible()
        expect(page.get_by_alt_text("A frame from Camera 2")).to_be_visible()
        press(page, "Add 1 camera")
        expect(region(page, "Camera 2")).to_contain_text("3 faces")
        assert (page.evaluate(FITS, DESKTOP), recorder.lock.failures) == (True, 1)


def test_the_manuals_table_is_added_and_its_groups_narrow_the_wall_and_the_queue(page, server, crowd, clip, tmp_path):
    table = re.search(r"```csv\n(.*?)```", (ROOT / "docs/cameras.md").read_text(), re.DOTALL)[1]
    with MjpegCamera(clip) as gate, MjpegCamera(clip) as lobby:
        urls = iter([gate.url, lobby.url.replace(PASSWORD, "wrong")])
        table = re.sub(r"rtsp://[^,]+", lambda _: next(urls), table)
        (tmp_path / "cameras.csv").write_text(table.replace(",", ";"), "utf-16")
        page.goto("/live")
        press(page, "Add many")
        page.get_by_role("tab", name="From a table").click()
        page.get_by_label("Paste from a spreadsheet").fill(table.replace("Lobby", ""))
        press(page, "Preview")
        expect(page.get_by_role("alert")).to_have_text("There is no name on line 3 of the pasted table.")
        page.get_by_label("CSV file").set_input_files(tmp_path / "cameras.csv")
        press(page, "Add 2 cameras")

        expect(region(page, "North gate")).to_contain_text("3 faces")
        expect(region(page, "Lobby")).to_contain_text(re.compile(r"refused .* will try again on \d+ \w+ \d{4}, \d\d:"))
        expect(page.get_by_role("heading", level=2)).to_have_text(["Lobby", "North gate"])
        page.get_by_label("Group of sources").select_option("Outside")
        page.reload()
        expect(page.get_by_role("heading", level=2)).to_have_text(["North gate"])
        expect(region(page, "North gate")).to_contain_text("3 faces")

    page.goto("/?group=Outside")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    page.goto("/sources/1")
    press(page, "Set group")
    page.get_by_role("combobox", name="Group").fill("outside")
    press(page, "Save")
    expect(page.get_by_text("Outside ·")).to_be_visible()
    page.goto("/?group=Outside")
    expect(rows(page, "Alerts")).to_have_count(2)
    server.api.patch("sources/1/", json={"group": ""}).raise_for_status()


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_forty_cameras_fit_the_window_with_the_urgent_first_and_small_pictures(page, server, clip, size):
    """One camera is real. Its views stand in for those of the channels that it lacks, but for the thirtieth."""
    widths = set()

    def relay(socket):
        def pass_on(message):
            view = json.loads(message)
            if view["picture"]:
                widths.add(Image.open(io.BytesIO(base64.b64decode(view["picture"]))).width)
            if view["source"] in (ids[0], ids[29]):
                socket.send(message)
            for source in {*ids[1:]} - {ids[29]} if view["scene"] else ():
                scene = view["scene"] | {"alerts": [ALERT] * (source == ids[34])}
                socket.send(json.dumps(view | {"source": source, "scene": scene}))

        socket.connect_to_server().on_message(pass_on)

    with MjpegCamera(clip) as camera:
        many = [{"name": f"Hall {n + 1}", "stream_url": f"{camera.url}{n or ''}"} for n in range(40)]
        ids = [source["id"] for source in server.api.post("sources/bulk/", json={"cameras": many}).json()]
        page.route_web_socket(re.compile("/cameras/socket/"), relay)
        page.set_viewport_size(size)
        page.goto("/live")
        tiles = page.get_by_role("group", name="Cameras").get_by_role("button")
        order = [35, 30, *(n for n in range(1, 41) if n not in (30, 35))]
        expect(tiles).to_have_text([re.compile(f"Hall {n}$") for n in order])
        expect(page.get_by_role("img", name="Hall 40: 3 faces")).to_be_in_viewport()
        assert (page.evaluate(FITS, size), widths) == (True, {320})
        assert faults_in_both_themes(page) == []

        tiles.nth(2).click()
        expect(region(page, "Hall 1")).to_contain_text("frames a second")
        wait_for(lambda: page.wait_for_timeout(50) or max(widths) > 320, "a large picture")
