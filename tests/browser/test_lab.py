import shutil

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.chromium import DESKTOP, PHONE
from tests.browser.steps import choose_files, drag, expect_loaded, region, rows, sign_in
from tests.browser.test_accessibility import faults_in_both_themes
from tests.labelled_faces import write_folder
from tests.planes import line_cutting_off
from tests.server import ADMIN, wait_for

WORK = 300_000  # milliseconds for a worker, which gives way to everything else on a busy machine


@pytest.fixture(autouse=True)
def empty_lab(server):
    yield
    server.api.post("lab/examples/delete/", json={"ids": None}).raise_for_status()
    for source in server.get("sources/")["results"]:
        server.api.put(f"lab/sources/{source['id']}/model/", json={"model": None}).raise_for_status()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The portrait as it is, labelled fear, and stretched, labelled neutral. The default model reads both as joy."""
    return write_folder(tmp_path_factory.mktemp("lab") / "faces", ("Afraid", "neutral"), each=8)


@pytest.fixture(scope="module")
def archive(folder):
    return shutil.make_archive(folder, "zip", folder.parent, folder.name)


def import_faces(page, button, path):
    page.goto("/lab/examples")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    chooser.value.set_files(path)
    expect(page.get_by_role("listbox", name="Examples").get_by_role("option")).to_have_count(16, timeout=WORK)


def open_map(page, action):
    with page.expect_response(
        lambda reply: "/lab/maps/" in reply.url and reply.request.method == "GET", timeout=WORK
    ) as reply:
        action()
    return reply.value.json()


def on_map(page, laid_out, place):
    """Where a place on the map is on the page."""
    box, (low, high) = page.get_by_role("group", name="Lines").bounding_box(), np.array(laid_out["bounds"])
    across, up = ((np.array(place) - low) / (high - low)).tolist()
    return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]


def draw(page, laid_out, label, rest):
    drag(page, *(on_map(page, laid_out, end) for end in line_cutting_off(laid_out, label, rest)))


def expect_lines(page, count):
    expect(page.get_by_role("list", name="Tree").get_by_role("button")).to_have_count(count)


def accuracy(page):
    return float(page.get_by_test_id("accuracy").inner_text().rstrip("%"))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_from_labelled_faces_to_an_analysis_that_a_drawn_line_explains(page, server, archive, clip):
    import_faces(page, "Import a zip", archive)
    laid_out = open_map(page, page.get_by_role("tab", name="Draw").click)
    page.mouse.move(*on_map(page, laid_out, laid_out["place"][0]))
    expect_loaded(page.get_by_role("tooltip").get_by_role("img"))
    draw(page, laid_out, "fear", ["neutral"])
    expect(page.get_by_test_id("accuracy")).to_have_text("100.0%")
    drawn = page.get_by_role("table", name="Weights").inner_text()
    assert all(feature in drawn for feature in laid_out["features"])

    press(page, "Save as a model")
    page.get_by_label("Name").fill("Gate")
    press(page, "Save")
    press(page, "Assign to a source")
    expect(page.get_by_role("dialog")).to_contain_text("Accuracy rises from 0.0% to 100.0% on 4 held-out faces")
    press(page, "Assign it")
    expect(region(page, "In use")).to_contain_text("is read by Gate v1")

    choose_files(page, clip)
    recording = server.wait(wait_for(lambda: server.get("recordings/")["results"], "the upload")[0]["id"])
    assert recording["model"] == "Gate v1"
    page.goto(f"/recordings/{recording['id']}?t=1&track=1")
    expect(region(page, "Face 1").get_by_role("heading", level=2)).to_have_text("fear")
    expect(region(page, "Hyperplane")).to_contain_text("Gate v1")
    if "Line 1, right" in region(page, "Hyperplane").inner_text():  # there the weights are shown turned round
        drawn = drawn.translate(str.maketrans("+−", "−+"))
    explained = region(page, "Hyperplane").get_by_role("table").inner_text()
    assert explained.replace("−0.00", "+0.00") == drawn.replace("−0.00", "+0.00")
    expect(region(page, "Contributions")).to_contain_text(laid_out["features"][0].split()[0])

    press(page, "Use as examples")
    press(page, "Collect")
    expect(page.get_by_role("dialog")).to_contain_text("Added", timeout=WORK)
    page.goto("/lab/use")
    press(page, "Go back to the default")
    expect(region(page, "In use")).to_contain_text("is read by the default model")
    page.get_by_placeholder("Choose or search").click()
    page.get_by_role("option", name=clip.name).click()
    press(page, "Try it")
    expect(region(page, "Tried")).to_contain_text("fear", timeout=WORK)


def test_lines_drawn_on_the_synthetic_points(page):
    laid_out = open_map(page, lambda: page.goto("/lab"))
    low, high = np.array(laid_out["bounds"])
    drag(page, *(on_map(page, laid_out, low + share * (high - low)) for share in ((0.01, 0.2), (0.01, 0.8))))
    expect(page.get_by_role("alert")).to_contain_text("separates nothing")

    order = ["joy", "fear", "neutral", "anger", "sadness"]
    for done, label in enumerate(order[:-1], 1):
        draw(page, laid_out, label, order[done:])
        expect_lines(page, done)
    assert accuracy(page) >= 98

    page.keyboard.press("z")
    expect_lines(page, 3)
    assert accuracy(page) < 90
    press(page, "Suggest a line")
    expect_lines(page, 4)
    page.reload()
    expect_lines(page, 4)

    press(page, "Remove all lines")
    start, end = line_cutting_off(laid_out, "joy", order[1:])
    for corner in (start, (start + end) / 2 + 0.01, end):
        page.mouse.click(*on_map(page, laid_out, corner))
    page.keyboard.press("Enter")
    hyperplane = region(page, "Hyperplane of line 1")
    expect(hyperplane).to_contain_text("Segment")
    before = hyperplane.inner_text()
    drag(page, on_map(page, laid_out, start), on_map(page, laid_out, start + 0.1))
    wait_for(lambda: hyperplane.inner_text() != before, "the weights to follow the drag")


def test_the_grid_labels_from_the_keyboard(page, server, folder):
    import_faces(page, "Import a folder", folder)
    for key in ("a", "Shift+ArrowRight", "Shift+ArrowRight", "u", "Enter", "d", "z"):
        page.keyboard.press(key)

    def labels():
        return [example["label"] for example in server.get("lab/examples/")["results"]]

    wanted = ["anger", "surprise", "surprise", "surprise", "joy"]
    wait_for(lambda: labels()[:5] == wanted and "disgust" not in labels(), "the labels")
    page.keyboard.press("Delete")
    page.get_by_role("dialog", name="Delete 1 example?").get_by_role("button", name="Delete").click()
    expect(page.get_by_role("option")).to_have_count(15)
    page.keyboard.press("v")
    expect(page.get_by_role("option").locator("img:not([src*='anonymous=true'])")).to_have_count(0)


def test_methods_are_compared_and_every_tab_is_accessible(page, archive):
    def check(text):
        expect(page.get_by_text(text).first).to_be_visible()
        for size in (PHONE, DESKTOP):
            page.set_viewport_size(size)
            assert faults_in_both_themes(page) == []
            assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], page.url

    import_faces(page, "Import a zip", archive)
    check("Added 16 examples")
    open_map(page, page.get_by_role("tab", name="Draw").click)
    press(page, "Suggest a line")
    check("Decision tree")

    page.get_by_role("tab", name="Compare").click()
    page.get_by_role("combobox", name="Method").click()
    page.get_by_role("option", name="Kriging").click()
    press(page, "Train")
    plane = page.get_by_role("img", name="The plane of valence and arousal")
    plane.click(position={"x": 330, "y": 330}, timeout=WORK)
    page.get_by_label("New expression").fill("relief")
    press(page, "Place it")
    expect(plane).to_contain_text("relief", timeout=WORK)
    expect(page.get_by_role("table", name="Models").get_by_role("row")).to_have_count(4)
    check("One-way ANOVA")

    press(page, "Save as a model")
    press(page, "Save")
    expect(rows(page, "Saved models").first).to_contain_text("with relief v1")
    check("stores measurements of individual faces")


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def test_a_drawing_outlives_changes_to_the_examples(page, server, archive):
    import_faces(page, "Import a zip", archive)
    laid_out = open_map(page, lambda: tab(page, "Draw"))
    draw(page, laid_out, "fear", ["neutral"])
    expect_lines(page, 1)
    learned = [example for example, held in zip(laid_out["example"], laid_out["held_out"], strict=True) if not held]
    held = laid_out["example"][laid_out["held_out"].index(True)]
    for path, form in (("label", {"ids": [held], "label": None}), ("delete", {"ids": learned[:2]})):
        tab(page, "Examples")
        server.api.post(f"lab/examples/{path}/", json=form).raise_for_status()
        open_map(page, lambda: tab(page, "Draw"))
        expect(region(page, "Map")).to_contain_text("your lines were carried over")
        expect(region(page, "On 3 held-out examples").get_by_test_id("accuracy")).to_have_text("100.0%")


def test_a_drawing_outlives_its_tab(page):
    draw(page, open_map(page, lambda: page.goto("/lab")), "joy", ["fear", "neutral", "anger", "sadness"])
    expect_lines(page, 1)
    page.close()
    reopened = page.context.new_page()
    reopened.goto("/lab")
    expect_lines(reopened, 1)


def test_the_grid_goes_on_from_a_deleted_face(page, server, archive):
    import_faces(page, "Import a zip", archive)
    ids = [example["id"] for example in server.get("lab/examples/")["results"]]
    server.api.post("lab/examples/label/", json={"ids": ids, "label": None}).raise_for_status()
    page.reload()
    expect(page.get_by_role("option")).to_have_count(16)
    for key in "jjj":
        page.keyboard.press(key)
    expect(page.get_by_text("Joy 3")).to_be_visible()
    page.keyboard.press("Delete")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_role("option")).to_have_count(12)
    expect(page.get_by_role("option", selected=True)).to_have_id(f"example-{ids[4]}")


def test_rows_of_one_name_are_told_apart_and_a_deletion_names_the_source_that_it_costs_its_model(page, server, archive):
    import_faces(page, "Import a zip", archive)
    source = server.get("sources/")["results"][0]
    methods = [{"method": "kriging", "added": [{"name": "awe", "valence": v, "arousal": 0.5}]} for v in (0.4, 0.6)]
    task = server.api.post("lab/comparisons/", json={"source": source["id"], "methods": methods}).json()["id"]
    tab(page, "Compare")
    twins = page.get_by_role("table", name="Models").get_by_role(
        "button", name="Kriging, distances, with awe", exact=True
    )
    for row in (0, 1):
        twins.nth(row).click(timeout=WORK)
        expect(twins.nth(row)).to_have_attribute("aria-pressed", "true")

    draft = server.get(f"lab/comparisons/{task}/")["entries"][1]["model"]
    model = server.api.post("lab/models/", json={"name": "Awe", "draft": draft}).json()["id"]
    server.api.put(f"lab/sources/{source['id']}/model/", json={"model": model, "confirmed": True}).raise_for_status()
    tab(page, "Examples")
    press(page, "Delete all")
    expect(page.get_by_role("dialog")).to_contain_text(f"“{source['name']}” will go back to the default model.")


def test_all_sources_are_offered_only_to_those_who_have_them_all(page, open_page, server):
    ids = [server.api.post("sources/", json={"name": name}).json()["id"] for name in ("Yard", "Dock")]
    person = {"username": "analyst of two", "password": ADMIN["password"], "role": "analyst", "sources": ids}
    server.api.post("people/", json=person).raise_for_status()
    limited = open_page(cookies={})
    limited.goto("/sign-in")
    sign_in(limited, person["username"], person["password"])
    expect(limited.get_by_role("banner")).to_be_visible()
    for each, options in ((page, 4), (limited, 2)):
        each.goto("/lab/examples?source=all")
        each.get_by_role("combobox", name="Source").click()
        expect(each.get_by_role("option")).to_have_count(options)
    expect(limited.get_by_role("button", name="Import a zip")).to_be_enabled()


def test_every_method_is_trained_twice_and_a_fear_only_model_is_not_called_better(page, server, archive):
    import_faces(page, "Import a zip", archive)
    tab(page, "Compare")
    for _ in range(2):
        with page.expect_response("**/lab/comparisons/", timeout=WORK) as reply:
            page.get_by_role("button", name="Train every method").click(timeout=WORK)
        assert reply.value.status == 202
        expect(page.get_by_role("table", name="Models").get_by_role("row")).to_have_count(9, timeout=WORK)
    for option, choice in (("Method", "Distances"), ("Classifier", "fear-network")):
        page.get_by_role("combobox", name=option).click()
        page.get_by_role("option", name=choice, exact=True).click()
    press(page, "Train")
    region(page, "Distances, fear-network").get_by_role("button", name="Save as a model").click(timeout=WORK)
    press(page, "Save")
    press(page, "Assign to a source")
    expect(page.get_by_role("dialog")).to_contain_text("only tells fear from other expressions")
    expect(page.get_by_role("row", name="Recall of not fear")).to_contain_text("–")
    expect(page.get_by_role("button", name="Assign it anyway")).to_be_visible()
