import csv

import numpy as np
from click.testing import CliRunner
from PIL import Image

from emotions.commands.markers import markers
from emotions.media.base import Frame
from emotions.media.copies import write_h264
from emotions.methods.markers import follow_markers


def drifting(portrait, count, start=0):
    return [Frame((start + step) / 10, np.roll(portrait, (step, 2 * step), (0, 1))) for step in range(count)]


def test_markers_move_with_the_picture(portrait):
    found = list(follow_markers(drifting(portrait, 10)))
    assert [item.face for item in found] == [1] * 10
    np.testing.assert_allclose(found[-1].points - found[0].points, [(18, 9)] * 9, atol=0.3)


def test_a_face_that_is_lost_ends_and_is_placed_anew(portrait):
    blank = [Frame(step / 10, np.zeros_like(portrait)) for step in (3, 4)]
    found = list(follow_markers(drifting(portrait, 3) + blank + drifting(portrait, 2, start=20)))
    assert [(item.t, item.face) for item in found] == [(0, 1), (0.1, 1), (0.2, 1), (2, 2), (2.1, 2)]


def test_a_newcomer_gets_markers_while_another_face_is_followed(portrait):
    alone, both = np.hstack([portrait, np.zeros_like(portrait)]), np.hstack([portrait, portrait])
    found = follow_markers([Frame(0, alone), Frame(1, both), Frame(2, both)])
    assert [(item.t, item.face) for item in found] == [(0, 1), (1, 1), (1, 2), (2, 1), (2, 2)]


def test_the_command_saves_them_as_csv(portrait, tmp_path):
    write_h264(drifting(portrait, 6), tmp_path / "clip.mp4")
    result = CliRunner().invoke(markers, [str(tmp_path / "clip.mp4"), "--out", str(tmp_path / "markers.csv")])
    assert result.exit_code == 0, result.output
    rows = list(csv.DictReader((tmp_path / "markers.csv").read_text().splitlines()))
    assert [float(row["t"]) for row in rows] == [0, 0.1, 0.2, 0.3, 0.4, 0.5]
    assert round(float(rows[-1]["m1_x"]) - float(rows[0]["m1_x"])) == 10
    assert 0 < float(rows[0]["circle_area_m1_m2_C"]) < float(rows[0]["area_m1_m2_C"])


def test_the_command_says_when_there_is_no_face(tmp_path):
    Image.new("RGB", (200, 200)).save(tmp_path / "wall.png")
    result = CliRunner().invoke(markers, [str(tmp_path / "wall.png"), "--out", str(tmp_path / "markers.csv")])
    assert (result.exit_code, result.output) == (1, "Error: No face was found in wall.png.\n")
