"""How quickly a week of 40 cameras opens on the site's timeline, and how smoothly it pans."""

from datetime import timedelta
from pathlib import Path

import click
from playwright.sync_api import Page

from benchmarks.visits import smoothness_of_panning, spread, visiting
from tests.browser.steps import region
from tests.server import running_server
from tests.site_seeding import FIRST_DAY, seed_site

# Resolves, in milliseconds since the navigation began, in the frame after every row and the alerts have arrived.
OPENED = """async () => {
    const parts = ["[aria-label='Site timeline'] [aria-busy=false]", "[aria-label='Alerts in view'] li"];
    while (!parts.every((part) => document.querySelector(part))) await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return performance.now();
}"""
SPANS = {
    "a week": timedelta(days=7),
    "a day": timedelta(days=1),
    "an hour": timedelta(hours=1),
    "a minute": timedelta(minutes=1),
}


def open_timeline(page: Page) -> float:
    page.goto("/timeline", wait_until="commit")
    return float(page.evaluate(OPENED))


def pan(page: Page, length: timedelta) -> str:
    """It moves on by one and a half times the view, which is centred on the first noon."""
    start = FIRST_DAY + timedelta(hours=12) - length / 2
    page.goto(f"/timeline?from={start:%FT%TZ}&to={start + length:%FT%TZ}")
    chart = region(page, "Site timeline").locator("[aria-busy=false]")
    chart.wait_for()
    page.wait_for_timeout(1000)
    return smoothness_of_panning(chart.locator("canvas"))


@click.command(help=__doc__)
@click.option("--cameras", default=40, show_default=True)
@click.option("--days", default=7, show_default=True)
@click.option("--minutes", default=5, show_default=True, help="The length of each file.")
@click.option("--runs", default=5, show_default=True)
@click.option("--screenshot", type=click.Path(path_type=Path), help="Save a picture of the opened page.")
def main(cameras: int, days: int, minutes: int, runs: int, screenshot: Path | None) -> None:
    with running_server() as server, visiting(server, runs) as visitor:
        print(f"{days} days of {cameras} cameras: {seed_site(server, cameras, days, minutes)}; {visitor}")
        print("opens with an empty cache:", spread(visitor.first_visits(open_timeline)))
        print("opens on a later visit:", spread(visitor.later_visits(open_timeline)))

        page = visitor.context.new_page()
        if screenshot:
            open_timeline(page)
            page.screenshot(path=screenshot)
        for name, length in SPANS.items():
            print(f"pans over {name}:", pan(page, length))


if __name__ == "__main__":
    main()
