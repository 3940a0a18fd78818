"""How quickly an hour with 40 faces opens in the browser, what it loads, and how smoothly its timeline pans."""

import statistics
from collections.abc import Sequence
from typing import Any

import click
from playwright.sync_api import Page, Request, sync_playwright

from tests.browser.chromium import HOW_TO_GET_ONE, find_chromium, launch, new_context
from tests.browser.steps import CROWD_Y, region, timeline
from tests.seeding import seed_hour
from tests.server import running_server

PAN_FRAMES = 240
FRAME_MS = 1000 / 60

# Resolves, in milliseconds since the navigation began, once faces, lanes, alerts and storyboard are all on screen.
# It watches what is asked of the canvases, since reading their pixels back would slow them.
WATCH_OPENING = """
const painted = new Set();
const fillText = CanvasRenderingContext2D.prototype.fillText;
CanvasRenderingContext2D.prototype.fillText = function (...parameters) {
    painted.add(this.canvas);
    fillText.apply(this, parameters);
};
window.opened = (async () => {
    const lists = ["aside li", "[aria-label=Storyboard] li"];
    while (painted.size < 2 || !lists.every((rows) => document.querySelector(rows))) {
        await new Promise(requestAnimationFrame);
    }
    CanvasRenderingContext2D.prototype.fillText = fillText;
    return performance.now();
})();
"""

CLICK = "const began = performance.now(); link.click(); return (await window.opened) - began;"

# Pans by a sideways turn of the wheel in every frame, and returns the times between frames.
PAN = """async (canvas, frames) => {
    const times = [];
    while (times.length <= frames) {
        times.push(await new Promise(requestAnimationFrame));
        canvas.dispatchEvent(new WheelEvent("wheel", {deltaX: 8, bubbles: true, cancelable: true}));
    }
    return times.slice(1).map((time, index) => time - times[index]);
}"""


def open_recording(page: Page, path: str) -> tuple[float, int]:
    """The milliseconds until it is on screen, and the bytes of results that it loaded, as they are once unpacked."""
    finished: list[Request] = []
    page.on("requestfinished", lambda request: finished.append(request))
    page.add_init_script(WATCH_OPENING)
    page.goto(path, wait_until="commit")
    milliseconds = page.evaluate("window.opened")
    page.wait_for_timeout(1000)
    replies = [request.response() for request in finished if request.resource_type == "fetch"]
    return milliseconds, sum(len(reply.body()) for reply in replies if reply)


def open_from_library(page: Page) -> float:
    """The milliseconds from the click on its row until it is on screen."""
    page.goto("/library")
    link = page.locator("a[data-recording]")
    link.wait_for()
    page.wait_for_timeout(1000)
    return link.evaluate(f"async (link) => {{ {WATCH_OPENING}; {CLICK} }}")


def pan(page: Page, zooms: int) -> str:
    region(page, "Timeline").get_by_label("Show all").click()
    for _ in range(zooms):
        page.keyboard.press("+")
    timeline(page).hover(position={"x": 10, "y": CROWD_Y})
    page.wait_for_timeout(1000)
    shown = page.get_by_test_id("shown-span")
    before = shown.inner_text()
    gaps = timeline(page).evaluate(PAN, PAN_FRAMES)
    page.wait_for_timeout(500)
    dropped = sum(max(round(gap / FRAME_MS) - 1, 0) for gap in gaps)
    return f"from {before} to {shown.inner_text()}: {dropped} dropped in {len(gaps)} frames, longest {max(gaps):.0f} ms"


def spread(times: Sequence[float]) -> str:
    return f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms"


def summary(openings: list[tuple[float, int]]) -> str:
    times, sizes = zip(*openings, strict=True)
    return f"{spread(times)}, {max(sizes) / 1000:.0f} kB of results"


@click.command(help=__doc__)
@click.option("--seconds", default=3600, show_default=True)
@click.option("--faces", default=40, show_default=True)
@click.option("--runs", default=5, show_default=True)
def main(seconds: int, faces: int, runs: int) -> None:
    with running_server() as server, sync_playwright() as playwright:
        if not (path := find_chromium(playwright)):
            raise click.ClickException(f"This {HOW_TO_GET_ONE}.")
        cookies, address = server.create_admin(), f"/recordings/{seed_hour(server, seconds, faces)}"
        browser = launch(playwright, path)
        print(f"{seconds} s with {faces} faces, Chromium {browser.version}, 1440×900, {runs} runs")

        def opened_in(context: Any) -> tuple[float, int]:
            with context.new_page() as page:
                return open_recording(page, address)

        def opened_by_a_click() -> float:
            with new_context(browser, server.url, cookies) as context:
                return open_from_library(context.new_page())

        print("opens from the library, with an empty cache:", spread([opened_by_a_click() for _ in range(runs)]))

        first_visits = []
        for _ in range(runs):
            with new_context(browser, server.url, cookies) as context:
                first_visits.append(opened_in(context))
        print("loads from its address, with an empty cache:", summary(first_visits))

        context = new_context(browser, server.url, cookies)
        opened_in(context)
        print("loads from its address on a later visit:", summary([opened_in(context) for _ in range(runs)]))

        page = context.new_page()
        open_recording(page, address)
        for zooms in (2, 5, 8):
            print("pans", pan(page, zooms))

        page.get_by_role("switch", name="Anonymous").check()
        page.close()
        print("loads in the anonymous view:", summary([opened_in(context) for _ in range(runs)]))


if __name__ == "__main__":
    main()
