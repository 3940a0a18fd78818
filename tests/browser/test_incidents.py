import hashlib
import io
from zipfile import ZipFile

import av
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser.steps import download, drag, expect_loaded, open_recording, region, rows, scenes
from tests.browser.test_accessibility import faults_in_both_themes


def drag_on_board(page):
    board = page.get_by_test_id("board")
    board.hover()  # which waits until the dialog stands still
    x, y, width, height = board.bounding_box().values()
    drag(page, (x + 0.5 * width, y + 0.5 * height), (x + 0.75 * width, y + 0.9 * height))


def test_two_alerts_from_two_cameras_and_a_mark_become_a_package(page, open_page, server, seed, crowd):
    yard = server.api.post("sources/", json={"name": "Yard"}).json()["id"]
    other = seed.crowd(name="yard.mp4")
    server.api.patch(f"recordings/{other}/", json={"source": yard, "started_at": "2026-05-01T21:40:00"})
    server.api.patch(f"recordings/{crowd}/", json={"started_at": "2026-05-01T21:40:06"})
    server.wait(other)

    page.goto("/")
    expect(rows(page, "Alerts")).to_contain_text(["fear", "fear", "anger", "anger"])
    for key in "iji":
        page.keyboard.press(key)
    expect(page.get_by_text("Added to")).to_have_count(2)

    open_recording(page, crowd, "?t=11")
    page.keyboard.press("m")
    page.get_by_label("What happens here").fill("A <b>bag</b> is left")
    drag_on_board(page)
    page.get_by_role("button", name="Mark", exact=True).click()
    expect(rows(page, "Marks")).to_contain_text("A <b>bag</b> is left")
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.get_by_test_id("footage")).to_contain_text("Marked by")
    page.keyboard.press("i")
    rows(page, "Marks").get_by_role("link", name="In “").click()

    expect(rows(page, "Alerts and marks")).to_contain_text(["Yard", "Uploads", "Marked by"])
    expect(scenes(page)).to_have_count(5)
    expect_loaded(scenes(page).first.locator("img"))
    expect(rows(page, "Suggestions")).to_have_count(2)
    colleague = open_page()
    colleague.goto(page.url)
    expect(region(colleague, "Comments")).to_be_visible()
    page.get_by_role("textbox", name="Comment").fill("Police called")
    page.keyboard.press("Enter")
    expect(rows(colleague, "Comments")).to_contain_text("Police called")

    page.get_by_role("button", name="Export the package").click()
    archive = ZipFile(download(page, page.get_by_role("button", name="Make the package")).path())
    sums = dict(line.split("  ")[::-1] for line in archive.read("SHA256SUMS").decode().splitlines())
    assert sums == {name: hashlib.sha256(archive.read(name)).hexdigest() for name in archive.namelist()[:-1]}
    assert len(sums) == 4
    assert "A <b>bag</b> is left" in PdfReader(io.BytesIO(archive.read("report.pdf"))).pages[0].extract_text()


def test_a_reviewer_chooses_who_is_clear_on_a_preview(page, server, crowd):
    page.goto("/")
    page.get_by_role("button", name="Choose who to blur").click()
    chosen = page.get_by_role("dialog").get_by_role("button", name="Face", pressed=True)
    expect(chosen).to_have_count(3)
    assert faults_in_both_themes(page) == []
    for face, count in (("Face 1", 2), ("Face 5", 3), ("Face 6", 4)):
        page.get_by_role("dialog").get_by_role("button", name=face, exact=True).click()
        expect(chosen).to_have_count(count)
    page.get_by_role("button", name="Keep a region clear").click()
    drag_on_board(page)
    page.get_by_label("From, in seconds").fill("3")
    page.get_by_label("To, in seconds").fill("18")

    with av.open(download(page, page.get_by_role("button", name="Export", exact=True)).path()) as clip:
        assert clip.duration / av.time_base > 10
    [entry, *_] = server.get("audit/", action="exported")["results"]
    assert "3 to 18 s, people clear: 4, regions clear: 1" in entry["detail"]
