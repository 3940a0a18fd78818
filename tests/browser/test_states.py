from playwright.sync_api import expect

from tests.browser.steps import flags, open_recording, rows, scenes


def test_a_list_shows_that_it_loads_then_its_error_and_recovers_by_itself(page, crowd):
    held = []
    page.route("**/api/v1/recordings/", lambda route: held.append(route))
    page.goto("/library")
    expect(page.get_by_role("heading", name="Library")).to_be_visible()
    expect(page.get_by_role("status", name="Loading")).to_be_visible()

    page.route("**/api/v1/recordings/", lambda route: route.abort())
    for route in held:
        route.abort()
    expect(page.get_by_role("alert")).to_contain_text("Mien cannot be reached")

    page.unroute("**/api/v1/recordings/")
    expect(rows(page, "Recordings")).to_have_count(1)


def test_pages_catch_up_after_the_server_was_away(page, open_page, server, seed, crowd):
    queue = open_page()
    queue.goto("/")
    expect(rows(queue, "Alerts")).to_have_count(2)
    open_recording(page, crowd)
    expect(flags(page)).to_have_count(2)

    server.stop()
    try:
        expect(queue.get_by_text("The connection is lost")).to_be_visible()
        queue.keyboard.press("c")
        expect(queue.get_by_role("alert")).to_contain_text("Mien cannot be reached")
        expect(rows(queue, "Alerts")).to_have_count(2)
        seed.crowd(name="hall.mp4")
    finally:
        server.start()
    server.api.post(f"recordings/{crowd}/storyboard/", json={"t": 1, "caption": "Meanwhile"}).raise_for_status()

    expect(rows(queue, "Alerts")).to_have_count(4)
    expect(queue.get_by_text("The connection is lost")).to_be_hidden()
    expect(scenes(page).filter(has_text="Meanwhile")).to_be_visible()


def test_what_is_gone_or_never_was_says_so(page, server, crowd):
    open_recording(page, crowd)
    server.api.delete(f"recordings/{crowd}/").raise_for_status()
    expect(page.get_by_text("There is no such recording")).to_be_visible()

    for path, what in [("/recordings/x", "recording"), ("/sources/999", "source"), ("/nowhere", "page")]:
        page.goto(path)
        expect(page.get_by_text(f"There is no such {what}")).to_be_visible()


def test_a_page_that_is_opened_while_the_network_is_down_appears_when_it_is_back(page, crowd):
    page.goto("/library")
    expect(rows(page, "Recordings")).to_have_count(1)
    page.route("**/*", lambda route: route.abort())
    page.get_by_role("link", name="Incidents").click()
    expect(page.get_by_role("alert")).to_contain_text("Mien cannot be reached")
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("navigation", name="Main")).to_be_visible()

    page.unroute("**/*")
    expect(page.get_by_role("heading", name="Incidents", level=1)).to_be_visible()


def test_a_tab_left_open_over_an_upgrade_asks_to_be_reloaded(page):
    page.goto("/library")
    page.route("**/assets/IncidentsPage-*", lambda route: route.fulfill(status=404))
    page.get_by_role("link", name="Incidents").click()
    expect(page.get_by_role("alert")).to_contain_text("Mien has been updated")

    page.unroute("**/assets/IncidentsPage-*")
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("heading", name="Incidents", level=1)).to_be_visible()
