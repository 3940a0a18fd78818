"""What the benchmarks of pages share: visits in Chromium with an empty and a full cache, and panning."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import click
from playwright.sync_api import Browser, BrowserContext, Locator, Page, sync_playwright

from tests.browser.chromium import HOW_TO_GET_ONE, find_chromium, launch, new_context
from tests.server import Server

PAN_FRAMES = 240
FRAME_MS = 1000 / 60

# Pans by a sideways turn of the wheel in every frame, and returns the times between frames.
PAN = """async (canvas, frames) => {
    const times = [];
    while (times.length <= frames) {
        times.push(await new Promise(requestAnimationFrame));
        canvas.dispatchEvent(new WheelEvent("wheel", {deltaX: 8, bubbles: true, cancelable: true}));
    }
    return times.slice(1).map((time, index) => time - times[index]);
}"""


@dataclass
class Visitor:
    browser: Browser
    url: str
    cookies: dict[str, str]
    runs: int

    def __post_init__(self) -> None:
        self.context = new_context(self.browser, self.url, self.cookies)

    def __str__(self) -> str:
        return f"Chromium {self.browser.version}, 1440×900, {self.runs} runs"

    def first_visits[T](self, visit: Callable[[Page], T]) -> list[T]:
        found = []
        for _ in range(self.runs):
            with new_context(self.browser, self.url, self.cookies) as context:
                found.append(visit_in(context, visit))
        return found

    def later_visits[T](self, visit: Callable[[Page], T]) -> list[T]:
        return [visit_in(self.context, visit) for _ in range(1 + self.runs)][1:]


def visit_in[T](context: BrowserContext, visit: Callable[[Page], T]) -> T:
    with context.new_page() as page:
        return visit(page)


@contextmanager
def visiting(server: Server, runs: int) -> Iterator[Visitor]:
    with sync_playwright() as playwright:
        if not (path := find_chromium(playwright)):
            raise click.ClickException(f"This {HOW_TO_GET_ONE}.")
        yield Visitor(launch(playwright, path), server.url, server.create_admin(), runs)


def smoothness_of_panning(canvas: Locator) -> str:
    gaps = canvas.evaluate(PAN, PAN_FRAMES)
    dropped = sum(max(round(gap / FRAME_MS) - 1, 0) for gap in gaps)
    return f"{dropped} dropped in {len(gaps)} frames, {spread(gaps)}"


def spread(times: Sequence[float]) -> str:
    return f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms"
