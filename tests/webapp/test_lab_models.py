import numpy as np
import pytest
from django.core.files.storage import default_storage

from emotions.classifiers.files import read_model_file, write_model_file
from emotions.errors import InputError
from emotions.methods.catalogue import METHODS
from tests.footage import write_clip
from tests.webapp.calls import API, download, get, listed, upload
from tests.webapp.lab_calls import (
    as_file,
    assign,
    first_source,
    made,
    post,
    save_drawing,
    save_trained,
    store_examples,
    work,
    zip_of,
)
from webapp.analysis import classifier
from webapp.analysis.models import ModelVersion
from webapp.footage.recordings.models import Recording
from webapp.footage.sources.models import Source
from webapp.lab.models import Example, Task
from webapp.lab.removal import Loss, loss_of_deleting
from webapp.lab.versions import digest_of


def source_model(api):
    return get(api, f"lab/sources/{first_source().pk}/model/")


def test_every_method_stands_beside_the_default_on_the_same_faces(api):
    store_examples()
    methods = [{"method": name} for name in METHODS]
    compared = made(api, "comparisons/", {"methods": methods})
    assert [entry["recipe"] and entry["recipe"]["method"] for entry in compared["entries"]] == [None, *METHODS]
    assert {entry["quality"]["faces"] for entry in compared["entries"]} == {sum(compared["tested"].values())} == {9}
    assert all(len(entry["sweep"]["turns"]) == 4 for entry in compared["entries"])
    assert [len(screen["features"]) for screen in compared["screens"]] == [7, 15]
    assert len(compared["entries"][-1]["plane"]["faces"]) == 9

    awe = {"method": "kriging", "added": [{"name": "awe", "valence": 0.6, "arousal": 0.6}]}
    on_joy = {"method": "kriging", "added": [{"name": "glee", "valence": 0.95, "arousal": 0.14}]}
    again = made(api, "comparisons/", {"methods": [*methods, awe, on_joy]})
    assert again["entries"][:-1] == compared["entries"]
    assert awe["added"][0] in again["entries"][-1]["plane"]["expressions"]
    assert "lies exactly on joy" in again["notes"][0] and not again["outdated"]
    store_examples(each=1, seed=1)
    assert get(api, f"lab/comparisons/{again['id']}/")["outdated"]


def test_a_name_counts_its_versions_and_a_file_carries_a_model(api):
    first, second = save_drawing(api, lines=1), save_drawing(api)
    assert [model["title"] for model in listed(api, "lab/models/")] == ["Gate v2", "Gate v1"]
    assert get(api, f"lab/models/{first['id']}/") == first
    assert api.put(f"{API}/lab/models/{first['id']}/", {"name": "Other"}).status_code == 405
    file = download(api, f"lab/models/{second['id']}/model.mien")
    copy = post(api, "models/import/", {**as_file(file), "name": "Copy"}, 201, format="multipart")
    assert (copy["title"], copy["card"]["tree"]) == ("Copy v1", second["card"]["tree"])
    refusal = post(api, "models/import/", as_file(file[:-40]), 422, format="multipart")
    assert refusal["error"] == "This file is not a Mien model file, or it is damaged."


def test_a_worse_or_unmeasured_model_must_be_confirmed_and_can_be_undone(api):
    poor = save_drawing(api, lines=1, name="Poor")
    assert "no held-out examples" in assign(api, poor, confirmed=False).json()["error"]
    store_examples()
    good = save_drawing(api, made(api, "maps/")["id"], lines=2, name="Good")
    assert assign(api, good, confirmed=False).json()["title"] == "Good v1"
    refusal = assign(api, poor, confirmed=False)
    assert refusal.status_code == 409 and "Accuracy falls from 100.0% to" in refusal.json()["error"]
    assert assign(api, poor).json()["title"] == "Poor v1"
    assert api.delete(f"{API}/lab/models/{poor['id']}/").status_code == 409
    back = [api.delete(f"{API}/lab/sources/{first_source().pk}/model/").json() for _ in range(3)]
    assert [step.get("title") for step in back] == ["Good v1", "Default", None]
    assert api.delete(f"{API}/lab/models/{poor['id']}/").status_code == 204
    assert "retired" in assign(api, poor).json()["error"]


def test_a_trial_shows_what_a_new_analysis_then_gives(api, run_jobs, tmp_path):
    clip = upload(api, write_clip(tmp_path / "three.mp4", seconds=2))["id"]
    run_jobs()
    model, reading = save_drawing(api), f"recordings/{clip}/reading/"
    trial = made(api, "trials/", {"model": model["id"], "recording": clip})
    assert trial["present"]["mix"] == [{"label": "joy", "counts": [15, 15]}]
    assert get(api, reading, track=1, t=1)["route"] is None

    assign(api, model)
    api.post(f"{API}/recordings/{clip}/retry/")
    run_jobs()
    readings = get(api, f"recordings/{clip}/readings/")
    labels, counts = np.unique(np.array(readings["labels"])[readings["expression"]], return_counts=True)
    assert {row["label"]: sum(row["counts"]) for row in trial["tried"]["mix"]} == dict(zip(labels, counts, strict=True))
    assert get(api, f"recordings/{clip}/")["model"] == "Gate v1"

    why = get(api, reading, track=1, t=1)
    stored = classifier.load(ModelVersion.objects.get())
    x = stored.space[-1].transform(stored.space[0].from_shapes(np.array([[shape["value"] for shape in why["shapes"]]])))
    plane, last = why["route"]["hyperplane"], why["route"]["steps"][-1]
    distance = x[0] @ [term["weight"] for term in plane["weights"]] + plane["bias"]
    assert distance == pytest.approx(why["score"], abs=0.01)
    assert stored.classifier.leaves(x)[0] == 2 * last["line"] + 1 + (last["side"] == "right")


def test_deleting_a_recording_takes_its_examples_and_the_models_that_hold_them(
    api, recording, photo, django_capture_on_commit_callbacks
):
    store_examples(each=4, recording=recording)
    store_examples(each=4, seed=1)
    laid_out = made(api, "maps/")
    drawn, holding = save_drawing(api, laid_out["id"], 2, "Drawn"), save_trained(api, name="Kriging")
    exported = f"lab/models/{holding['id']}/model.mien"
    assert api.get(f"{API}/{exported}?anonymous=true").status_code == 409
    post(api, "models/import/", {**as_file(download(api, exported)), "name": "Copy"}, 201, format="multipart")
    for model in (drawn, holding):
        assign(api, model)
    under_way = Recording.objects.get(pk=upload(api, photo)["id"])
    assert classifier.model_of(under_way).name == "Kriging v1"
    files = list(ModelVersion.objects.filter(holds_examples=True).values_list("stored_as", flat=True))
    loss = Loss(12, ["Kriging v1", "Copy v1"], sources=[recording.source_id])
    assert len(files) == 3 and loss_of_deleting([recording]) == loss

    with django_capture_on_commit_callbacks(execute=True):
        assert api.delete(f"{API}/recordings/{recording.pk}/").status_code == 204
    assert Example.objects.count() == 12 and not any(map(default_storage.exists, files))
    retired = {model["title"]: bool(model["retired_at"]) for model in listed(api, "lab/models/")}
    assert retired == {"Drawn v1": False, "Kriging v1": True, "Copy v1": True}
    assert source_model(api)["title"] == "Default"
    assert "examples were deleted" in api.get(f"{API}/lab/maps/{laid_out['id']}/").json()["error"]
    with pytest.raises(InputError, match="retired"):
        classifier.model_of(under_way)


def test_examples_follow_their_recording_and_keep_their_source_alive(api, client_of, recording):
    store_examples(recording=recording)
    here, other = client_of("analyst", sources=[recording.source]), Source.objects.create(name="Car park")
    task = work(here, "maps/", {"source": recording.source_id})
    api.patch(f"{API}/recordings/{recording.pk}/", {"source": other.pk})
    assert listed(here, "lab/examples/") == []
    assert here.get(f"{API}/lab/maps/{task['id']}/").status_code == 409
    store_examples(each=1, seed=1)
    assert "still has examples" in api.delete(f"{API}/sources/{recording.source_id}/").json()["error"]


def test_a_method_or_model_that_is_named_twice_counts_once(api):
    twice = {"methods": [{"method": name} for name in METHODS] * 2, "models": [save_drawing(api, lines=1)["id"]] * 13}
    asked = Task.objects.get(pk=post(api, "comparisons/", twice, 202)["id"]).arguments
    assert ([recipe["method"] for recipe in asked["methods"]], len(asked["models"])) == (list(METHODS), 1)
    many = [{"method": "kriging", "added": [{"name": f"e{n}", "valence": 0, "arousal": 1}]} for n in range(13)]
    assert "at most 12 methods; remove" in post(api, "comparisons/", {"methods": many}, 400)["error"]


def test_a_fear_only_model_has_one_accuracy_and_is_not_called_better(api):
    store_examples()
    recipe = {"method": "distances", "classifier": "fear-network"}
    default, entry = made(api, "comparisons/", {"methods": [recipe]})["entries"]
    model = post(api, "models/", {"name": "Fear", "draft": entry["model"]}, 201)
    change = get(api, f"lab/sources/{first_source().pk}/difference/", model=model["id"])
    assert change["proposed"]["quality"]["accuracy"] == entry["quality"]["accuracy"]
    assert change["present"]["quality"]["accuracy"] == default["quality"]["accuracy"]
    assert change["needs_confirming"] and "Fear v1 only tells fear from other expressions" in change["sentence"]


def rewritten(content, path, **header):
    path.write_bytes(content)
    before, arrays = read_model_file(path)
    write_model_file(path, {key: value for key, value in (before | header).items() if value is not None}, arrays)
    return path.read_bytes()


@pytest.mark.parametrize("method", ["default", "kriging"])
def test_an_imported_model_keeps_its_name_and_its_card(api, tmp_path, method):
    store_examples()
    model = save_trained(api, method)
    file = download(api, f"lab/models/{model['id']}/model.mien")
    from_elsewhere = rewritten(file, tmp_path / "model.mien", name="North door v3")
    for content, title in ((file, "Gate v2"), (from_elsewhere, "North door v1")):
        copy = post(api, "models/import/", as_file(content), 201, format="multipart")
        assert copy["title"] == title and copy["card"]["origin"].startswith(model["card"]["origin"])
        assert {**copy["card"], "origin": ""} == {**model["card"], "origin": ""}


def test_a_damaged_card_is_refused(api, tmp_path):
    model = save_drawing(api, lines=1)
    whole, file = model["card"], download(api, f"lab/models/{model['id']}/model.mien")
    no_number = {**whole["quality"], "calibration_error": float("nan")}
    for card in ("text", {"origin": "Drawn"}, {**whole, "learned": {"\0": 1}}, {**whole, "quality": no_number}):
        damaged = as_file(rewritten(file, tmp_path / "model.mien", card=card))
        assert "card is damaged" in post(api, "models/import/", damaged, 422, format="multipart")["error"]


def test_a_file_without_a_card_gets_that_of_its_original(api, tmp_path):
    model = save_drawing(api, lines=1)
    file = rewritten(download(api, f"lab/models/{model['id']}/model.mien"), tmp_path / "model.mien", card=None)
    assert post(api, "models/import/", as_file(file), 201, format="multipart")["card"]["quality"] is None
    ModelVersion.objects.filter(pk=model["id"]).update(sha256=digest_of(tmp_path / "model.mien"))
    copy = post(api, "models/import/", as_file(file), 201, format="multipart")
    assert copy["card"]["quality"] == model["card"]["quality"]


@pytest.mark.parametrize("faces", [3, 300])
def test_a_zip_of_faces_is_called_no_model(api, faces):
    file = as_file(zip_of({f"joy/{number}.png": "x" for number in range(faces)}))
    refusal = post(api, "models/import/", file, 422, format="multipart")["error"]
    assert refusal == "This file is a zip of other files, not a Mien model file."


def test_deleting_an_example_says_which_sources_lose_their_model(api):
    store_examples(each=4)
    assign(api, save_trained(api))
    for held_out, sources in ((False, [first_source().pk]), (True, [])):
        one = Example.objects.filter(held_out=held_out)[0].pk
        assert post(api, "examples/delete/", {"ids": [one], "dry_run": True})["sources"] == sources
