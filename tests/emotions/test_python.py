"""The engine as a researcher meets it: `from emotions import ...`, and docs/python.md."""

import csv
import doctest
import gc
import inspect
import json
import re
import shlex
import subprocess
import sys
import weakref
import zipfile
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pandas
import pytest
from click.testing import CliRunner
from PIL import Image

import emotions
from emotions import InputError, analyse
from emotions.media.files import open_media
from tests.footage import SIZE, picture, three_people, write_clip
from webapp.cli import main

MANUAL = Path(__file__).parents[2] / "docs/python.md"


@pytest.fixture
def folder(shared, portrait, tmp_path, monkeypatch):
    """The files that the examples name."""
    monkeypatch.chdir(tmp_path)
    Path("gate.mp4").symlink_to(shared / "data/scenes/alarm.mp4")
    Image.fromarray(portrait).save("portrait.jpg")


def test_every_public_name_has_an_example_that_runs(folder):
    public = {name: getattr(emotions, name) for name in emotions.__all__}
    members = {name: getattr(emotions.Analysis, name) for name in ("readings", "to_pandas", "summary", "plot")}
    names = {**public, "result": analyse("gate.mp4")}
    for name, thing in {"emotions": emotions, **public, **members}.items():
        test = doctest.DocTestParser().get_doctest(inspect.getdoc(thing), names, name, None, None)
        failed, tried = doctest.DocTestRunner(verbose=False).run(test)
        assert tried and not failed, name


def test_all_of_the_manual_is_done_as_it_is_written(folder, capsys):
    text, names = MANUAL.read_text(), {}
    for code in re.findall(r"```python\n(.*?)```", text, re.S):
        exec(code, names)
    printed, result, table = capsys.readouterr().out, names["result"], names["table"]
    assert "4 people on the left" in printed and "['joy'] (1, 468, 3)" in printed
    assert len(table) == len(result.readings) > 2000

    (command,) = re.findall(r"```sh\nmien (.*)\n", text)
    assert CliRunner().invoke(main, [*shlex.split(command), "--json", "out"], catch_exceptions=False).exit_code == 0
    rows, tracks = pandas.read_csv("readings.csv"), pandas.read_csv("tracks.csv")
    pandas.testing.assert_frame_equal(rows[table.columns], table, check_dtype=False, atol=1e-3)
    assert tracks.to_dict("records") == [{"file": "gate.mp4", **track} for track in result.summary()]
    assert tracks.readings.tolist() == table.groupby("track").size().tolist()
    named = re.findall(r"`([^`]+)`", "".join(re.findall(r"^\| (`.*?) \|", text.partition("## Columns")[2], re.M)))
    assert len(named) > 20 and set(named) <= {*rows.columns, *tracks.columns}
    for flag, written in zip(result.flags, json.loads(Path("out").read_text())["flags"], strict=True):
        assert all(hasattr(flag, field) for field in written) and flag.alert == written["alert"]

    plot, video = re.findall(r"as `(\w+/gate\.mp4\.[\w.]+)`", text)
    assert (np.asarray(Image.open(plot)) == np.asarray(Image.open("timeline.png"))).all()
    calm, alert = (frame.rgb.astype(int) for frame in open_media(Path(video)).frames_at([3, 11]))
    red = [(np.abs(rgb - (255, 77, 77)).max(axis=2) < 40).sum() for rgb in (calm, alert)]
    assert red[0] < 20 and red[1] > 500


@pytest.mark.parametrize("module", ["emotions", "emotions.errors", "webapp.cli"])
def test_importing_does_not_load_the_engine(module):
    script = f"import sys, {module}; print(*{{'numpy', 'cv2', 'av', 'pandas'}} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip() == b""


def test_with_a_callback_no_reading_is_kept(tmp_path):
    from emotions.analysis import analyse as documented
    from emotions.classifiers.files import load_model

    clip, handed = write_clip(tmp_path / "three.mp4", 3), []
    result = documented(open_media(clip), load_model(), lambda readings, _: handed.append(weakref.ref(readings.box)))
    gc.collect()
    assert documented is analyse and result.tracks == 3 and [piece() for piece in handed] == [None] * 3
    with pytest.raises(InputError, match="were not kept"):
        result.to_pandas()
    assert len(analyse(str(clip)).readings) == len(analyse(clip).readings) == 45


@pytest.mark.parametrize(
    "form",
    [
        lambda rgb: rgb / 255,
        lambda rgb: np.dstack([rgb, np.full(rgb.shape[:2], 255, np.uint8)]),
        lambda rgb: np.asarray(Image.fromarray(rgb).convert("L")),
        lambda rgb: np.asarray(Image.fromarray(rgb).convert("L"))[:, :, None],
        lambda rgb: rgb[..., ::-1].copy()[..., ::-1],
    ],
    ids=["floats", "RGBA", "grey", "one channel", "a view"],
)
def test_an_array_is_read_as_its_picture(portrait, model, form):
    readings = analyse(form(portrait), model).readings
    assert readings.names() == ["joy"]
    assert readings.box == pytest.approx(analyse(portrait, model).readings.box, abs=4)


@pytest.mark.parametrize(
    ("footage", "cause"),
    [
        ("missing.mp4", "no such file"),
        (Path(__file__).parent, "is a directory"),
        (np.zeros((3, 64, 64), np.uint8), r"has \(3, 64, 64\)"),
        (np.zeros((2, 64, 64, 3), np.uint8), "has the shape"),
        (np.zeros((0, 64, 3), np.uint8), "has the shape"),
        (np.zeros(64, np.uint8), "has the shape"),
        (np.broadcast_to(np.uint8(0), (20_000, 20_000, 3)), "megapixels"),
        (np.zeros((64, 64, 3), np.int64), "holds int64"),
        (np.full((64, 64, 3), 255.0), "float64 outside that range"),
        (np.full((64, 64, 3), np.nan), "float64 outside that range"),
        (None, "of type NoneType"),
        (b"\xff\xd8", "of type bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_sentence(footage, cause):
    with pytest.raises(InputError, match=cause):
        analyse(footage)


@pytest.mark.parametrize("side", [1, 64])
def test_a_picture_of_nobody_gives_empty_results(side):
    result = analyse(np.zeros((side, side, 3), np.uint8), landmarks=True)
    table = result.to_pandas()
    assert (len(result.readings), len(table), table.columns[-1], result.summary()) == (0, 0, "z_467", [])
    assert result.plot().axes[1].texts[0].get_text() == "No face was found."


def test_without_pandas_one_sentence_says_what_to_do(portrait, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    result = analyse(portrait)
    assert result.summary()[0]["expression"] == "joy"
    with pytest.raises(InputError, match="pip install pandas"):
        result.to_pandas()


@pytest.mark.parametrize("name", ["uneven.mp4", "uneven.mkv", "uneven.ts"])
def test_frames_have_their_true_numbers_when_the_rate_varies(tmp_path, name):
    stamps = np.cumsum([0, *[33] * 30, *[250] * 4, *[20] * 40]).tolist()
    with av.open(str(tmp_path / name), "w") as file:
        stream = file.add_stream("libx264", options={"bf": "3", "preset": "veryfast"})
        (stream.cctx.width, stream.cctx.height), stream.cctx.pix_fmt = SIZE, "yuv420p"
        stream.time_base = stream.cctx.time_base = Fraction(1, 1000)
        for stamp in stamps:
            frame = av.VideoFrame.from_ndarray(picture(three_people(stamp / 1000)), format="rgb24")
            frame.pts, frame.time_base = stamp, Fraction(1, 1000)
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    readings = analyse(tmp_path / name).readings
    assert readings.frame.max() > 55
    assert np.array(stamps)[readings.frame] / 1000 == pytest.approx(readings.t, abs=1e-3)


def test_landmarks_are_those_of_their_own_row(tmp_path):
    clip = write_clip(tmp_path / "late.mp4", 3, lambda t: three_people(t)[t < 1 : 3 - (t > 2)])
    readings = analyse(clip, landmarks=True).readings
    assert len(set(readings.track)) == 3
    assert readings.landmarks[:, :, :2].min(axis=1) == pytest.approx(readings.box[:, :2], abs=0.01)


def mien(*arguments):
    return CliRunner().invoke(main, ["analyze", *arguments], catch_exceptions=False)


def test_the_csv_has_each_files_rows_and_its_name_as_text(tmp_path, monkeypatch, portrait):
    monkeypatch.chdir(tmp_path)
    write_clip(Path('=SUM(1,"вхід").mp4'), 1)
    Image.fromarray(portrait).save("photo.jpg")
    Path("notes.mp4").write_text("<html>")
    assert mien('=SUM(1,"вхід").mp4', "notes.mp4", "photo.jpg", "--csv", "out", "--summary", "tracks").exit_code == 1
    for name, count in (("out", 15), ("tracks", 3)):
        first, *rows = csv.reader(Path(name).read_text("utf-8").splitlines())
        assert first[0] == "\ufefffile"
        assert [row[0] for row in rows] == ['\'=SUM(1,"вхід").mp4'] * count + ["photo.jpg"]
    (row,) = csv.DictReader(mien("photo.jpg", "--crops", "--csv", "-", "--landmarks").stdout.splitlines())
    assert (row["file"], row["frame"], list(row)[-1]) == ("photo.jpg", "0", "z_467")


def test_a_second_run_neither_reads_nor_replaces_plots_and_videos(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_clip(Path("a.mp4"), 2, lambda t: three_people(t) * (t < 1))
    for _ in range(2):
        assert mien(".", "--plot", ".", "--video", "out", "--csv", "a.csv").stdout.count("3 tracks") == 1
    assert sorted(map(str, Path().rglob("a.mp4?*"))) == [
        *("a.mp4 (2).timeline.png", "a.mp4.timeline.png"),
        *("out/a.mp4 (2).annotated.mp4", "out/a.mp4.annotated.mp4"),
    ]
    frames = open_media(Path("out/a.mp4.annotated.mp4")).frames(None)
    joy = [(np.abs(frame.rgb.astype(int) - (0, 158, 115)).max(axis=2) < 40).sum() > 100 for frame in frames]
    assert joy == [True] * 10 + [False] * 10


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--csv", "a.mp4"], "--csv would overwrite a.mp4"),
        (["--summary", "a.mp4"], "--summary would overwrite a.mp4"),
        (["--csv", "-", "--json", "-"], "cannot both write"),
        (["--landmarks"], "only works together with --csv"),
        (["--csv", "missing/out.csv"], "Cannot write to missing/out.csv"),
    ],
)
def test_bad_options_get_one_sentence(tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    before = write_clip(Path("a.mp4"), 0.2).read_bytes()
    refused = mien("a.mp4", *options)
    assert (refused.exit_code, cause in refused.stderr, Path("a.mp4").read_bytes()) == (1, True, before)


def test_a_path_is_read_as_the_command_reads_it(shared, tmp_path):
    with zipfile.ZipFile(tmp_path / "Gate_20261114214200.zip", "w") as archive:
        archive.write(shared / "data/field/upside-down.mp4", "0001.mp4")
    result = analyse(Path(archive.filename))
    assert [flag.expression for flag in result.flags if flag.alert] == ["fear"]
    assert (result.media.camera, result.media.remarks) == ("Gate", ("The picture was turned the other way up.",))
    with pytest.raises(InputError, match="several recordings; `mien analyze`"):
        analyse(shared / "data/field/two-cameras.mkv")


def test_each_recording_of_a_zip_has_its_own_name_in_every_output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    clip, members = write_clip(tmp_path / "clip.mp4", 1), ("cam1/0001.mp4", "вхід/0001.mp4")
    with zipfile.ZipFile("export.zip", "w") as archive:
        for member in members:
            archive.write(clip, member)
    options = "--csv r.csv --summary t.csv --plot plots --video videos --storyboard boards"
    assert CliRunner().invoke(main, ["analyze", "export.zip", *options.split()]).exit_code == 0
    for table in ("r.csv", "t.csv"):
        assert set(pandas.read_csv(table).file) == {f"export.zip#{member}" for member in members}
        assert Path(table).read_text().startswith("\ufeff")
    for folder, ending in {"plots": ".timeline.png", "videos": ".annotated.mp4", "boards": ""}.items():
        made = sorted(path.name for path in Path(folder).iterdir())
        assert made == [f"export.zip#{camera}_0001.mp4{ending}" for camera in ("cam1", "вхід")]
