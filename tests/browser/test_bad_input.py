import re

from playwright.sync_api import expect

from tests.browser.steps import clock, flags, region


def test_a_retention_period_of_0_is_refused(page, server):
    source = server.api.post("sources/", json={"name": "Yard"}).json()["id"]
    server.api.patch(f"sources/{source}/privacy/", json={"retention_days": 30}).raise_for_status()
    page.goto(f"/sources/{source}")
    for typed, refusal in (("0", "must be at least 1"), ("99999", "“Days” must be at most 36500.")):
        page.get_by_label("Retention period").fill(typed)
        page.get_by_role("button", name="Set", exact=True).click()
        expect(page.get_by_role("alert").filter(has_text=refusal)).to_be_visible()
    expect(region(page, "Purpose and retention")).to_contain_text("deleted after 30 days")
    assert server.get(f"sources/{source}/privacy/")["retention_days"] == 30


def test_a_refusal_does_not_show_the_apis_name_for_a_field(page, crowd):
    page.goto(f"/recordings/{crowd}")
    page.get_by_role("button", name="Set the start time").click()
    page.get_by_label("Start time").fill("1066-10-14T09:00")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_have_text("The year 1066 cannot be right.")


def test_a_link_past_the_end_or_to_another_recordings_flag_is_put_right(page, server, seed, crowd):
    foreign = server.get("flags/", recording=seed.crowd(name="hall.mp4"), alert=True)["results"][0]["id"]
    page.goto(f"/recordings/{crowd}?t=999&flag={foreign}")
    expect(page).to_have_url(re.compile(r"\?t=20$"))
    expect(clock(page)).to_contain_text("0:20")
    expect(flags(page)).to_have_count(2)


def test_deleted_footage_does_not_come_from_the_browsers_cache(page, server, crowd):
    paths = [f"/api/v1/recordings/{crowd}/{part}" for part in ("video", "thumbnail.jpg", "frame.jpg?t=1")]
    fetch = "paths => Promise.all(paths.map(path => fetch(path).then(reply => reply.blob().then(() => reply.status))))"
    page.goto("/library")
    assert page.evaluate(fetch, paths) == [200] * 3
    server.api.delete(f"recordings/{crowd}/").raise_for_status()
    assert page.evaluate(fetch, paths) == [404] * 3
