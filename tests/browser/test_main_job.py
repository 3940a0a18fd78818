import re

from PIL import Image
from playwright.sync_api import expect

from emotions.events.drawing import COLOURS
from tests.browser.steps import (
    clock,
    drop,
    expect_loaded,
    flags,
    on_picture,
    open_recording,
    overlay,
    region,
    rows,
    scenes,
    shows_colour,
    timeline,
)
from tests.footage import SIZE, encode, picture, three_people, write_clip
from tests.server import wait_for


def faces_in_view(page):
    page.get_by_role("tab", name="Faces").click()
    return region(page, "Faces in view").get_by_role("button")


def test_a_dropped_clip_becomes_faces_a_timeline_and_a_storyboard(page, clip, tmp_path):
    bad = tmp_path / "notes.mp4"
    bad.write_text("<!doctype html><html><body>Please sign in</body></html>")
    page.goto("/")
    expect(page.get_by_text("Drop clips or photos anywhere")).to_be_visible()

    drop(page, bad, clip)

    expect(rows(page, "Recordings").filter(has_text="notes.mp4")).to_contain_text("web page")
    row = rows(page, "Recordings").filter(has_text="three.mp4")
    expect(row).to_contain_text("No alerts")
    expect_loaded(row.locator("img"))
    row.get_by_role("link").click()
    expect(faces_in_view(page)).to_have_text([re.compile("joy")] * 3)
    expect(timeline(page)).to_have_accessible_name(re.compile("3 faces"))
    wait_for(lambda: shows_colour(overlay(page), COLOURS["joy"]), "boxes")
    wait_for(lambda: shows_colour(timeline(page), COLOURS["joy"]), "lanes")
    expect(scenes(page).nth(2)).to_contain_text("3 people")
    expect_loaded(scenes(page).first.locator("img"))


def test_results_stream_in_and_a_reload_loses_nothing(page, server, tmp_path):
    def latecomers(t):
        return three_people(t)[: 1 if t < 55 else 3]

    recording = server.upload(write_clip(tmp_path / "long.mp4", 58, latecomers, rate=5))
    server.api.post(f"recordings/{recording}/cancel/")
    wait_for(lambda: server.get(f"recordings/{recording}/")["status"] == "cancelled", "the cancellation")
    received = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda message: received.append(message)))
    page.goto(f"/recordings/{recording}?t=57")

    page.get_by_label("More actions").click()
    page.get_by_role("menuitem", name="Analyse again").click()

    def expect_all_results():
        expect(page.get_by_role("main")).to_contain_text("No alerts")
        expect(timeline(page)).to_have_accessible_name(re.compile("3 faces"))
        expect(scenes(page).last).to_contain_text("3 people")
        expect(faces_in_view(page)).to_have_count(3)

    expect_all_results()
    assert any('"readings"' in message for message in received)
    page.reload()
    expect_all_results()


def test_a_link_shows_the_faces_of_its_moment_though_the_browser_reports_only_the_first_frame(page, server, tmp_path):
    clip = write_clip(tmp_path / "late.mp4", 8, lambda t: three_people(t)[: 1 if t < 4 else 3], rate=5)
    page.add_init_script("""
        const request = HTMLVideoElement.prototype.requestVideoFrameCallback;
        HTMLVideoElement.prototype.requestVideoFrameCallback = function (report) {
            return request.call(this, (now, frame) => {
                report(now, {...frame, mediaTime: 0});
                window.reported = true;
            });
        };""")
    server.wait(recording := server.upload(clip))
    page.goto(f"/recordings/{recording}?t=7")
    wait_for(lambda: page.evaluate("window.reported"), "a frame")

    expect(faces_in_view(page)).to_have_count(3)


def test_a_photo_shows_its_faces(page, server, tmp_path):
    Image.fromarray(picture(three_people(0))).save(tmp_path / "group.jpg")
    open_recording(page, server.upload(tmp_path / "group.jpg"))

    expect(region(page, "Faces in view").get_by_role("button")).to_have_count(3)
    expect(region(page, "Timeline")).to_be_hidden()
    page.mouse.click(*on_picture(page, 240, 130, SIZE[0]))
    expect(page.get_by_role("heading", name="joy")).to_be_visible()


def test_a_clip_that_browsers_cannot_play_plays(page, server, tmp_path):
    pictures = [picture(three_people(n / 10)) for n in range(20)]
    open_recording(page, server.upload(encode(tmp_path / "recorder.avi", pictures, "mpeg4", rate=10)))

    wait_for(lambda: page.locator("video").evaluate("video => video.videoWidth"), "the playback copy")
    page.keyboard.press("Space")
    expect(clock(page)).to_have_text("0:02.0")


def test_a_new_user_sees_three_people_and_two_flagged_groups(page, shared):
    page.goto("/")
    drop(page, shared / "data/cameras/corridor.gif", shared / "data/scenes/alarm.mp4")

    page.get_by_role("link", name="alarm.mp4").click()
    expect(page.get_by_text("2 open alerts")).to_be_visible(timeout=300_000)
    expect(flags(page)).to_contain_text(["fear", "anger"])

    page.keyboard.press("2")
    expect(rows(page, "Recordings").filter(has_text="corridor.gif")).to_contain_text("No alerts")
    page.get_by_role("link", name="corridor.gif").click()
    expect(timeline(page)).to_have_accessible_name(re.compile("of 3 faces"))
