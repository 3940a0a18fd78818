import shutil

from playwright.sync_api import expect

from tests.browser.steps import region
from tests.browser.test_lab import WORK, draw, import_faces, open_map, press
from tests.labelled_faces import write_folder


def test_the_selected_face_follows_each_new_analysis(page, server, clip, tmp_path):
    recording = server.wait(server.upload(clip))
    assignment = f"lab/sources/{recording['source']}/model/"
    folder = write_folder(tmp_path / "faces", ("Afraid", "neutral"), each=8)

    def analyse_again():
        page.get_by_label("More actions").click()
        page.get_by_role("menuitem", name="Analyse again").click()

    try:
        import_faces(page, "Import a zip", shutil.make_archive(folder, "zip", tmp_path, folder.name))
        draw(page, open_map(page, page.get_by_role("tab", name="Draw").click), "fear", ["neutral"])
        press(page, "Save as a model")
        page.get_by_label("Name").fill("Door")
        for button in ("Save", "Assign to a source", "Assign it"):
            press(page, button)
        expect(region(page, "In use")).to_contain_text("is read by Door v1")

        page.goto(f"/recordings/{recording['id']}?t=1&track=1")
        label = region(page, "Face 1").get_by_role("heading", level=2)
        expect(label).to_have_text("joy")
        analyse_again()
        expect(region(page, "Hyperplane")).to_contain_text("Door v1", timeout=WORK)
        server.wait(recording["id"])
        server.api.put(assignment, json={"model": None, "confirmed": True}).raise_for_status()
        analyse_again()
        expect(label).to_have_text("joy", timeout=WORK)
        expect(region(page, "Hyperplane")).to_be_hidden()
    finally:
        server.api.put(assignment, json={"model": None, "confirmed": True}).raise_for_status()
        server.api.post("lab/examples/delete/", json={"ids": None}).raise_for_status()
