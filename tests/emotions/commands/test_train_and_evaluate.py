import json

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from emotions.classifiers.files import load_model
from emotions.commands.analyze import analyze
from emotions.commands.evaluate import evaluate
from emotions.commands.markers import markers
from emotions.commands.train import train
from emotions.methods.catalogue import METHODS
from tests.footage import write_clip
from tests.labelled_faces import cutout, write_folder


def run(command, *arguments, status=0):
    result = CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = write_folder(tmp_path_factory.mktemp("faces"))
    rows = [f"{name}/{number}.png;{name};person {number // 2}" for name in ("Happy", "neutral") for number in range(4)]
    (folder / "faces.csv").write_text("\n".join(["File;Emotion;Subject", *rows]))
    return folder


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_trains_and_drives_an_analysis(method, folder, portrait, tmp_path):
    run(train, folder, "--crops", "--method", method, "--out", "site.mien", "--split", "none")
    Image.fromarray(portrait).save("photo.png")
    run(analyze, "photo.png", "--model", "site.mien", "--json", "out.json")
    [track] = json.loads((tmp_path / "out.json").read_text())["tracks"]
    assert sum(track["samples"][0]["probabilities"].values()) == pytest.approx(1, abs=0.01)


def test_training_reports_on_held_out_faces_as_a_table_json_and_plots(folder, tmp_path):
    options = ("--method", "triangles", "--classifier", "parzen", "--json", "report.json", "--plots", "plots")
    output = run(train, folder, "--crops", "--out", "site.mien", *options)
    report = json.loads((tmp_path / "report.json").read_text())
    assert "4 folds" in report["tested"]
    assert report["results"]["all faces"]["confusion"] == {"labels": ["neutral", "joy"], "counts": [[4, 0], [0, 4]]}
    assert all(words in output for words in ("100.0% (67.6-100.0)", "post-test odds +", "30 degrees", "ANOVA"))
    pictures = {path.stem: Image.open(path).format for path in (tmp_path / "plots").iterdir()}
    assert pictures == dict.fromkeys(("confusion", "reliability", "pose", "anova"), "PNG")


@pytest.mark.parametrize(("split", "folds"), [("k-fold", 2), ("leave-one-out", 8), ("leave-subjects-out", 2)])
def test_evaluating_with_a_split_fits_the_models_method_again(folder, split, folds):
    run(train, folder, "--crops", "--method", "kriging", "--out", "site.mien", "--split", "none")
    assert f"each of {folds} folds" in run(
        evaluate, folder / "faces.csv", "--crops", "--model", "site.mien", "--split", split
    )


def test_the_shipped_model_is_measured_by_default(folder, model):
    output = run(evaluate, folder)
    assert "expected calibration error" in output
    assert f"answered, at a probability of {model.answer_above:.2f}" in output


def test_an_added_expression_is_a_label_in_training_and_in_evaluation(tmp_path):
    write_folder(tmp_path / "faces", ("neutral", "Pain"))
    run(train, "faces", "--crops", "--method", "kriging", "--add-expression", "pain=-0.9,0.1", "--out", "site.mien")
    assert load_model(tmp_path / "site.mien").labels[-1] == "pain"
    assert "pain" in run(evaluate, "faces", "--crops", "--model", "site.mien")


def test_a_model_that_cannot_be_tested_is_still_written(tmp_path):
    write_folder(tmp_path / "faces")
    rows = [f"faces/{name}/{number}.png,{name},me" for name in ("Happy", "neutral") for number in range(4)]
    (tmp_path / "me.csv").write_text("\n".join(["path,label,subject", *rows]))
    assert "one subject" in run(train, "me.csv", "--crops", "--method", "intervals", "--out", "me.mien")
    assert load_model(tmp_path / "me.mien").name == "me"


def test_ferplus_is_learned_from_training_and_tested_by_the_protocol(tmp_path):
    names = ["neutral", "happiness", "surprise", "sadness", "anger", "disgust", "fear", "contempt", "unknown", "NF"]
    each = np.eye(10, dtype=int)
    training = [10 * each[0]] * 3 + [10 * each[1]] * 2 + [4 * each[1] + 6 * each[7], 10 * each[9]]
    test = [6 * each[1] + 4 * each[0], 10 * each[2], 5 * each[0] + 5 * each[8], 10 * each[7], 10 * each[0]]
    grey = cv2.cvtColor(cutout(), cv2.COLOR_RGB2GRAY)
    np.savez(
        "ferplus.npz",
        images=[cv2.resize(grey[shift:], (48, 48), interpolation=cv2.INTER_AREA) for shift in range(12)],
        votes=training + test,
        vote_names=names,
        usage=["Training"] * 7 + ["PublicTest"] * 5,
        repeat=np.arange(12) == 11,
    )
    assert "fitted to 6 faces" in run(train, "ferplus.npz", "--method", "distances", "--out", "m", "--json", "r")
    results = json.loads((tmp_path / "r").read_text())["results"]
    assert {view: list(found["classes"]) for view, found in results.items()} == {
        "five classes": ["joy"],
        "seven classes": ["joy", "surprise"],
    }


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--method triangles --classifier linear", 1, 'no classifier "linear"; use one of forest'),
        ("--method intervals --features pixels", 1, "no choice of features"),
        ("--method intervals --add-expression pain=0,1", 1, "Only kriging"),
        ("--method kriging --add-expression pain", 2, "such as pain=-0.8,0.2"),
        ("--method kriging --split leave-subjects-out", 1, "column headed subject"),
        ("--method kriging --json missing/report.json", 2, "folder missing does not exist"),
        ("--method kriging --json site.mien", 2, "two different files"),
    ],
)
def test_a_wrong_option_gets_a_sentence(folder, options, status, message):
    assert message in run(train, folder, "--crops", "--out", "site.mien", *options.split(), status=status)


def test_too_few_examples_are_named(tmp_path):
    write_folder(tmp_path / "faces", each=2)
    assert "joy has 2" in run(train, "faces", "--crops", "--method", "kriging", "--out", "site.mien", status=1)


def test_the_data_are_never_overwritten(folder):
    assert "would overwrite" in run(evaluate, folder / "faces.csv", "--json", folder / "faces.csv", status=2)


def test_an_output_replaces_an_earlier_output_but_never_footage(tmp_path):
    first, second = (write_clip(tmp_path / name, 0.2) for name in ("a.mp4", "b.mp4"))
    assert "would overwrite" in run(markers, "--out", first, second, status=2)
    assert first.read_bytes() == second.read_bytes()
    assert [run(markers, "--out", "markers.csv", clip) for clip in (first, second)] == ["Wrote markers.csv.\n"] * 2


def test_training_says_when_the_model_contains_faces(folder):
    same_file = ("--crops", "--out", "site.mien", "--split", "none")
    said = [run(train, folder, "--method", method, *same_file) for method in ("kriging", "default")]
    assert ["individual faces" in output for output in said] == [True, False]
