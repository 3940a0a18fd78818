"""A newcomer with no footage and no network, who follows the manual."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import DESKTOP, PHONE
from tests.browser.steps import rows, scenes
from tests.browser.test_accessibility import faults_in_both_themes
from tests.server import ROOT, wait_for

DOCS = ROOT / "docs"
ROUTES = (ROOT / "frontend/src/app/routes.tsx").read_text()
PARTS = re.findall(r'"(/[\w/]*)": "([\w#-]+)"', (ROOT / "frontend/src/manual/parts.ts").read_text())


def buttons_named_in(page, heading):
    section = (DOCS / page).read_text().partition(f"## {heading}\n")[2].partition("\n## ")[0]
    return re.findall(r"\*\*(.+?)\*\*", section)


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_sample_comes_and_goes_with_one_click_each(page, server, size):
    add, remove, manual = buttons_named_in("reviewing.md", "Try a sample")
    page.set_viewport_size(size)
    page.goto("/")
    page.get_by_role("button", name=add).click()
    expect(page.get_by_text("This is a sample")).to_be_visible()
    expect(scenes(page).filter(has_text="anger").first).to_be_visible()
    wait_for(lambda: page.locator("video").evaluate("video => video.videoWidth"), "the video")
    assert faults_in_both_themes(page) == []

    page.get_by_role("link", name="Queue").click()
    expect(rows(page, "Alerts").filter(has_text="Sample: a drawn crowd")).to_have_count(2)
    page.get_by_role("button", name="Account and theme").click()
    page.get_by_role("menuitem", name=manual).click()
    expect(page.get_by_role("heading", name="The queue")).to_be_in_viewport()

    page.go_back()
    page.go_back()
    page.get_by_role("button", name=remove).click()
    expect(page.get_by_text("No footage yet")).to_be_visible()
    assert server.get("recordings/")["results"] == []


def test_the_manual_holds_every_page_and_picture_and_no_dead_link(page):
    page.goto("/live")
    page.get_by_role("link", name="Manual for this page").click()
    expect(page.get_by_role("heading", name="The live wall")).to_be_in_viewport()
    page.evaluate("window.stayed = true")
    page.get_by_role("link", name="main reason").click()
    expect(page.get_by_role("heading", name="What could be read")).to_be_in_viewport()
    assert page.evaluate("window.stayed")

    places, links = set(), {f"/manual/{part}" for path, part in PARTS if f'"/{path.split("/")[1]}' in ROUTES}
    for file in DOCS.glob("*.md"):
        text, article = file.read_text(), page.get_by_role("article")
        title = text.partition("\n")[0].removeprefix("# ")
        page.get_by_role("navigation", name="Manual").get_by_role("link", name=title, exact=True).click()
        expect(article.get_by_role("heading", level=1)).to_have_text(title)
        loaded = article.locator("img").evaluate_all("all => Promise.all(all.map((one) => one.decode()))")
        assert len(loaded) == text.count("![") + text.count("<img ")
        anchors = article.locator("[id]").evaluate_all("all => all.map((one) => `#${one.id}`)")
        places |= {f"/manual/{file.stem}{anchor}" for anchor in ("", *anchors)}
        own = article.locator("a:not([href^=http])")
        links |= set(own.evaluate_all("all => all.map((one) => one.pathname + one.hash)"))
    assert links - places == set()
