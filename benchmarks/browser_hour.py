"""How quickly an hour with 40 faces opens in the browser, what it loads, and how smoothly its timeline pans."""

from functools import partial

import click
from playwright.sync_api import Page, Request

from benchmarks.visits import smoothness_of_panning, spread, visiting
from tests.browser.steps import CROWD_Y, region, timeline
from tests.seeding import seed_hour
from tests.server import running_server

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
    smoothness = smoothness_of_panning(timeline(page))
    page.wait_for_timeout(500)
    return f"from {before} to {shown.inner_text()}: {smoothness}"


def summary(openings: list[tuple[float, int]]) -> str:
    times, sizes = zip(*openings, strict=True)
    return f"{spread(times)}, {max(sizes) / 1000:.0f} kB of results"


@click.command(help=__doc__)
@click.option("--seconds", default=3600, show_default=True)
@click.option("--faces", default=40, show_default=True)
@click.option("--runs", default=5, show_default=True)
def main(seconds: int, faces: int, runs: int) -> None:
    with running_server() as server, visiting(server, runs) as visitor:
        visit = partial(open_recording, path=f"/recordings/{seed_hour(server, seconds, faces)}")
        print(f"{seconds} s with {faces} faces, {visitor}")
        print("opens from the library, with an empty cache:", spread(visitor.first_visits(open_from_library)))
        print("loads from its address, with an empty cache:", summary(visitor.first_visits(visit)))
        print("loads from its address on a later visit:", summary(visitor.later_visits(visit)))

        with visitor.context.new_page() as page:
            visit(page)
            for zooms in (2, 5, 8):
                print("pans", pan(page, zooms))
            page.get_by_role("switch", name="Anonymous").check()
        print("loads in the anonymous view:", summary(visitor.later_visits(visit)))


if __name__ == "__main__":
    main()
