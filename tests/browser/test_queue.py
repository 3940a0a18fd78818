import re

from playwright.sync_api import expect

from tests.browser.steps import expect_loaded, flags, region, rows
from tests.server import wait_for

# Just as the address changes, V makes the page draw at once, as each frame of a playing video does.
TITLE_AFTER_ENTER = """() => new Promise((resolve) => {
    const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
    const push = history.pushState.bind(history);
    history.pushState = (...entry) => {
        push(...entry);
        queueMicrotask(() => {
            press("v");
            setTimeout(() => resolve(document.querySelector("h1")?.textContent));
        });
    };
    press("Enter");
})"""


def statuses(server):
    return [flag["status"] for flag in server.get("flags/", alert=True, order="time")["results"]]


def test_alerts_of_all_recordings_are_listed_with_the_most_serious_first(page, seed, crowd):
    page.goto("/")
    alerts = rows(page, "Alerts")
    expect(alerts).to_have_count(2)
    seed.crowd(name="hall.mp4")

    expect(alerts).to_contain_text(["fear", "fear", "anger", "anger"])
    expect(alerts.first).to_contain_text(re.compile(r"Uploads · gate.mp4 · at 0:0[56].*3 people on the left"))
    for moment in ("before", "after"):
        expect_loaded(alerts.first.get_by_alt_text(f"The group {moment}"))
    expect(page.get_by_role("link", name="Queue")).to_contain_text("4")


def test_triage_needs_only_the_keyboard(page, server, crowd):
    page.goto("/")
    heading = region(page, "Selected alert").get_by_role("heading", level=2)
    expect(heading).to_contain_text("fear")
    page.keyboard.press("j")
    expect(heading).to_contain_text("anger")
    page.keyboard.press("k")
    expect(heading).to_contain_text("fear")

    page.keyboard.press("n")
    page.keyboard.type("called a guard")
    for key in ("Enter", "c", "d"):
        page.keyboard.press(key)
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    wait_for(lambda: statuses(server) == ["confirmed", "dismissed"], "the verdicts")

    page.keyboard.press("u")
    expect(heading).to_contain_text("anger")
    assert statuses(server) == ["confirmed", "open"]

    page.get_by_text("Confirmed", exact=True).click()
    expect(rows(page, "Comments")).to_contain_text(["called a guard"])
    expect(region(page, "Selected alert")).to_contain_text(re.compile(r"Confirmed by admin, .* \d\d:\d\d:\d\d"))


def test_keys_work_on_a_ukrainian_keyboard(page, server, crowd):
    page.goto("/")
    expect(rows(page, "Alerts")).to_have_count(2)
    page.locator("body").dispatch_event("keydown", {"key": "в", "code": "KeyD"})
    wait_for(lambda: statuses(server) == ["dismissed", "open"], "the verdict")


def test_a_verdict_reaches_other_open_pages(page, open_page, crowd):
    other = open_page()
    other.goto("/")
    expect(rows(other, "Alerts")).to_have_count(2)
    page.goto("/")
    expect(rows(page, "Alerts")).to_have_count(2)
    page.keyboard.press("Enter")
    expect(flags(page).first).to_have_attribute("aria-current", "true")

    other.get_by_role("button", name="Confirm").click()
    expect(flags(page).first).to_contain_text("Confirmed by admin")

    page.keyboard.press("j")
    page.keyboard.press("d")
    expect(other.get_by_text("Nothing to review")).to_be_visible()


def test_a_playing_scene_does_not_hold_up_the_next_page(page, crowd):
    page.goto("/")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    assert page.evaluate(TITLE_AFTER_ENTER) != "Queue"
