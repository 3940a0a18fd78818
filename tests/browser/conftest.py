from contextlib import closing

import pytest
from playwright.sync_api import expect, sync_playwright

from emotions.events.flags import FlagSettings
from tests.browser.chromium import HOW_TO_GET_ONE, find_chromium, launch, new_context
from tests.browser.seeder import Seeder
from tests.footage import write_clip
from tests.needs import need
from tests.server import ROOT, running_server

TIMEOUT = 120_000  # milliseconds; only a failing test waits that long
expect.set_options(timeout=TIMEOUT)


@pytest.fixture(scope="package")
def browser():
    # Playwright runs an event loop, beside which Django refuses to work: it must end with this package.
    with sync_playwright() as playwright:
        path = find_chromium(playwright)
        need(path, HOW_TO_GET_ONE)
        need((ROOT / "webapp/static/app/index.html").exists(), "needs the pages: run `npm run build` in frontend/")
        with closing(launch(playwright, path)) as browser:
            yield browser


@pytest.fixture(scope="package")
def running(browser):
    with running_server(MIEN_WEBHOOK_ALLOWED_HOSTS="127.0.0.1") as server:
        server.cookies = server.create_admin()
        yield server


@pytest.fixture
def server(running):
    """The server, with no recordings and one source as it is at the start."""
    yield running
    for incident in running.get("incidents/")["results"]:
        running.api.delete(f"incidents/{incident['id']}/").raise_for_status()
    if ids := [recording["id"] for recording in running.get("recordings/", limit=500)["results"]]:
        running.api.post("recordings/bulk/", json={"action": "delete", "ids": ids}).raise_for_status()
    first, *others = running.get("sources/")["results"]
    for source in others:
        running.api.delete(f"sources/{source['id']}/").raise_for_status()
    running.api.delete(f"sources/{first['id']}/snooze/").raise_for_status()
    running.api.patch(f"sources/{first['id']}/", json=vars(FlagSettings())).raise_for_status()


@pytest.fixture(scope="package")
def seed(running):
    with closing(Seeder(running)) as seeder:
        yield seeder


@pytest.fixture
def crowd(server, seed):
    """The id of 20 s of ten scripted people, of whom three turn to fear at 6 s and three to anger at 14 s."""
    return seed.crowd()


@pytest.fixture(scope="package")
def clip(tmp_path_factory):
    """Four seconds of three smiling people."""
    return write_clip(tmp_path_factory.mktemp("footage") / "three.mp4")


@pytest.fixture
def open_page(browser, server):
    """Opens pages, each in a profile of its own. A script error, a breach of policy or another host fails the test."""
    contexts, faults = [], []

    def open_page(cookies=server.cookies, url=server.url):
        context = new_context(browser, url, cookies)
        context.set_default_timeout(TIMEOUT)
        contexts.append(context)
        page = context.new_page()
        own = (f"{url}/", "data:", "blob:")
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(open_page):
    """Signed in as the administrator."""
    return open_page()
