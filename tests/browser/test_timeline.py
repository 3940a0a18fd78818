import re

from playwright.sync_api import expect

from emotions.events.drawing import COLOURS
from tests.browser.steps import (
    ALERTS_Y,
    CROWD_Y,
    FIRST_LANE_Y,
    LANE_HEIGHT,
    clock,
    drag,
    expect_loaded,
    flags,
    on_timeline,
    open_recording,
    region,
    scenes,
    shows_colour,
    timeline,
)
from tests.server import wait_for


def test_a_click_on_one_part_moves_the_rest(page, crowd):
    open_recording(page, crowd)
    current_scene = region(page, "Storyboard").locator("[aria-current=true]")

    timeline(page).click(position=on_timeline(page, 16.55 / 20, ALERTS_Y))
    expect(clock(page)).to_have_text("0:16.5")
    expect(flags(page).last).to_have_attribute("aria-current", "true")
    expect(current_scene).to_contain_text("anger")

    flags(page).first.get_by_role("button").click()
    expect(clock(page)).to_have_text(re.compile(r"0:0[67]"))

    scenes(page).filter(has_text="to anger").get_by_role("button", name="Go to").click()
    expect(clock(page)).to_have_text(re.compile(r"0:1[45]"))
    expect(flags(page).last).to_have_attribute("aria-current", "true")

    # The selected group's lanes come first: those of faces 8, 9 and 10.
    timeline(page).click(position=on_timeline(page, 0.75, FIRST_LANE_Y + LANE_HEIGHT))
    expect(region(page, "Face 9").get_by_role("heading", name="anger")).to_be_visible()


def test_hovering_shows_the_frame_and_the_crowd(page, crowd):
    open_recording(page, crowd)
    timeline(page).hover(position=on_timeline(page, 0.4, CROWD_Y))

    preview = page.get_by_role("tooltip")
    expect(preview).to_contain_text(re.compile(r"10 of 10 faces readable.*neutral 7.*fear 3$"))
    page.get_by_label("Show valence and arousal").press("Enter")
    expect(preview).to_contain_text(re.compile(r"fear 3.*Valence .* arousal 0.2"))
    expect_loaded(preview.get_by_alt_text("The frame"))


def test_it_zooms_from_the_whole_to_single_samples_and_pans(page, seed, server):
    open_recording(page, seed.crowd(seconds=1200, faces=3), "?t=8")
    shown = page.get_by_test_id("shown-span")
    expect(shown).to_have_text("0:00 – 20:00")

    with page.expect_response(lambda reply: "timeline/?start=7" in reply.url and "end=9" not in reply.url) as finest:
        for _ in range(10):
            page.keyboard.press("+")
        page.keyboard.press("]")
    assert finest.value.json()["step"] == 0.2
    expect(shown).to_have_text("0:08 – 0:10")
    wait_for(lambda: shows_colour(timeline(page), COLOURS["fear"]), "the group's lanes")

    box = timeline(page).bounding_box()
    right, y = box["x"] + box["width"] - 5, box["y"] + CROWD_Y
    for _ in range(2):
        drag(page, (right, y), (right - (box["width"] - 72) * 0.75, y))
    expect(shown).to_have_text("0:11 – 0:13")
    wait_for(lambda: not shows_colour(timeline(page), COLOURS["fear"]), "the calm after it")

    page.keyboard.down("Control")
    page.mouse.wheel(0, 5000)
    expect(shown).to_have_text("0:00 – 20:00")


def test_a_video_that_loads_late_leaves_the_view_where_it_was_panned(page, crowd):
    page.route("**/video", lambda route: None)  # held until the route is taken away
    open_recording(page, crowd, "?t=1")
    for key in "++]]]]":
        page.keyboard.press(key)
    shown = page.get_by_test_id("shown-span")
    expect(shown).to_have_text("0:05 – 0:10")

    page.locator("video").evaluate("video => video.requestVideoFrameCallback(() => (window.shows = true))")
    page.unroute_all(behavior="ignoreErrors")
    wait_for(lambda: page.evaluate("window.shows"), "its frame")
    page.keyboard.press("[")
    expect(shown).to_have_text("0:04 – 0:09")


def test_times_follow_the_cameras_clock_once_it_is_set(page, crowd):
    open_recording(page, crowd, "?t=8")
    page.get_by_role("button", name="Set the start time").click()
    page.get_by_label("Start time").fill("2026-05-01T23:59:55")
    page.get_by_role("button", name="Save").click()

    expect(clock(page)).to_have_text("00:00:03.0")
    expect(page.get_by_test_id("shown-span")).to_have_text("23:59:55 – 00:00:15")
    page.get_by_role("link", name="Queue").click()
    expect(region(page, "Selected alert")).to_contain_text("2 May 2026, 00:00:0")


def test_any_moment_has_a_link(page, open_page, crowd):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    open_recording(page, crowd)
    timeline(page).click(position=on_timeline(page, 16.55 / 20, ALERTS_Y))
    page.get_by_label("Copy a link").click()
    expect(page.get_by_text("is copied")).to_be_visible()
    link = page.evaluate("navigator.clipboard.readText()")
    expect(page).to_have_url(link)

    other = open_page()
    other.goto(link)
    expect(clock(other)).to_have_text("0:16.5")
    expect(flags(other).last).to_have_attribute("aria-current", "true")
