import csv
import io
import json
import re

import av
import pytest
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser.steps import download, export, flags, open_recording, region, rows, scenes


def text_of(pdf):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(pdf.path()).pages).split())


def table_of(saved):
    with saved.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_frames_are_added_dropped_and_captioned_and_reach_the_report(page, server, crowd):
    open_recording(page, crowd, "?t=2.4")
    generated = len(server.get(f"recordings/{crowd}/storyboard/"))
    page.keyboard.press("a")
    added = scenes(page).filter(has_text="0:02.4")
    added.get_by_label("Change the caption").click()
    added.get_by_label("Caption", exact=True).fill("The door opens")
    page.keyboard.press("Enter")
    expect(added).to_contain_text("The door opens")
    scenes(page).first.get_by_label("Drop this frame").click()
    expect(scenes(page).first).to_contain_text("The door opens")
    expect(scenes(page)).to_have_count(generated)

    page.keyboard.press("j")
    page.keyboard.press("c")
    expect(flags(page).first).to_contain_text("Confirmed by")
    report, recording = text_of(export(page, "Report")).lower(), server.get(f"recordings/{crowd}/")
    for fact in ("the door opens", "uploads", "confirmed", recording["model"].lower(), recording["sha256"]):
        assert fact in report

    region(page, "Storyboard").get_by_label("Reset").click()
    page.get_by_role("dialog").get_by_role("button", name="Reset").click()
    expect(scenes(page).first).to_contain_text("0:00.0")
    expect(added).to_be_hidden()


def test_a_report_is_redacted_unless_that_is_unticked(page, crowd):
    open_recording(page, crowd)
    assert "Redacted" in text_of(export(page, "Report"))
    page.get_by_role("button", name="Export", exact=True).click()
    page.get_by_role("menuitemcheckbox", name="Blur bystanders", checked=True).click()
    assert "Redacted" not in text_of(download(page, page.get_by_role("menuitem", name="Report")))


def test_results_export_as_a_sheet_tables_a_document_and_a_clip(page, crowd):
    open_recording(page, crowd)
    assert Image.open(export(page, "Storyboard sheet").path()).format == "PNG"
    assert len(table_of(export(page, "Readings (CSV)"))) == 10 * 20 * 5
    assert len(json.loads(export(page, "JSON").path().read_text())["tracks"]) == 10

    flags(page).first.get_by_role("button").click()
    with av.open(download(page, page.get_by_role("link", name="Export clip")).path()) as clip:
        assert 3 < clip.duration / av.time_base < 15


@pytest.mark.parametrize("text", ["<b>x</b>", "=1+1", "Ґанок, їдальня"])
def test_what_people_write_stays_text(page, server, seed, text):
    recording = seed.crowd()
    open_recording(page, recording)
    page.get_by_label("More actions").click()
    page.get_by_role("menuitem", name="Details").click()
    page.get_by_label("Name").fill(f"{text}.mp4")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Uploads · {text}.mp4")
    flags(page).first.get_by_role("button").click()
    page.get_by_label("Comment", exact=True).fill(f"{text} seen")
    page.keyboard.press("Enter")
    expect(rows(page, "Comments")).to_contain_text(["admin"])

    report = export(page, "Report")
    assert f"{text}.mp4" in text_of(report)
    assert f"{text} seen" in text_of(report)
    # The browser replaces what a file's name cannot hold.
    assert report.suggested_filename == f"{text} report.pdf".translate(str.maketrans("<>/", "___"))
    row = next(row for row in table_of(export(page, "Flags (CSV)")) if row["note"])
    mark = "'" if text.startswith("=") else ""  # tells a spreadsheet that text follows
    assert (row["recording"], row["note"]) == (f"{mark}{text}.mp4", f"{mark}{text} seen")

    page.get_by_role("link", name="Queue").click()
    expect(rows(page, "Alerts").first).to_contain_text(f"{text}.mp4")
    expect(rows(page, "Comments")).to_contain_text([f"{text} seen"])


def test_a_storyboard_has_a_page_that_prints_every_frame(page, server, seed, crowd):
    captions = [scene["caption"] for scene in server.get(f"recordings/{crowd}/storyboard/")]
    open_recording(page, crowd)
    page.get_by_role("button", name="Read or print the storyboard").click()
    expect(rows(page, "Frames")).to_contain_text(captions)

    for recording, start in ((crowd, "21:40:00Z"), (seed.crowd(name="hall.mp4"), "21:40:03Z")):
        server.api.patch(f"recordings/{recording}/", json={"started_at": f"2026-03-01T{start}"}).raise_for_status()
    page.goto("/storyboard?from=2026-03-01T21:40:00.000Z&to=2026-03-01T21:41:00.000Z&sources=1")
    expect(rows(page, "Frames")).to_have_count(2 * len(captions))
    expect(page.get_by_role("button", name="Print")).to_be_enabled()
    text = "".join(sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf())).pages)
    assert len(re.findall(r"\d\d:40:\d\d\.\d", text)) == 2 * len(captions)
    assert not re.search("Library|Print", text)

    rows(page, "Frames").last.get_by_role("link").click()
    expect(page).to_have_url(re.compile(rf"/recordings/{recording}\?t="))
