import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from emotions.commands.analyze import analyze
from emotions.expressions import EXPRESSIONS, NEGATIVE
from tests.footage import write_clip


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        result = CliRunner().invoke(analyze, [*map(str, arguments), "--json", "out.jsonl"], catch_exceptions=False)
        return result, [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]

    return run


def scorer(shared, name, *arguments):
    scored = subprocess.run([sys.executable, shared / "bench" / name, *arguments], capture_output=True, text=True)
    assert scored.returncode == 0, scored.stdout + scored.stderr
    return scored.stdout


def test_a_folder_of_good_and_bad_files(run, tmp_path, portrait):
    (tmp_path / "in/deep").mkdir(parents=True)
    write_clip(tmp_path / "in/deep/вхід 1.mp4")
    Image.fromarray(portrait).save(tmp_path / "in/photo.jpg")
    (tmp_path / "in/notes.mp4").write_text("<html>Sign in</html>")
    (tmp_path / "in/.DS_Store").write_bytes(b"\0\0\0\1Bud1")

    result, (notes, photo, clip) = run("./in", "--storyboard", "boards")

    assert result.exit_code == 1
    assert result.stderr == "./in/notes.mp4: This is a web page, not a video or a photo.\n"
    assert notes == {"file": "./in/notes.mp4", "error": "This is a web page, not a video or a photo."}
    assert photo["media"] == {"kind": "photo", "width": 512, "height": 512, "duration": 0, "truncated": False} | {
        "camera": None,
        "started_at": None,
        "remarks": [],
    }
    ((sample,),) = (track["samples"] for track in photo["tracks"])
    assert (sample["t"], sample["expression"], tuple(sample["probabilities"])) == (0, "joy", EXPRESSIONS)
    assert sum(sample["contributions"].values()) == pytest.approx(sample["score"])
    assert (clip["file"], clip["media"]["duration"], clip["flags"]) == ("./in/deep/вхід 1.mp4", 4, [])
    assert [(track["id"], len(track["samples"])) for track in clip["tracks"]] == [(1, 20), (2, 20), (3, 20)]
    board = tmp_path / "boards/вхід 1.mp4"
    assert len(list(board.glob("*.jpg"))) == len(clip["storyboard"]) == 3
    assert (board / "captions.txt").read_text().startswith("01.jpg  0:00.0  3 people: joy\n")


def test_a_second_run_neither_reads_nor_replaces_its_own_output(run, tmp_path, portrait):
    Image.fromarray(portrait).save(tmp_path / "photo.jpg")
    run(".", "--storyboard", "boards")
    result, documents = run(".", "--storyboard", "boards")
    assert (result.exit_code, len(documents)) == (0, 1)
    assert sorted(path.name for path in (tmp_path / "boards").iterdir()) == ["photo.jpg", "photo.jpg (2)"]


def test_a_photo_says_why_it_has_no_start_time(run, tmp_path, portrait):
    Image.fromarray(portrait).save(tmp_path / "03-04-2026_101500.jpg")
    result, [photo] = run("03-04-2026_101500.jpg")
    [remark] = photo["media"]["remarks"]
    assert result.stdout == f"03-04-2026_101500.jpg: 1 person: joy\n  {remark}\n"


def test_json_never_overwrites_footage(tmp_path):
    first, second = (write_clip(tmp_path / name, 0.2) for name in ("a.mp4", "b.mp4"))
    result = CliRunner().invoke(analyze, ["--json", str(first), str(second)])
    assert (result.exit_code, "would overwrite" in result.output) == (1, True)
    assert first.read_bytes() == second.read_bytes()


def test_crops_are_always_answered(run, tmp_path):
    Image.new("L", (48, 48), 90).save(tmp_path / "blank.png")
    _, (document,) = run("blank.png", "--crops")
    assert document["tracks"][0]["samples"][0]["expression"] in EXPRESSIONS


def test_the_command_starts_without_the_server_or_scikit_learn(tmp_path):
    script = (
        "import sys; from webapp.cli import main\n"
        "try: main(['analyze', sys.argv[1]])\n"
        "finally: print(*{'django', 'celery', 'sklearn', 'scipy', 'torch'} & set(sys.modules), file=sys.stderr)"
    )
    ran = subprocess.run(
        [sys.executable, "-c", script, write_clip(tmp_path / "a.mp4", 1)], capture_output=True, text=True
    )
    assert (ran.returncode, ran.stderr.strip()) == (0, "")


@pytest.mark.parametrize("scene", ["alarm", "calm", "hall"])
def test_scenes(run, shared, scene):
    run(shared / f"data/scenes/{scene}.mp4")
    scorer(shared, "score_scene.py", "out.jsonl", shared / f"data/scenes/{scene}.truth.json")


def test_formats(run, shared):
    run(shared / "data/formats")
    scorer(shared, "score_formats.py", "out.jsonl", shared / "data/formats")


@pytest.mark.parametrize("folder", ["cameras", "real"])
def test_calm_people_on_real_cameras_read_as_calm(run, shared, folder):
    _, documents = run(shared / "data" / folder)
    shown = {
        Path(document["file"]).name: Counter(s["expression"] for track in document["tracks"] for s in track["samples"])
        for document in documents
    }
    assert [flag for document in documents for flag in document["flags"] if flag["alert"]] == []
    assert set(shown.get("one-by-one.mp4", ())) <= {"unreadable"}  # it shows a table, and people's backs
    total = sum(shown.values(), Counter())
    assert total.total() >= {"cameras": 60, "real": 560}[folder]
    assert sum(total[name] for name in NEGATIVE) <= 0.03 * total.total()
    assert total["neutral"] + total["joy"] >= 0.75 * total.total()


def test_a_crowd_of_filmed_actors(run, shared):
    """The short form of `benchmarks.actors`."""
    scorer(shared, "compose_actors.py", shared / "data/actors.zip", "crowd.mp4", "7", "3")
    run("crowd.mp4")
    *figures, false = scorer(shared, "score_actors.py", "out.jsonl", "crowd.truth.json").split()
    bars = {"fear": 0.66, "anger": 1, "named": 1, "shown": 0.55, "backed": 1, "calm": 0.97}
    assert false == "false={}"
    assert all(float(figure.split("=")[1]) >= bar for figure, bar in zip(figures, bars.values(), strict=True)), figures


def test_resting_portraits_read_as_neutral(run, shared):
    _, documents = run(shared / "data/portraits/neutral")
    shown = Counter(track["samples"][0]["expression"] for document in documents for track in document["tracks"])
    assert shown.total() == 102
    assert shown["neutral"] >= 85
    assert sum(shown[name] for name in NEGATIVE) <= 3


def test_footage_in_which_no_group_could_be_read_does_not_say_0_alerts(run, tmp_path):
    write_clip(tmp_path / "one.mp4", 2, lambda t: [(240, 130, 60)] * (t < 1), rate=3)
    result, (document,) = run("one.mp4")
    assert (document["coverage"]["faces"], document["coverage"]["group"]) == (pytest.approx(0.5, abs=0.01), 0)
    assert "No group could be read: there were too few readable people together." in result.stdout
    assert "alert" not in result.stdout
