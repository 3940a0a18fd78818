"""The site's timeline and its trends. The server's clock is UTC, and the browser's is not."""

import csv
import io
import re

import pytest
from playwright.sync_api import expect

from emotions.events.drawing import COLOURS
from tests.browser.steps import clock, download, drag, region, rows, shows_colour
from tests.server import wait_for

VIDEOS = """videos => Object.fromEntries(videos
    .filter((video) => video.checkVisibility({visibilityProperty: true}))
    .map((video) => [video.src.split("/").at(-2), video.currentTime]))"""


@pytest.fixture
def film(server, seed):
    """Stores the scripted crowd's 20 s as a camera's, from a time on 1 March. Returns the recording's id."""

    def film(camera, time):
        known = {source["name"]: source for source in server.get("sources/")["results"]}
        source = known.get(camera) or server.api.post("sources/", json={"name": camera}).raise_for_status().json()
        recording, place = seed.crowd(), {"source": source["id"], "started_at": f"2026-03-01T{time}"}
        server.api.patch(f"recordings/{recording}/", json=place).raise_for_status()
        return str(recording)

    return film


@pytest.fixture
def page(page):
    page.context.new_cdp_session(page).send("Emulation.setTimezoneOverride", {"timezoneId": "Asia/Tokyo"})
    return page


def go_to(page, text):
    page.get_by_label("Go to a time").fill(text)
    page.keyboard.press("Enter")


def videos(page):
    return page.locator("video").evaluate_all(VIDEOS)


def chart(page):
    return region(page, "Site timeline").locator("canvas")


def camera(page, name):
    return region(page, "Cameras").get_by_role("group", name=name)


def test_a_typed_time_shows_four_cameras_in_step_with_their_alerts_and_the_address_holds_it(page, film):
    starts = {film(name, f"21:40:0{late}"): late for late, name in enumerate(("Gate", "Hall", "Platform", "Yard"))}
    film("Office", "23:00:00")
    page.goto("/timeline")
    go_to(page, "04:00")
    expect(page.get_by_role("alert")).to_have_text("There is no footage at 04:00.")
    go_to(page, "21:40")
    expect(region(page, "Cameras").get_by_role("group")).to_have_text(
        [re.compile(name) for name in ("Gate", "Hall", "Platform", "Yard")]
    )
    expect(rows(page, "Alerts in view")).to_have_text([re.compile("21:40:06.*4 cameras together")])

    def in_step():
        times = [t + starts[recording] for recording, t in videos(page).items()]
        return len(times) == 4 and min(times) > 3 and max(times) - min(times) < 0.5

    wait_for(in_step, "four videos in step")
    page.goto("/timeline?at=2026-03-01T21:40:09.5Z")
    page.get_by_role("button", name="Gate", exact=True).click()
    expect(camera(page, "Gate")).to_contain_text("Alert")
    page.keyboard.press("-")
    expect(page).to_have_url(re.compile(r"from=2026-03-01T21:30:09"))
    page.reload()
    expect(clock(page)).to_have_text("21:40:09")
    expect(page.get_by_test_id("shown-span")).to_contain_text("21:30 – 21:50")
    wait_for(lambda: shows_colour(camera(page, "Gate").locator("canvas"), COLOURS["fear"]), "faces")


def test_playing_goes_through_a_join_and_across_a_gap_and_stops_at_the_end(page, film):
    _, joined, late = (film("Gate", time) for time in ("21:40:00", "21:40:20", "23:15:00"))
    page.goto("/timeline")
    go_to(page, "21:40:18")
    wait_for(lambda: videos(page).get(joined), "the next file")
    page.keyboard.press(".")
    page.keyboard.press(".")
    wait_for(lambda: videos(page).get(late), "the file after the gap")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    expect(clock(page)).to_contain_text("23:15:2")


def test_the_wheel_zooms_a_drag_pans_and_a_click_goes_there(page, film):
    film("Gate", "21:40:00")
    film("Hall", "23:00:00")
    page.goto("/timeline?from=2026-03-01T21:39:00Z&to=2026-03-01T21:41:00Z")
    wait_for(lambda: shows_colour(chart(page), COLOURS["fear"]), "the mood")
    box, row = chart(page).bounding_box(), page.get_by_role("button", name="Gate", exact=True).bounding_box()
    x, y = box["x"] + box["width"] * 72.5 / 120, row["y"] + row["height"] - 10
    page.mouse.click(x, y)
    expect(clock(page)).to_have_text("21:40:12")
    expect(region(page, "Cameras").get_by_role("group")).to_have_text([re.compile("Gate")])
    page.mouse.move(x, y + 1)
    expect(page.get_by_role("tooltip")).to_contain_text("Faces were read 100% of the time")

    shown = page.get_by_test_id("shown-span")
    drag(page, (x, y), (x - box["width"] * 30.5 / 120, y))
    expect(shown).to_contain_text("21:39:30 – 21:41:30")
    page.mouse.wheel(0, -1000)
    expect(shown).to_contain_text(re.compile("21:40:1. – 21:40:1."))


def test_new_footage_appears_without_a_reload_once_its_start_is_known(page, server, crowd):
    page.goto("/timeline")
    expect(page.get_by_text("1 recording is not shown")).to_be_visible()
    server.api.patch(f"recordings/{crowd}/", json={"started_at": "2026-03-01T21:40:00"}).raise_for_status()
    expect(region(page, "Alerts").get_by_role("heading")).to_have_text("2 alerts")
    flag = server.get("flags/", alert=True)["results"][0]["id"]
    server.api.post(f"flags/{flag}/verdict/", json={"status": "confirmed"}).raise_for_status()
    expect(rows(page, "Alerts in view")).to_contain_text(["Confirmed"])

    page.get_by_role("link", name="Trends").click()
    expect(page.get_by_role("group", name="Confirmed", exact=True)).to_contain_text("100%")
    saved = download(page, page.get_by_role("link", name="Export CSV")).path()
    [line] = csv.DictReader(io.StringIO(saved.read_text("utf-8-sig")))
    assert (line["period"], line["alerts"], line["confirmed"]) == ("2026-03-01T21:00:00+00:00", "2", "1")


def test_the_anonymous_view_plays_line_faces_and_fetches_no_footage(page, film):
    film("Gate", "21:40:00")
    page.goto("/timeline")
    wait_for(lambda: videos(page), "the video")
    page.get_by_role("switch", name="Anonymous").check()
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto("/timeline?at=2026-03-01T21:40:08Z")
    wait_for(lambda: shows_colour(camera(page, "Gate").locator("canvas"), COLOURS["fear"]), "line faces")
    page.keyboard.press("Space")
    expect(clock(page)).not_to_have_text("21:40:08")
    expect(page.get_by_role("main").locator("video, img")).to_have_count(0)
    assert not [url for url in fetched if re.search(r"/api/.*(\.jpg|/video|/original)", url)]


def test_alerts_that_came_together_and_a_mark_go_into_an_incident_by_their_keys(page, server, film):
    film("Gate", "21:40:00"), film("Hall", "21:40:02")
    page.goto("/timeline?at=2026-03-01T21:40:08Z")
    expect(page.get_by_role("button", name="Add to a new incident")).to_be_visible()
    page.keyboard.press("i")
    expect(page.get_by_role("link", name=re.compile("^In “"))).to_be_visible()
    page.keyboard.press("m")
    page.get_by_label("What happens here").fill("A bag is dropped")
    page.keyboard.press("Enter")
    expect(rows(page, "Marks in view")).to_contain_text(["Marked by admin: A bag is dropped"])
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.keyboard.press("i")
    expect(rows(page, "Marks in view").get_by_role("link", name=re.compile("^In “"))).to_be_visible()
    [[incident], [mark]] = (server.get(path)["results"] for path in ("incidents/", "marks/"))
    incident = server.get(f"incidents/{incident['id']}/")
    assert (len(incident["flags"]), incident["marks"], mark["started_at"]) == (4, [mark["id"]], "2026-03-01T21:40:08Z")
