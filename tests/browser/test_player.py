import statistics

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import DESKTOP, PHONE
from tests.browser.steps import DRAWN, clock, flags, on_picture, open_recording, overlay, shows_colour
from tests.footage import write_clip
from tests.server import wait_for

GROUP_OUTLINE = "#ff6b4a"

PACE = 53  # pixels a second

# For 21 frames that the browser puts on screen, replaying as needed: how far the drawn box's centre is from the head's,
# in shares of the picture's width. On a busy machine the pixels that can be read are already those of a later frame.
DRIFTS = f"""async canvas => {{
    const video = document.querySelector("video");
    const row = new OffscreenCanvas(video.videoWidth, 1).getContext("2d");
    const replay = () => document.querySelector("[aria-label=Play]")?.click();
    const drifts = [];
    const replaying = setInterval(replay, 100);
    while (drifts.length < 21) {{
        const {{mediaTime}} = await new Promise((resolve) => video.requestVideoFrameCallback((_, on) => resolve(on)));
        await new Promise(requestAnimationFrame);
        const frame = new VideoFrame(video);
        const movedSince = {PACE} * (frame.timestamp / 1e6 - mediaTime);
        row.drawImage(frame, 0, -130);
        frame.close();
        const reds = row.getImageData(0, 0, video.videoWidth, 1).data.filter((_, index) => index % 4 === 0);
        const differs = (red) => Math.abs(red - reds[0]) > 20;
        const head = ((reds.findIndex(differs) + reds.findLastIndex(differs)) / 2 - movedSince) / reds.length;
        const [drawn, {{left, width}}] = [({DRAWN})(canvas), video.getBoundingClientRect()];
        drifts.push(drawn ? Math.abs(((drawn[0] + drawn[2]) / 2 - left) / width - head) : 1);
    }}
    clearInterval(replaying);
    return drifts;
}}"""

# Resolves once the clock has gone back, with the time that it went back to.
WRAPS = """async timer => {
    for (let last = ""; timer.textContent >= last; await new Promise(requestAnimationFrame)) last = timer.textContent;
    return timer.textContent;
}"""


@pytest.mark.parametrize(("size", "faster"), [(DESKTOP, 1), (PHONE, 2)], ids=["desktop at 2x", "phone at 4x"])
def test_a_box_stays_on_a_moving_face(page, server, tmp_path, size, faster):
    recording = server.upload(write_clip(tmp_path / "walk.mp4", 6, lambda t: [(80 + PACE * t, 130, 60)], rate=15))
    server.wait(recording)
    page.set_viewport_size(size)
    open_recording(page, recording)
    wait_for(lambda: page.locator("video").evaluate("video => video.readyState == 4"), "the video")
    for _ in range(faster):
        page.keyboard.press(".")

    # The face is an eighth of the picture wide, and crosses two thirds of it.
    assert statistics.median(overlay(page).evaluate(DRIFTS)) < 0.04
    assert page.locator("video").evaluate("video => video.playbackRate") == 2**faster


def test_it_steps_by_sample(page, server, clip):
    recording = server.upload(clip)
    server.wait(recording)
    open_recording(page, recording, "?t=0.5")
    for key, time in [("ArrowRight", "0.6"), ("ArrowRight", "0.8"), ("ArrowLeft", "0.6"), ("Shift+ArrowLeft", "0.0")]:
        page.keyboard.press(key)
        expect(clock(page)).to_have_text(f"0:0{time}")


def test_it_outlines_a_group_zooms_to_it_and_loops_its_flag(page, server, crowd):
    flag = server.get("flags/", alert=True, order="time")["results"][0]
    open_recording(page, crowd)
    assert not shows_colour(overlay(page), GROUP_OUTLINE)
    page.keyboard.press("v")  # the scripted crowd's video has too few frames to follow
    flags(page).first.get_by_role("button").click()
    wait_for(lambda: shows_colour(overlay(page), GROUP_OUTLINE), "the group's outline")

    page.keyboard.press("z")
    expect(page.get_by_label("Zoom to the group")).to_have_attribute("aria-pressed", "true")
    x, y, width, _ = flag["box"]
    (left, _), (right, _) = on_picture(page, x, y, 1280), on_picture(page, x + width, y, 1280)
    stage = overlay(page).bounding_box()
    assert stage["x"] <= left < right <= stage["x"] + stage["width"]
    assert right - left > 0.7 * stage["width"]

    for key in "..l":
        page.keyboard.press(key)
    assert "0:03" < clock(page).evaluate(WRAPS) < "0:10"
