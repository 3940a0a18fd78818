"""Two people on one alert, hasty fingers, and saves that fail."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import DESKTOP, PHONE
from tests.browser.steps import flags, open_recording, region, rows, scenes, sign_in
from tests.browser.test_queue import statuses
from tests.server import wait_for

PASSWORD = "a long enough phrase"


@pytest.fixture(scope="module")
def marko(seed):
    seed.person("marko", PASSWORD, "reviewer")
    return "marko"


@pytest.fixture
def colleague(open_page, marko, crowd):
    """Another reviewer's page, with the queue open."""
    page = open_page(cookies={})
    page.goto("/")
    sign_in(page, marko, PASSWORD)
    expect(rows(page, "Alerts")).to_have_count(2)
    return page


def open_queue(page, size=DESKTOP):
    page.set_viewport_size(size)
    page.goto("/")
    expect(rows(page, "Alerts")).to_have_count(2)


def stop_time(page):
    """The clock jumps to that moment, and after a much longer silence the page would give its socket up."""
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 7)


def field(page):
    return page.get_by_label("Comment", exact=True)


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_comment_goes_on_when_a_colleague_judges_its_alert(page, colleague, server, size):
    page.clock.install()
    open_queue(page, size)
    page.keyboard.press("n")
    page.keyboard.type("A child ")
    colleague.keyboard.press("n")
    colleague.keyboard.type("Seen\nc")
    expect(page.get_by_role("status").filter(has_text="Confirmed by marko")).to_contain_text("while you had it open")
    page.clock.fast_forward(60_000)
    page.keyboard.type("had cried")
    expect(field(page)).to_have_value("A child had cried")
    expect(field(page)).to_be_focused()
    page.keyboard.press("Enter")
    expect(rows(page, "Alerts")).to_have_count(1)
    assert statuses(server) == ["confirmed", "open"]

    colleague.get_by_text("Confirmed", exact=True).click()
    expect(rows(colleague, "Comments")).to_contain_text([re.compile("admin.*had cried"), re.compile("marko.*Seen")])
    expect(region(colleague, "Selected alert")).to_contain_text("Confirmed by marko")


def test_a_verdict_just_after_a_colleagues_is_refused_and_judges_no_other_alert(page, colleague, server):
    page.clock.install()
    open_queue(page)
    stop_time(page)
    colleague.keyboard.press("c")
    expect(region(page, "Selected alert")).to_contain_text("Confirmed by marko")
    page.keyboard.press("d")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("marko confirmed this flag at .* not stored"))
    assert statuses(server) == ["confirmed", "open"]


def test_im_on_it_shows_in_every_open_page(page, open_page, colleague):
    library = open_page()
    with library.expect_websocket() as socket:
        library.goto("/library")
    socket.value.wait_for_event("framereceived")
    open_queue(page)
    colleague.get_by_role("button", name="I'm on it").click()
    expect(library.get_by_text("marko is on it: Uploads")).to_be_visible()
    expect(rows(page, "Alerts").first).to_contain_text("marko is on it")
    page.get_by_role("button", name="Take over").click()
    expect(rows(colleague, "Alerts").first).to_contain_text("admin is on it")
    page.get_by_role("button", name="Take back").click()
    expect(colleague.get_by_role("button", name="I'm on it")).to_be_visible()


def test_letters_are_no_verdicts_when_their_field_vanishes(page, server, crowd):
    open_recording(page, crowd)
    flags(page).first.get_by_role("button").click()
    page.keyboard.press("n")
    page.keyboard.type("They ")
    # In one go, so that a busy machine makes no pause in the typing.
    field(page).evaluate("""field => {
        field.dispatchEvent(new InputEvent("input", {bubbles: true}));
        field.remove();
        for (const key of "cried") document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
    }""")
    flags(page).last.get_by_role("button").click()
    page.keyboard.press("c")
    expect(flags(page).last).to_contain_text("Confirmed by admin")
    assert statuses(server) == ["open", "confirmed"]


@pytest.mark.parametrize(
    ("size", "on_recording"), [(DESKTOP, False), (PHONE, False), (PHONE, True)], ids=["click", "tap", "recording"]
)
def test_a_double_click_or_tap_gives_one_verdict(page, server, crowd, size, on_recording):
    page.clock.install()
    open_queue(page, size)
    if on_recording:
        page.keyboard.press("Enter")
        expect(flags(page).first).to_have_attribute("aria-current", "true")
    button = page.get_by_role("button", name="Confirm")
    button.scroll_into_view_if_needed()
    box, session = button.bounding_box(), page.context.new_cdp_session(page)
    place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    def press():
        if size == DESKTOP:
            page.mouse.click(**place)
        else:
            session.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
            for kind, points in (("touchStart", [place]), ("touchEnd", [])):
                session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    stop_time(page)
    with page.expect_response("**/verdict/"):
        press()
    page.clock.run_for(300)
    press()
    page.clock.resume()
    # Requests go in turn, so this one follows any second verdict.
    field(page).fill("Next")
    field(page).press("Enter")
    expect(rows(page, "Comments")).to_have_count(1)
    assert statuses(server) == ["confirmed", "open"]


def test_a_comment_whose_save_failed_is_kept(page, server, crowd):
    open_queue(page)
    page.route("**/flags/*/*/", lambda route: route.abort())
    page.keyboard.press("n")
    page.keyboard.type("Called a guard\n")
    expect(region(page, "Selected alert")).to_contain_text("Not saved. Mien cannot be reached")
    page.keyboard.press("j")
    expect(field(page)).to_have_value("")
    expect(rows(page, "Alerts").first).to_contain_text("Your comment is not saved yet")
    page.unroute("**/flags/*/*/")
    page.reload()
    expect(field(page)).to_have_value("Called a guard")
    page.get_by_role("button", name="Confirm").click()
    expect(rows(page, "Alerts")).to_have_count(1)
    assert server.get("flags/", status="confirmed")["results"][0]["verdict"]["note"] == "Called a guard"


def test_what_is_typed_during_a_slow_save_is_kept(page, crowd):
    open_queue(page)
    waiting = []
    page.route("**/comments/", lambda route: waiting.append(route))
    page.keyboard.type("nOne\nnTwo")
    wait_for(lambda: page.title() and waiting, "the request")[0].continue_()
    expect(rows(page, "Comments")).to_contain_text(["One"])
    expect(field(page)).to_have_value("Two")


def test_a_caption_outlives_a_failed_save_and_its_frame(page, server, crowd):
    path = f"recordings/{crowd}/storyboard/"
    open_recording(page, crowd)
    page.route("**/storyboard/*/", lambda route: route.abort())
    scenes(page).first.get_by_label("Change the caption").click()
    caption = page.get_by_label("Caption", exact=True)
    caption.fill("The door opens")
    page.keyboard.press("Enter")
    expect(scenes(page).first).to_contain_text("Not saved")
    page.unroute("**/storyboard/*/")
    with page.expect_response(f"**/{path}"):
        server.api.delete(f"{path}{server.get(path)[0]['id']}/").raise_for_status()
    expect(caption).to_have_value("The door opens")
    caption.press("Enter")
    wait_for(lambda: server.get(path)[0]["caption"] == "The door opens", "the caption")
    expect(caption).to_be_hidden()
