"""A recorder's export is dropped in, and files itself."""

import re
import shutil
import zipfile

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.steps import DRAWN, drop, on_picture, open_recording, overlay, region, rows
from tests.footage import encode, picture, three_people
from tests.server import wait_for

EXPORTS = {
    "NVR_ch3_main_20261114214000_20261114214500.dav": ("ch3", "21:40:00"),
    "NVR_ch3_main_20261114214500_20261114215000.dav": ("ch3", "21:45:00"),
    "D04_20261114214010.mp4": ("D04", "21:40:10"),
    "Platform 2/2026-11-14/21-40-20.mp4": ("Platform 2", "21:40:20"),
    "Front Door - 11-14-2026, 9.40.30pm.mp4": ("Front Door", "21:40:30"),
}


def drop_folder(page, folder):
    """As the desktop does it, so that the page must walk the folder itself."""
    expect(page.get_by_role("button", name="Upload")).to_be_visible()
    session, data = page.context.new_cdp_session(page), {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": 300, "y": 300, "data": data})


def accept(page):
    page.get_by_role("dialog").get_by_role("button", name="Upload").click()


def library_of(server, count):
    def whole():
        found = server.get("recordings/")["results"]
        return len(found) == count and [server.wait(recording["id"]) for recording in found]

    return {recording["name"]: recording for recording in wait_for(whole, "the uploads")}


def test_exports_of_four_cameras_are_accepted_with_one_click_and_remembered(page, server, clip, tmp_path):
    for number, name in enumerate(EXPORTS):
        (path := tmp_path / "export" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(clip.read_bytes() + bytes(number))
    (tmp_path / "export/player.exe").write_bytes(b"MZ")
    page.goto("/library")
    drop_folder(page, tmp_path / "export")
    expect(rows(page, "Cameras")).to_contain_text(
        [re.compile("ch3.*2 files.*21:40:00 to 21:50:00"), "D04", "Front Door", "Platform 2"]
    )
    accept(page)
    filed = {name: (one["source_name"], one["started_at"][11:19]) for name, one in library_of(server, 5).items()}
    assert filed == {f"export/{name}": wanted for name, wanted in EXPORTS.items()}

    [source] = (source["id"] for source in server.get("sources/")["results"] if source["name"] == "ch3")
    server.api.patch(f"sources/{source}/", json={"name": "North gate"}).raise_for_status()
    page.reload()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("banner").get_by_role("button", name="Choose a folder").click()
    chooser.value.set_files(tmp_path / "export")
    expect(rows(page, "Cameras")).to_have_count(4)
    expect(page.get_by_label("Source for ch3")).to_have_value(str(source))


def test_a_zips_cameras_are_shown_and_day_and_month_are_asked_once(page, server, clip, tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        for camera in ("Dock", "Yard"):
            archive.write(clip, f"{camera} - 03-04-2026, 21.42.00.mp4")
    page.set_viewport_size({"width": 390, "height": 760})
    page.goto("/library")
    drop(page, tmp_path / "export.zip")
    accept(page)  # which does nothing while the question is open
    page.get_by_label("Day, month, year").check()
    expect(rows(page, "Cameras")).to_contain_text([re.compile(f"{name}.*Apr") for name in ("Dock", "Yard")])
    accept(page)
    filed = {(one["source_name"], one["started_at"][:10]) for one in library_of(server, 2).values()}
    assert filed == {("Dock", "2026-04-03"), ("Yard", "2026-04-03")}

    drop(page, shutil.copy(clip, tmp_path / "Yard - 05-06-2026, 21.42.00.mp4"))
    expect(rows(page, "Cameras")).to_contain_text("Jun")
    expect(page.get_by_role("radio")).to_have_count(0)


def test_a_clip_among_photos_is_not_part_of_their_sequence(page, server, clip, tmp_path):
    for people, name in enumerate("ab", 1):
        Image.fromarray(picture(three_people(0)[:people])).save(tmp_path / f"{name}.jpg")
    page.goto("/library")
    drop(page, *tmp_path.glob("*.jpg"), clip)
    page.get_by_label("These photos are one sequence").check()
    accept(page)
    found = library_of(server, 2).values()
    assert sorted((one["kind"], one["left_out"]) for one in found) == [("sequence", []), ("video", [])]


def test_a_source_turns_its_pictures_by_hand(page, server, tmp_path):
    source = server.api.post("sources/", json={"name": "Ceiling"}).json()["id"]
    page.goto(f"/sources/{source}")
    page.get_by_label("Turn the picture").select_option(label="Upside down")
    page.get_by_label("Clock offset").fill("-90")
    page.keyboard.press("Enter")
    wait_for(lambda: server.get(f"sources/{source}/")["clock_offset"] == -90, "the offset")

    pictures = [picture([(100, 90, 60)])[::-1, ::-1]] * 10
    recording = server.wait(server.upload(encode(tmp_path / "a.mp4", pictures, rate=10), source=source))
    open_recording(page, recording["id"])
    expect(page.get_by_text("The picture was turned the other way up.")).to_be_visible()
    left, top, right, bottom = overlay(page).evaluate(DRAWN)
    x, y = on_picture(page, 100, 90, recording["width"])
    assert left < x < right and top < y < bottom


@pytest.mark.parametrize("name", ["cheap-camera.264", "upside-down.mp4"])
def test_a_recorders_file_plays_at_the_size_at_which_it_was_read(page, server, shared, name):
    recording = server.wait(server.upload(shared / "data/field" / name))
    wait_for(lambda: server.get(f"recordings/{recording['id']}/")["playback"] != "preparing", "its copy", 200)
    open_recording(page, recording["id"], "?t=11")
    video = region(page, "Player").locator("video")
    wait_for(lambda: video.evaluate("video => video.readyState > 1 && video.currentTime > 10"), "the video")
    assert video.evaluate("video => [video.videoWidth, video.videoHeight]") == [recording["width"], recording["height"]]
