import io
import re

import av
import numpy as np
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader

from emotions.events.drawing import COLOURS
from tests.browser.steps import (
    CROWD_Y,
    download,
    expect_loaded,
    export,
    flags,
    on_timeline,
    open_recording,
    overlay,
    shows_colour,
    timeline,
)
from tests.server import wait_for

# The scripted crowd's footage is all this colour, and nothing that Mien draws is.
FOOTAGE = (200, 0, 200)


def holds_footage(picture):
    return bool((np.abs(np.asarray(picture.convert("RGB"), int) - FOOTAGE).max(axis=2) < 25).any())


def page_holds_footage(page):
    expect_loaded(page.get_by_role("main").locator("img").first)
    return holds_footage(Image.open(io.BytesIO(page.screenshot())))


def test_no_page_shows_or_fetches_a_pixel_of_the_footage(page, server, crowd):
    flag = server.get("flags/", alert=True)["results"][0]["id"]
    incident = server.api.post("incidents/", json={"name": "At the gate", "flags": [flag]}).json()["id"]
    open_recording(page, crowd, "?t=8&track=1")
    assert page_holds_footage(page)
    page.get_by_role("switch", name="Anonymous").check()
    assert not page_holds_footage(page)

    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    open_recording(page, crowd, "?t=8&track=1")
    wait_for(lambda: shows_colour(overlay(page), COLOURS["fear"]), "line faces")
    timeline(page).hover(position=on_timeline(page, 0.4, CROWD_Y))
    expect_loaded(page.get_by_alt_text("The frame"))
    assert not page_holds_footage(page)
    for path in (
        "/",
        "/library",
        "/sources",
        "/sources/1",
        f"/incidents/{incident}",
        f"/recordings/{crowd}/storyboard",
    ):
        page.goto(path)
        assert not page_holds_footage(page), path

    pictures = [url for url in fetched if re.search(r"/api/.*(\.jpg|/video|/original)", url)]
    assert pictures
    assert [url for url in pictures if "anonymous=true" not in url] == []


def test_no_export_holds_a_pixel_of_the_footage(page, crowd):
    open_recording(page, crowd)
    assert holds_footage(Image.open(export(page, "Storyboard sheet").path()))
    page.keyboard.press("v")

    pictures = [Image.open(export(page, "Storyboard sheet").path())]
    pictures += [image.image for sheet in PdfReader(export(page, "Report").path()).pages for image in sheet.images]
    flags(page).first.get_by_role("button").click()
    with av.open(download(page, page.get_by_role("link", name="Export clip")).path()) as clip:
        pictures.append(next(clip.decode(video=0)).to_image())
    assert len(pictures) > 3
    assert not any(map(holds_footage, pictures))

    page.get_by_role("button", name="Export", exact=True).click()
    expect(page.get_by_role("menu")).to_contain_text("no camera pixels")
    expect(page.get_by_role("menuitem", name="Original file")).to_be_hidden()
