import re
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import DESKTOP, PHONE
from tests.browser.test_accessibility import faults_in_both_themes
from tests.receiver import receiving
from tests.server import wait_for

# Headless Chromium has no speaker and no desktop, so the calls that would reach them are counted.
SPY = """
    window.tones = 0;
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (when) { window.tones++; start.call(this, when); };
    window.shown = [];
    window.Notification = class {
        static get permission() { return sessionStorage.permission ?? "default"; }
        static async requestPermission() { return (sessionStorage.permission = "granted"); }
        constructor(title, options) { window.shown.push(Object.assign(this, options, {title})); }
        close() {}
    };
"""
SILENCE = """
from django.utils import timezone
from webapp.notifications import camera_messages
from webapp.footage.sources.models import Source
camera_messages.camera_silent(Source.objects.first(), timezone.now())
"""
FULL_DISK = "from webapp.notifications import disk; disk.tell('disk.full', 'The disk is full.')"


@pytest.fixture
def receiver(server):
    with receiving() as receiver:
        yield receiver
        for target in server.get("webhooks/")["results"]:
            server.api.delete(f"webhooks/{target['id']}/").raise_for_status()


def open_queue(page):
    """Returns once the page listens for alerts."""
    page.add_init_script(SPY)
    with page.expect_response(re.compile("order=newest&limit=5")):
        page.goto("/")
    page.get_by_role("button", name="Alarm").click()


def turn_notifications_on(page):
    page.get_by_role("switch", name="Show a notification").click()
    expect(page.get_by_role("switch", name="Show a notification")).to_be_checked()


def test_an_administrator_adds_tests_narrows_and_deletes_a_webhook(page, server, seed, receiver):
    page.goto("/admin/alerts")
    page.get_by_role("button", name="Add a target").click()
    page.get_by_label("Address").fill("control room")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Enter a web address")).to_be_visible()
    page.get_by_label("Address").fill(receiver.url)
    page.get_by_label("Name", exact=True).fill("Control room")
    page.get_by_role("button", name="Add", exact=True).click()

    page.get_by_role("button", name="Send a test").click()
    expect(page.get_by_text("The test message was delivered.")).to_be_visible()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="More for Control room").click()
    page.get_by_role("menuitem", name="Copy the signing secret").click()
    receiver.secret = wait_for(lambda: page.evaluate("navigator.clipboard.readText()"), "the secret")
    assert [message["type"] for message in receiver.messages()] == ["test"]

    page.get_by_role("button", name="Edit").click()
    page.get_by_label("Judged").check()
    page.get_by_label("Quiet period").select_option(label="5 minutes")
    page.get_by_label("From").fill("00:00")
    expect(page.get_by_role("button", name="Save")).to_be_disabled()
    page.get_by_label("Until").fill("00:00")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("list", name="Targets")).to_contain_text("then quiet for 5 minutes")
    expect(page.get_by_role("list", name="Targets")).to_contain_text("when raised, judged")

    seed.crowd()
    log = page.get_by_role("region", name="Delivery log").get_by_role("listitem")
    expect(log).to_have_text([re.compile("Kept quiet.*anger"), re.compile("Delivered.*fear"), re.compile("test")])
    log.first.get_by_role("button", name="Send now").click()
    expect(log.first).to_contain_text("Delivered")
    assert [message["data"].get("expression") for message in receiver.messages()] == [None, "fear", "anger"]

    page.get_by_role("button", name="More for Control room").click()
    page.get_by_role("menuitem", name="Delete").click()
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("Alerts are not sent anywhere yet")).to_be_visible()


def test_the_log_and_a_tests_result_say_what_holds_now(page, server, receiver):
    receiver.status = 404
    server.api.post("webhooks/", json={"url": receiver.url, "name": "Desk"}).raise_for_status()
    page.goto("/admin/alerts")
    targets = page.get_by_role("list", name="Targets")
    page.get_by_role("button", name="Send a test").click()
    expect(targets).to_contain_text("The receiver answered 404.")
    page.get_by_role("button", name="Edit").click()
    page.get_by_label("Address").fill(f"{receiver.url}/right")
    page.get_by_role("button", name="Save").click()
    expect(targets).to_contain_text("/right")
    expect(targets.get_by_role("status")).to_be_empty()

    page.get_by_role("switch", name="On", exact=True).press("Space")
    expect(page.get_by_role("switch", name="On", exact=True)).not_to_be_checked()
    page.get_by_role("button", name="Send now").click()
    expect(page.get_by_text("“Desk” is turned off")).to_be_visible()


def test_a_snooze_shows_in_every_page_and_silences_its_alerts(page, open_page, server, seed):
    open_queue(page)
    turn_notifications_on(page)
    phone = open_page()
    phone.set_viewport_size(PHONE)
    phone.goto(f"/sources/{server.get('sources/')['results'][0]['id']}")
    phone.get_by_role("button", name="Snooze").click()
    phone.get_by_role("menuitem", name="For 1 hour").click()
    snoozed = page.get_by_role("region", name="Snoozed sources")
    expect(snoozed).to_contain_text("snoozed by admin until")

    seed.crowd()
    expect(page.get_by_role("list", name="Alerts").get_by_text("anger").first).to_be_visible()
    server.run(sys.executable, "manage.py", "shell", "-c", FULL_DISK)  # alarms keep their order
    expect(page.get_by_role("alert")).to_contain_text("The disk is full.")
    assert page.evaluate("[tones, shown.map(({tag}) => tag)]") == [4, ["disk"]]  # one chime
    assert not (faults := faults_in_both_themes(phone)), faults

    snoozed.get_by_role("button", name="End snooze").click()
    expect(phone.get_by_role("button", name="Snooze", exact=True)).to_be_visible()
    seed.crowd(name="yard.mp4")
    expect(page.get_by_role("alert")).to_contain_text("yard.mp4")


def test_a_snooze_holds_while_the_server_is_too_busy_to_be_asked(page, server, seed):
    server.api.post(f"sources/{server.get('sources/')['results'][0]['id']}/snooze/", json={"minutes": 60})
    open_queue(page)
    turn_notifications_on(page)
    expect(page.get_by_role("region", name="Snoozed sources")).to_be_visible()
    page.route("**/snoozes/*", lambda route: route.abort("timedout"))
    seed.crowd()
    server.run(sys.executable, "manage.py", "shell", "-c", FULL_DISK)  # alarms keep their order
    expect(page.get_by_role("alert")).to_contain_text("The disk is full.")
    assert page.evaluate("[tones, shown.map(({tag}) => tag)]") == [4, ["disk"]]  # one chime


def test_a_page_rings_and_notifies_once_for_each_new_alert(page, server, seed, crowd):
    old = server.get("flags/", alert=True)["results"][0]
    open_queue(page)
    turn_notifications_on(page)
    server.api.post(f"flags/{old['id']}/verdict/", json={"status": "confirmed"})
    server.api.delete(f"flags/{old['id']}/verdict/")

    recording = seed.crowd(name="yard.mp4")
    server.run(sys.executable, "manage.py", "shell", "-c", SILENCE)
    expect(page.get_by_role("alert")).to_contain_text("The camera has sent no picture")
    *flags, silence = page.evaluate("shown.map(({tag}) => tag)")
    assert flags == [f"flag {flag['id']}" for flag in server.get("flags/", recording=recording, alert=True)["results"]]
    assert silence.startswith("/sources/") and page.evaluate("tones") > 0
    assert "yard.mp4" in page.evaluate("shown[0].body")
    page.evaluate("shown[0].onclick()")
    expect(page).to_have_url(re.compile(f"/recordings/{recording}"))


def test_the_sound_can_be_turned_off(page, seed):
    open_queue(page)
    page.get_by_role("switch", name="Play a sound").click()
    seed.crowd()
    expect(page.get_by_role("alert")).to_contain_text("anger")
    assert page.evaluate("[tones, shown.length]") == [0, 0]


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_page_and_its_form_have_no_serious_fault(page, server, seed, receiver, size):
    receiver.status = 503
    rules = [{"quiet_seconds": 60}, {"kinds": ["sudden_shift"], "from_time": "22:00", "until_time": "06:00"}]
    server.api.post("webhooks/", json={"url": receiver.url, "rules": rules}).raise_for_status()
    seed.crowd()
    page.set_viewport_size(size)
    page.goto("/admin/alerts")
    expect(page.get_by_text("The receiver answered 503.").first).to_be_visible()
    faults = faults_in_both_themes(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
    page.get_by_role("button", name="Edit").click()
    expect(page.get_by_role("dialog")).to_have_css("opacity", "1")
    faults += faults_in_both_themes(page)
    assert not faults, "\n".join(faults)


def test_the_api_docs_load_from_mien_alone_and_can_make_a_call(page, open_page, server):
    page.goto("/api/v1/docs/#/recordings/recordings_bulk_create")
    page.get_by_role("button", name="Try it out").click()
    page.locator("textarea").fill('{"action": "cancel", "ids": []}')
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"changed": []')

    stranger = open_page(cookies={})
    stranger.goto("/api/v1/docs/")
    expect(stranger).to_have_url(re.compile("/sign-in"))
