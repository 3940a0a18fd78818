import pytest
from playwright.sync_api import expect

from tests.browser.chromium import DESKTOP, PHONE
from tests.needs import need
from tests.server import ROOT

AXE = ROOT / "frontend/node_modules/axe-core/axe.min.js"
SERIOUS_FAULTS = """async () => {
    await Promise.allSettled(document.getAnimations().map((animation) => animation.finished));
    const {violations} = await axe.run({resultTypes: ["violations"]});
    return violations
        .filter(({impact}) => ["serious", "critical"].includes(impact))
        .flatMap(({id, nodes}) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}"""

# Each page, and a text that shows that it has loaded.
PAGES = {
    "/": "Why it was raised",
    "/library": "2 open alerts",
    "/recordings/{recording}?t=8&flag={flag}": "Why it was raised",
    "/recordings/{recording}?t=8&track=1": "Contributions",
    "/timeline": "2 alerts",
    "/trends": "2 still open",
    "/incidents": "At the gate",
    "/incidents/{incident}": "Close in time",
    "/recordings/{recording}/storyboard": "A flag asks a person to look",
    "/storyboard": "No frames",
    "/sources": "groups of 3",
    "/sources/1": "gate.mp4 at",
    "/manual/cameras": "Add many cameras",
    "/sign-in": "User name",
    "/admin/system": "Playback copies",
    "/nowhere": "no such page",
}


def faults_in_both_themes(page):
    need(AXE.exists(), "needs axe: run `npm ci` in frontend/")
    expect(page.get_by_role("status", name="Loading")).to_have_count(0)
    page.evaluate(AXE.read_text())
    faults = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("html")).to_have_attribute("data-mantine-color-scheme", scheme)
        faults += [f"{page.url} ({scheme}) {fault}" for fault in page.evaluate(SERIOUS_FAULTS)]
    return faults


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_no_page_has_a_serious_fault_or_is_too_wide(page, server, crowd, size):
    flag = server.get("flags/", alert=True, order="time")["results"][0]["id"]
    server.api.patch(f"recordings/{crowd}/", json={"started_at": "2026-03-01T00:00:00"}).raise_for_status()
    incident = server.api.post("incidents/", json={"name": "At the gate", "flags": [flag]}).json()["id"]
    server.api.post("marks/", json={"recording": crowd, "start": 7, "end": 9, "box": [9, 9, 90, 90]}).raise_for_status()
    page.set_viewport_size(size)
    faults = []
    for path, text in PAGES.items():
        page.goto(path.format(recording=crowd, flag=flag, incident=incident))
        expect(page.get_by_text(text).first).to_be_visible()
        faults += faults_in_both_themes(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], path
    assert not faults, "\n".join(faults)


def test_the_help_lists_the_open_pages_keys(page):
    page.goto("/")
    expect(page.get_by_text("No footage yet")).to_be_visible()
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Next alert")
    assert faults_in_both_themes(page) == []


def test_a_tablet_shows_the_whole_navigation(page, crowd):
    page.goto("/library")
    navigation = page.get_by_role("navigation", name="Main")
    expect(navigation).to_contain_text("2")
    for width in (768, 1024, 1200):
        page.set_viewport_size({"width": width, "height": 800})
        expect(navigation.get_by_role("link").last).to_be_in_viewport(ratio=0.99)
