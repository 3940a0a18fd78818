import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import expect_loaded, flags, on_picture, open_recording, region
from tests.footage import SIZE


def test_a_face_shows_its_shapes_its_contributions_and_its_path(page, server, clip):
    recording = server.upload(clip)
    server.wait(recording)
    open_recording(page, recording, "?t=2")
    page.mouse.click(*on_picture(page, 240, 130, SIZE[0]))

    expect(page).to_have_url(re.compile("track="))
    track = page.url.partition("track=")[2]
    reading = server.get(f"recordings/{recording}/reading/", track=track, t=2)
    assert reading["box"][0] < 240 < reading["box"][0] + reading["box"][2]
    expect_loaded(page.get_by_alt_text(f"Face {track}"))
    expect(page.get_by_role("img", name="The seven shapes on the face")).to_be_hidden()
    for folded in ("Seven shapes", "Valence and arousal"):
        expect(region(page, folded)).to_have_text(folded)
        region(page, folded).get_by_role("button").click()
    expect(page.get_by_label("Show valence and arousal")).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_role("img", name="The seven shapes on the face").locator("g")).to_have_count(7)
    shapes = region(page, "Seven shapes").get_by_role("row")
    expect(shapes).to_contain_text([f"{shape['name']}{shape['value']:.1f}"[:-1] for shape in reading["shapes"]])
    expect(shapes.get_by_role("img", name="usually")).to_have_count(7)

    figures = region(page, "Contributions").locator("text", has_text=re.compile(r"^[+−]\d"))
    expect(figures).to_have_count(len(reading["contributions"]) + 1)
    *parts, score = (float(text.replace("−", "-")) for text in figures.all_text_contents())
    assert score == pytest.approx(reading["score"], abs=0.006)
    assert sum(parts) == pytest.approx(score, abs=0.06)
    expect(region(page, "Valence and arousal").locator("circle[r='2']")).to_have_count(len(reading["path"]))


def test_a_flag_shows_each_member_before_and_after_and_the_threshold(page, server, crowd):
    evidence = server.get("flags/", alert=True, order="time")["results"][0]["evidence"]
    open_recording(page, crowd)
    flags(page).first.get_by_role("button").click()

    shown = region(page, "Evidence")
    expect(shown).to_contain_text("3 faces near each other looked neutral, and then, at about the same time, afraid.")
    expect(shown).not_to_contain_text("threshold")
    shown.get_by_role("button", name="Show the numbers").click()
    expect(shown).to_contain_text(f"a rise of {evidence['threshold']:.2f}")
    expect(shown.get_by_role("listitem")).to_contain_text(["neutral → fear"] * 3)
    expect(shown.locator("img")).to_have_count(6)
    expect_loaded(shown.get_by_alt_text("Face 2 after"))
    shown.get_by_label("Explain face 2 before").click()
    expect(region(page, "Face 2").get_by_role("heading", name="neutral")).to_be_visible()


def test_a_reviewer_corrects_a_label_and_takes_it_back(page, server, crowd):
    open_recording(page, crowd, "?t=8&track=1")
    page.get_by_role("button", name="Correct the label").click()
    page.get_by_role("menuitem", name="surprise").click()

    expect(region(page, "Face 1")).to_contain_text(re.compile("Corrected by admin.*The model read fear"))
    [correction] = server.get(f"recordings/{crowd}/corrections/")
    assert (correction["track"], correction["t"], correction["expression"]) == (1, 8, "surprise")

    page.get_by_role("button", name="Correct the label").click()
    page.get_by_role("menuitem", name="Back to the model's label").click()
    expect(region(page, "Face 1").get_by_role("heading", name="fear")).to_be_visible()
