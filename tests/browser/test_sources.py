import pytest
from playwright.sync_api import expect

from tests.browser.steps import choose_files, drag, expect_loaded, flags, open_recording, region, rows


def alerts(page):
    return region(page, "Alerts").get_by_role("listitem")


def test_a_zone_drawn_on_a_frame_silences_the_group_in_it(page, server, crowd):
    page.goto("/sources/1")
    expect(alerts(page)).to_have_count(2)
    expect_loaded(page.get_by_alt_text("A frame of gate.mp4"))
    x, y, width, height = page.get_by_role("img", name="Zones to ignore").bounding_box().values()

    drag(page, (x + 0.02 * width, y + 0.05 * height), (x + 0.3 * width, y + 0.4 * height))
    expect(page.get_by_role("dialog")).to_contain_text("This removes 1 open alert from")
    page.get_by_role("button", name="Change", exact=True).click()
    expect(alerts(page)).to_contain_text(["anger"])
    expect(alerts(page)).to_have_count(1)
    [zone] = server.get("sources/1/")["ignored_zones"]
    assert [*zone[0], *zone[2]] == pytest.approx([0.02, 0.05, 0.3, 0.4], abs=0.01)

    page.get_by_label("Remove zone 1").click()
    expect(alerts(page)).to_have_count(2)


def test_settings_change_the_flags_with_no_new_analysis_and_verdicts_survive(page, open_page, server, crowd):
    analysis = server.get(f"recordings/{crowd}/")["analysis"]
    reviewer = open_page()
    open_recording(reviewer, crowd)
    flags(reviewer).first.get_by_role("button").click()
    reviewer.get_by_role("button", name="Confirm").click()
    page.goto("/sources/1")

    page.get_by_role("slider", name="Group size").press("ArrowRight")
    page.get_by_role("button", name="Keep", exact=True).click()
    expect(page.get_by_role("slider", name="Group size")).to_have_attribute("aria-valuenow", "3")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_role("slider", name="Group size").press("ArrowRight")
    page.get_by_role("button", name="Change", exact=True).click()
    expect(alerts(page)).to_have_count(1)
    expect(flags(reviewer)).to_contain_text(["No longer raised"])
    page.get_by_role("slider", name="Group size").press("ArrowLeft")
    expect(flags(reviewer)).to_contain_text(["Confirmed", "anger"])

    reviewer.get_by_role("button", name="Show the numbers").click()
    threshold = region(reviewer, "Evidence").get_by_text("threshold")
    usual = threshold.inner_text()
    page.get_by_role("slider", name="Sensitivity").press("End")
    expect(threshold).not_to_have_text(usual)
    assert server.get(f"recordings/{crowd}/")["analysis"] == analysis

    # A real analysis finds nobody in the scripted crowd's blank footage, and even so the verdict stays.
    reviewer.get_by_label("More actions").click()
    reviewer.get_by_role("menuitem", name="Analyse again").click()
    expect(flags(reviewer)).to_contain_text(["No longer raised"])
    assert server.wait(crowd)["analysis"] != analysis
    expect(flags(reviewer)).to_contain_text(["Confirmed by admin"])


def test_a_new_source_takes_uploads(page, clip):
    page.goto("/sources")
    page.get_by_role("button", name="Add a source").click()
    page.get_by_label("Name").fill("North gate")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No frame to draw on yet")).to_be_visible()

    choose_files(page, clip)
    page.get_by_role("dialog").get_by_label("Source").select_option(label="North gate")
    page.get_by_role("dialog").get_by_role("button", name="Upload").click()
    expect(rows(page, "Recordings")).to_contain_text("North gate")


def test_footage_in_which_no_group_could_be_read_says_so_everywhere(page, seed):
    seed.crowd(faces=2, turns=[], seconds=5, name="pair.mp4")
    page.goto("/sources/1")
    answer = region(page, "Can this camera raise a group alert?")
    expect(answer).to_contain_text("No, not in any footage so far")
    expect(answer).to_contain_text("lower the group size")
    page.goto("/")
    page.get_by_role("link", name="Show those recordings").click()
    expect(rows(page, "Recordings")).to_contain_text(["No group could be readtoo few people together"])
    page.get_by_role("link", name="pair.mp4").click()
    expect(page.get_by_role("tabpanel")).to_contain_text("too few readable people together")
    expect(page.get_by_role("main")).not_to_contain_text("No alerts")

    page.goto("/sources/1")
    page.get_by_role("slider", name="Group size").press("ArrowLeft")
    expect(answer).to_contain_text("Yes")
