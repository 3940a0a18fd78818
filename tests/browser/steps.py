"""What people do in the pages, and what tests read off them."""

import base64

from playwright.sync_api import expect

from tests.server import wait_for

# The timeline's canvas, as frontend/src/timeline/layout.ts lays it out.
GUTTER, ALERTS_Y, CROWD_Y, FIRST_LANE_Y, LANE_HEIGHT = 72, 34, 64, 108, 15

DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const [name, content] of files) {
        dataTransfer.items.add(new File([Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0))], name));
    }
    document.querySelector("main").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""

# The left, top, right and bottom of all that is drawn on a canvas, in pixels of the page.
DRAWN = """canvas => {
    const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const {left, top} = canvas.getBoundingClientRect();
    let edges = null;
    for (let pixel = 0; pixel < data.length / 4; pixel++) {
        if (!data[4 * pixel + 3]) continue;
        const [x, y] = [left + pixel % canvas.width, top + Math.floor(pixel / canvas.width)];
        edges = edges ? [Math.min(edges[0], x), edges[1], Math.max(edges[2], x), y] : [x, y, x, y];
    }
    return edges;
}"""

COUNT_COLOUR = """(canvas, colour) => {
    const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const wanted = new Uint32Array(Uint8Array.from([...colour, 255]).buffer)[0];
    return new Uint32Array(data.buffer).filter((pixel) => pixel === wanted).length;
}"""


def drop(page, *paths):
    expect(page.get_by_role("button", name="Upload")).to_be_visible()
    page.evaluate(DROP, [[path.name, base64.b64encode(path.read_bytes()).decode()] for path in paths])


def choose_files(page, *paths):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("banner").get_by_role("button", name="Upload").click()
    chooser.value.set_files(paths)


def sign_in(page, username, password):
    page.get_by_label("User name").fill(username)
    page.get_by_label("Password", exact=True).fill(password)
    page.keyboard.press("Enter")


def rows(page, name):
    """The items of the list with this name."""
    return page.get_by_role("list", name=name, exact=True).locator("> li")


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def scenes(page):
    return region(page, "Storyboard").get_by_role("listitem")


def flags(page):
    """Those in the open tab of a recording's page."""
    return page.get_by_role("tabpanel").locator("li[aria-current]")


def clock(page):
    return page.get_by_role("timer")


def overlay(page):
    return region(page, "Player").locator("canvas")


def timeline(page):
    return region(page, "Timeline").locator("canvas")


def open_recording(page, recording, query=""):
    page.goto(f"/recordings/{recording}{query}")
    wait_for(lambda: overlay(page).evaluate(DRAWN), "faces over the picture")


def on_timeline(page, share, y):
    """A position on the timeline's canvas, this share of the way along."""
    return {"x": GUTTER + share * (timeline(page).bounding_box()["width"] - GUTTER), "y": y}


def on_picture(page, x, y, picture_width):
    """Where a pixel of the footage is on the page."""
    footage = page.get_by_test_id("footage").bounding_box()
    scale = footage["width"] / picture_width
    return footage["x"] + x * scale, footage["y"] + y * scale


def shows_colour(canvas, colour):
    """Whether a canvas has a patch of this #rrggbb."""
    return canvas.evaluate(COUNT_COLOUR, list(bytes.fromhex(colour[1:]))) > 20


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


def expect_loaded(picture):
    wait_for(lambda: picture.evaluate("image => image.complete && image.naturalWidth"), "a picture to load")


def download(page, control):
    with page.expect_download() as started:
        control.click()
    assert started.value.failure() is None
    return started.value


def export(page, label):
    page.get_by_role("button", name="Export", exact=True).click()
    saved = download(page, page.get_by_role("menuitem", name=label))
    expect(page.get_by_role("menu")).to_be_hidden()
    return saved
