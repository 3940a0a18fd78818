"""Judging from the scene, by the clock, on a phone, and several alerts at once."""

import re

import pytest
from playwright.sync_api import expect

from emotions.events.drawing import COLOURS
from tests.browser.steps import clock, expect_loaded, region, rows, shows_colour
from tests.browser.test_queue import statuses
from tests.browser.test_reviewers import open_queue
from tests.server import wait_for

SMALL_PHONE = {"width": 375, "height": 620}  # what a browser's own bars leave


def start_at(server, recording, clock):
    server.api.patch(f"recordings/{recording}/", json={"started_at": clock}).raise_for_status()


def pretend(page, path, change):
    """The page gets this reply with some fields changed, for a state that only lasts a moment."""

    def answer(route):
        reply = route.fetch().json()
        for row in reply.get("results", [reply]):
            row.update(change)
        route.fulfill(json=reply)

    page.route(re.compile(path), answer)


def test_the_whole_scene_loops_and_is_drawn_in_lines_in_the_anonymous_view(page, crowd):
    open_queue(page)
    scene = region(page, "Scene")
    expect(scene.locator("video")).to_be_visible()
    for time in ("0:0[7-9]|0:1", "0:0[1-6]"):
        expect(clock(page)).to_have_text(re.compile(time))
    page.keyboard.press("v")
    expect(scene.locator("video, img")).to_have_count(0)
    wait_for(lambda: shows_colour(scene.locator("canvas"), COLOURS["fear"]), "line faces")
    page.keyboard.press("Space")
    expect(scene.get_by_role("button", name="Play")).to_be_visible()


def test_a_live_alert_lost_video_and_a_photo_are_shown_in_stills(page, crowd):
    pretend(page, r"/flags/\?", {"happening_now": True, "ongoing": True})
    pretend(page, r"/recordings/\d+/$", {"playback": "preparing"})
    open_queue(page)
    scene = region(page, "Scene")
    expect(rows(page, "Alerts").first).to_contain_text("Happening now")
    expect(scene).to_contain_text("while the video is prepared")
    expect_loaded(scene.locator("img"))
    expect(scene.get_by_role("button", name="Pause")).to_be_visible()

    pretend(page, r"/recordings/\d+/$", {"playback": "failed", "video_loss": "The disk was full."})
    page.reload()
    expect(scene).to_contain_text("The disk was full.")
    expect(scene.get_by_role("button", name="Play")).to_be_visible()

    pretend(page, r"/recordings/\d+/$", {"kind": "photo", "playback": "none"})
    page.reload()
    expect_loaded(scene.locator("img"))
    expect(scene.get_by_role("button")).to_have_count(0)
    page.unroute_all(behavior="ignoreErrors")


def test_the_queue_goes_by_the_sites_clock(page, server, crowd):
    start_at(server, crowd, "2026-03-01T21:39:50")
    page.context.new_cdp_session(page).send("Emulation.setTimezoneOverride", {"timezoneId": "Asia/Kathmandu"})
    open_queue(page)
    page.get_by_label("Order").select_option("Newest first")
    alerts = rows(page, "Alerts")
    expect(alerts).to_contain_text([re.compile("Uploads · 1 Mar 2026, 21:40:0.*anger"), "fear"])
    page.get_by_label("To day").fill("2026-03-01")
    page.get_by_label("To time").fill("21:39")
    expect(alerts).to_contain_text(["fear"])
    expect(alerts).to_have_count(1)
    page.get_by_label("To time").fill("21:40")
    page.get_by_label("From time").fill("21:40")
    expect(alerts).to_have_text([re.compile("anger")])


def test_several_are_dismissed_at_once_and_brought_back(page, server, seed, crowd):
    open_queue(page)
    page.get_by_label("Select all").check()
    seed.crowd(name="hall.mp4")
    expect(rows(page, "Alerts")).to_have_count(4)
    page.get_by_role("button", name="Dismiss 2").click()
    expect(rows(page, "Alerts")).to_have_text([re.compile("hall.mp4")] * 2)
    wait_for(lambda: statuses(server) == ["dismissed"] * 2 + ["open"] * 2, "the verdicts")
    page.keyboard.press("u")
    expect(rows(page, "Alerts")).to_have_count(4)
    assert statuses(server) == ["open"] * 4


def test_a_tick_does_not_outweigh_a_later_verdict(page, server, crowd):
    open_queue(page)
    page.keyboard.press("x")
    first = server.get("flags/", alert=True, order="time")["results"][0]["id"]
    server.api.post(f"flags/{first}/verdict/", json={"status": "open"}).raise_for_status()
    page.get_by_role("button", name="Dismiss 1").click()
    expect(page.get_by_role("alert")).to_contain_text(re.compile("1 alert was not changed. .* reopened this flag"))
    expect(rows(page, "Alerts")).to_have_count(2)
    assert statuses(server) == ["open", "open"]


@pytest.mark.parametrize("size", [SMALL_PHONE, {"width": 820, "height": 1000}], ids=["phone", "tablet"])
def test_an_alerts_link_needs_no_scrolling(page, server, crowd, size):
    start_at(server, crowd, "2026-03-01T21:40:00")
    last = server.get("flags/", alert=True, order="latest")["results"][0]
    page.set_viewport_size(size)
    page.goto(f"/recordings/{crowd}?t={last['start']:.1f}&flag={last['id']}")
    answer = region(page, "Answer")
    expect(answer).to_contain_text(re.compile("21:40:1.*anger"))
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Uploads")
    for part in (page.get_by_role("heading", level=1), page.locator("video"), *answer.get_by_role("button").all()):
        expect(part).to_be_in_viewport(ratio=0.99)
    video = page.locator("video").bounding_box()
    assert video["y"] + video["height"] <= answer.bounding_box()["y"]
    answer.get_by_role("button", name="Confirm").click()
    expect(answer).to_contain_text("confirmed")
    assert (statuses(server), page.evaluate("scrollY")) == (["open", "confirmed"], 0)
