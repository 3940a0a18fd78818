import re

from PIL import ExifTags, Image
from playwright.sync_api import expect

from tests.browser.steps import choose_files, clock, drop, region, rows
from tests.footage import picture, three_people, write_clip

PIECE = 16 * 2**20


def test_filters_narrow_the_list_and_stay_in_the_address(page, server, crowd, clip):
    yard = server.api.post("sources/", json={"name": "Yard"}).json()["id"]
    server.wait(server.upload(clip, source=yard, started_at="2020-05-01T12:00:00"))
    page.goto("/library")
    listed = rows(page, "Recordings")
    expect(listed).to_contain_text(["three.mp4", "gate.mp4"])
    expect(listed.last.get_by_role("img", name="with 2 alerts")).to_be_visible()

    def expect_only(title):
        for _ in range(2):
            expect(listed.get_by_role("link")).to_have_text([title])
            page.reload()
        page.get_by_role("button", name="Clear filters").click()
        expect(listed).to_have_count(2)

    page.keyboard.press("/")
    page.keyboard.type("GATE")
    expect_only("Uploads · gate.mp4")
    page.get_by_label("Source", exact=True).select_option(label="Yard")
    expect_only("Yard · 1 May 2020, 12:00:00")
    page.get_by_label("To day").fill("2020-05-01")
    page.get_by_label("From time").fill("12:00")
    expect_only("Yard · 1 May 2020, 12:00:00")
    page.get_by_label("Alerts", exact=True).select_option("open")
    expect_only("Uploads · gate.mp4")
    expect(listed.get_by_role("img", name="Clip")).to_have_count(2)
    page.get_by_label("Footage").select_option("Photos")
    expect(page.get_by_text("No recording matches")).to_be_visible()
    page.get_by_role("button", name="Clear filters").click()
    expect(listed).to_have_count(2)
    page.get_by_label("Status").select_option("failed")
    expect(page.get_by_text("No recording matches")).to_be_visible()


def test_many_recordings_are_cancelled_retried_and_deleted_at_once(page, server, tmp_path):
    long = write_clip(tmp_path / "long.mp4", 240, rate=2)
    page.goto("/library")
    for name in ("one", "two"):
        server.upload(long, name=name)
    listed = rows(page, "Recordings")
    expect(listed).to_have_count(2)

    page.get_by_label("Select all").check()
    page.get_by_role("button", name="Cancel analysis").click()
    expect(listed).to_contain_text(["Cancelled", "Cancelled"])
    page.get_by_role("button", name="Analyse again").click()
    expect(listed).to_contain_text([re.compile("Queued|Analysing")] * 2)

    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_role("dialog")).to_contain_text("Delete 2 recordings?")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_text("No footage yet")).to_be_visible()
    assert server.get("recordings/")["results"] == []


def test_an_upload_resumes_after_a_lost_connection_and_after_a_reload(page, server, clip, tmp_path):
    large, padding = tmp_path / "large.mp4", 2 * PIECE
    large.write_bytes(clip.read_bytes() + (padding + 8).to_bytes(4) + b"free" + bytes(padding))
    arrived, cut_from = [], [PIECE]

    def network(route):
        offset = int(route.request.headers.get("upload-offset", -1))
        if offset >= cut_from[0]:
            return route.abort()
        arrived.append(offset)
        return route.continue_()

    page.route("**/uploads/*/", network)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/library")
    choose_files(page, large)
    expect(rows(page, "Uploads")).to_contain_text("Interrupted at 16.8 MB")

    cut_from[0] = 2 * PIECE
    expect(rows(page, "Uploads")).to_contain_text("Interrupted at 33.6 MB")

    page.reload()
    cut_from[0] = 3 * PIECE
    choose_files(page, large)
    expect(rows(page, "Recordings")).to_contain_text("No alerts")
    assert [offset for offset in arrived if offset >= 0] == [0, PIECE, 2 * PIECE]
    assert server.get("recordings/")["results"][0]["size"] == large.stat().st_size


def test_a_file_that_is_there_already_is_noticed(page, server, clip, tmp_path):
    recording = server.upload(clip)
    empty = tmp_path / "empty.mp4"
    empty.touch()
    page.goto("/library")
    drop(page, clip, empty)

    expect(page.get_by_text("file is empty")).to_be_visible()
    rows(page, "Uploads").filter(has_text="already in the library").get_by_role("link").click()
    expect(page).to_have_url(f"{server.url}/recordings/{recording}")


def test_photos_become_one_sequence_in_the_order_they_were_taken(page, tmp_path):
    for name, people, second in (("a", 3, 9), ("b", 1, 1), ("c", 2, 5)):
        exif = Image.Exif()
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"2026:05:01 14:00:0{second}"
        Image.fromarray(picture(three_people(0)[:people])).save(tmp_path / f"{name}.jpg", exif=exif)
    page.goto("/library")
    choose_files(page, *sorted(tmp_path.glob("*.jpg")))
    page.get_by_label("These photos are one sequence").check()
    page.get_by_role("dialog").get_by_role("button", name="Upload").click()

    expect(rows(page, "Recordings")).to_contain_text([re.compile("3 photos.*No alerts")])
    rows(page, "Recordings").get_by_role("link").click()
    page.get_by_role("tab", name="Faces").click()
    for people, time in enumerate(("14:00:01", "14:00:05", "14:00:09"), 1):
        expect(clock(page)).to_have_text(time)
        expect(region(page, "Faces in view").get_by_role("button")).to_have_count(people)
        page.get_by_label("Next photo").click()


def test_a_date_is_typed_digit_by_digit(page, crowd):
    page.goto("/library")
    day = page.get_by_label("To day")
    day.press_sequentially("05052020", delay=50)
    expect(page).to_have_url(re.compile("before=2020-05-05"))
    expect(day).to_have_value("2020-05-05")
    page.get_by_role("button", name="Clear filters").click()
    expect(day).to_have_value("")


def test_a_hold_is_marked_is_found_and_refuses_a_deletion_aloud(page, server, seed, crowd):
    seed.crowd(name="hall.mp4")
    page.goto(f"/recordings/{crowd}")
    page.get_by_label("More actions").click()
    page.get_by_role("menuitem", name="Delete").click()
    expect(page.get_by_role("dialog")).to_contain_text("permanently deletes")
    server.api.post(f"recordings/{crowd}/hold/", json={"reason": "The insurer"}).raise_for_status()
    try:
        page.get_by_role("dialog").get_by_role("button", name="Delete").click()
        expect(page.get_by_role("alert").filter(has_text="on hold, and cannot be deleted")).to_be_visible()
        expect(page).to_have_url(re.compile(f"/recordings/{crowd}"))

        page.goto("/library")
        listed = rows(page, "Recordings")
        expect(listed.filter(has=page.get_by_role("img", name="On hold"))).to_contain_text(["gate.mp4"])
        for choice, name in (("On hold", "gate.mp4"), ("Not on hold", "hall.mp4")):
            page.get_by_label("Hold", exact=True).select_option(label=choice)
            expect(listed.get_by_role("link")).to_have_text([f"Uploads · {name}"])
    finally:
        server.api.delete(f"recordings/{crowd}/hold/")
