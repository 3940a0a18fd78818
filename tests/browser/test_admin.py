"""People, keys, passwords, the audit log, retention and holds."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import DESKTOP, PHONE
from tests.browser.steps import download, flags, region, rows, sign_in
from tests.browser.test_accessibility import faults_in_both_themes
from tests.server import ADMIN, wait_for

PASSWORD = "three unrelated words"


def choose(page, menu, action):
    page.get_by_label(menu, exact=True).click()
    page.get_by_role("menuitem", name=action).click()
    return page.get_by_role("dialog")


def signed_in(open_page, username, password):
    page = open_page({})
    page.goto("/sign-in?next=/library")
    sign_in(page, username, password)
    expect(page.get_by_role("heading", name="Library")).to_be_visible()
    return page


def test_a_person_is_added_loses_a_source_and_is_suspended_while_they_look(page, open_page, server, crowd):
    server.api.post("sources/", json={"name": "Car park"})
    page.goto("/admin")
    page.get_by_role("button", name="Add a person").click()
    page.get_by_label("User name").fill("taras")
    page.get_by_label("First password").fill("123")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("too short")
    page.get_by_label("First password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(rows(page, "People").filter(has_text="taras")).to_contain_text("Reviewer · every source")
    taras = signed_in(open_page, "taras", PASSWORD)
    expect(rows(taras, "Recordings")).to_have_count(1)
    expect(taras.get_by_role("link", name="Admin", exact=True)).to_be_hidden()

    dialog = choose(page, "Actions for taras", "Change rights")
    dialog.get_by_role("radio", name=re.compile("^Viewer")).check()
    dialog.get_by_role("switch", name="Every source").uncheck()
    dialog.get_by_placeholder("None yet").click()
    page.get_by_role("option", name="Car park").click()
    dialog.get_by_role("button", name="Save").click()
    expect(rows(page, "People").filter(has_text="taras")).to_contain_text("Viewer · Car park")
    expect(rows(taras, "Recordings")).to_have_count(0)
    expect(taras.get_by_role("button", name="Upload", exact=True)).to_be_hidden()

    choose(page, "Actions for taras", "Suspend")
    expect(taras.get_by_role("heading", name="Sign in")).to_be_visible()
    choose(page, "Actions for admin", "Delete").get_by_role("button", name="Delete").click()
    expect(page.get_by_text("This is the last administrator")).to_be_visible()


def test_a_password_is_changed_in_the_page_and_reset_from_the_command_line(open_page, server):
    server.api.post("people/", json={"username": "ivan", "password": ADMIN["password"], "role": "viewer"})
    page = signed_in(open_page, "ivan", ADMIN["password"])
    choose(page, "Account and theme", "Change password")
    page.get_by_label("Current password").fill(ADMIN["password"])
    for label in ("New password", "Repeat the new password"):
        page.get_by_label(label, exact=True).fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Your password has been changed")).to_be_visible()

    reset = [*server.mien, "password", "ivan"]
    subprocess.run(reset, input=b"forgotten no more\r\n", cwd=server.cwd, env=server.environment, check=True)
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    sign_in(page, "ivan", "forgotten no more")
    expect(page.get_by_role("navigation", name="Main")).to_be_visible()


@pytest.mark.parametrize("removal", ["Suspend", "Delete"])
def test_who_removes_an_administrator_is_asked_about_their_keys(page, open_page, server, removal):
    name = f"leaver {removal}"
    server.api.post("people/", json={"username": name, "password": PASSWORD, "role": "admin"})
    leaver = signed_in(open_page, name.upper(), PASSWORD)
    token = next(cookie["value"] for cookie in leaver.context.cookies() if cookie["name"] == "csrftoken")
    key = leaver.request.post("/api/v1/keys/", data={"name": "at home"}, headers={"X-CSRFToken": token}).json()
    page.goto("/admin")
    dialog = choose(page, f"Actions for {name}", removal)
    if removal == "Delete":
        dialog.get_by_role("button", name="Delete").click()
    expect(page.get_by_text(f"{name} may still have them: “at home”")).to_be_visible()
    page.get_by_role("button", name="Delete the keys").click()
    expect(page.get_by_text("The keys are deleted.")).to_be_visible()
    assert server.api.get(f"keys/{key['id']}/").status_code == 404


def test_a_camera_needs_an_address_and_a_source_a_name_of_its_own(page, server):
    page.goto("/live")
    page.get_by_role("button", name="Add a camera").click()
    page.get_by_label("Name").fill("Gate")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Enter the camera's address.")).to_be_visible()
    [first] = server.get("sources/")["results"]

    page.goto("/sources")
    page.get_by_role("button", name="Add a source").click()
    page.get_by_label("Name").fill(first["name"].upper())
    page.keyboard.press("Enter")
    expect(page.get_by_label("Name")).to_have_accessible_description("Another source already has this name.")


def test_a_key_is_shown_once_and_revoked(page, server):
    page.goto("/admin/keys")
    page.get_by_role("button", name="Make a key").click()
    page.get_by_label("Name").fill("recorder")
    page.get_by_label("Expires").select_option("In 30 days")
    page.get_by_role("button", name="Make the key").click()
    with server.client(page.get_by_role("textbox", name="The key").input_value()) as recorder:
        assert recorder.get("session/").json()["user"] == {"name": "recorder (key)", "role": "reviewer"}
        page.keyboard.press("Escape")
        expect(rows(page, "Keys").filter(has_text="recorder")).to_contain_text("· expires")

        choose(page, "Actions for recorder", "Delete").get_by_role("button", name="Delete").click()
        expect(rows(page, "Keys").filter(has_text="recorder")).to_have_count(0)
        assert recorder.get("sources/").status_code == 401


def test_a_recording_is_given_a_period_held_released_and_deleted_and_the_log_says_so(page, server, crowd):
    source = server.api.post("sources/", json={"name": "Car park"}).json()["id"]
    server.api.patch(f"recordings/{crowd}/", json={"source": source})
    page.goto(f"/sources/{source}")
    panel = region(page, "Purpose and retention")
    panel.get_by_label("Purpose").fill("Crowd safety")
    panel.get_by_label("Retention period").fill("30")
    page.keyboard.press("Enter")
    expect(panel).to_contain_text("deleted after 30 days")
    assert server.get(f"sources/{source}/privacy/") == {"purpose": "Crowd safety", "retention_days": 30}

    page.goto(f"/recordings/{crowd}")
    expect(page.get_by_text("kept until")).to_be_visible()
    expect(flags(page)).to_have_count(2)
    choose(page, "More actions", "Put on hold").get_by_label("Reason").fill("Case 12")
    page.keyboard.press("Enter")
    expect(page.get_by_role("note")).to_contain_text("by admin: Case 12")
    choose(page, "More actions", "Delete")
    expect(page.get_by_text("on hold, and cannot be deleted")).to_be_visible()
    choose(page, "More actions", "Lift the hold").get_by_role("button", name="Lift").click()
    expect(page.get_by_text("kept until")).to_be_visible()
    flag = server.get("flags/", recording=crowd, alert=True)["results"][0]["id"]
    server.api.post(f"flags/{flag}/verdict/", json={"status": "confirmed"})
    expect(page.get_by_text("kept for its confirmed flag")).to_be_visible()

    dialog = choose(page, "More actions", "Delete")
    expect(dialog).to_contain_text("1 verdict, 1 of them “confirmed”")
    dialog.get_by_role("button", name="Delete").click()
    wait_for(lambda: not server.get("recordings/")["results"], "the deletion")
    page.goto(f"/admin/audit?recording={crowd}")
    expect(rows(page, "Entries")).to_contain_text(["Deleted gate.mp4", "Judged", "hold removed", "Case 12", "Viewed"])
    assert b"Case 12" in download(page, page.get_by_role("link", name="Export (CSV)")).path().read_bytes()


def test_the_page_on_responsible_use_is_linked_where_a_source_is_made(page):
    page.goto("/sources")
    page.get_by_role("button", name="Add a source").click()
    with page.context.expect_page() as opened:
        page.get_by_role("dialog").get_by_role("link", name="where it may be used").click()
    expect(opened.value.get_by_role("heading", name="The EU AI Act")).to_be_visible()


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_pages_and_their_forms_have_no_serious_fault(page, size):
    page.set_viewport_size(size)
    faults = []
    for path, title, button in [
        ("/admin/people", "People", "Add a person"),
        ("/admin/keys", "Keys", "Make a key"),
        ("/admin/audit", "Audit log", None),
        ("/password", "Your password", None),
        ("/manual/responsible-use", "Responsible use", None),
    ]:
        page.goto(path)
        expect(page.get_by_role("heading", name=title, exact=True)).to_be_visible()
        faults += faults_in_both_themes(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], path
        if button:
            page.get_by_role("button", name=button).click()
            page.get_by_role("switch", name="Every source").uncheck()
            faults += faults_in_both_themes(page)
    assert not faults, "\n".join(faults)
