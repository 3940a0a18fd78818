import json
import subprocess

import cv2
import numpy as np
import pytest
from skimage import data

from emotions.errors import InputError
from emotions.faces import finder
from emotions.faces.finder import FaceFinder
from emotions.faces.mesh import boxes_of, places_of
from emotions.faces.pose import face_front, pose_of
from emotions.media.base import Frame
from tests import reference
from tests.footage import picture
from tests.needs import need

STOCK_MESH = """
import json, sys, cv2, mediapipe
rgb = cv2.imread(sys.argv[1])[:, :, ::-1].copy()
with mediapipe.solutions.face_mesh.FaceMesh() as mesh:
    mesh.process(rgb)  # the second pass is cut around the first one's landmarks, as ours is
    points = mesh.process(rgb).multi_face_landmarks[0].landmark
print(json.dumps([(p.x * rgb.shape[1], p.y * rgb.shape[0], p.z * rgb.shape[1]) for p in points]))
"""


def find(rgb):
    return FaceFinder().find(Frame(0, rgb))


@pytest.mark.parametrize("degrees", [0, 20])
def test_landmarks_match_the_mediapipe_package(portrait, tmp_path, degrees):
    need(reference.PYTHON.exists(), "needs the mediapipe package: run `python -m tests.reference`")
    rgb = cv2.warpAffine(portrait, cv2.getRotationMatrix2D((224, 120), degrees, 1), (440, 300))
    cv2.imwrite(str(tmp_path / "face.png"), rgb[:, :, ::-1])
    stock = subprocess.run([reference.PYTHON, "-c", STOCK_MESH, tmp_path / "face.png"], capture_output=True, check=True)
    (ours,) = find(rgb)
    errors = np.linalg.norm(ours - json.loads(stock.stdout), axis=1) / boxes_of(ours)[2]
    assert errors.mean() < 0.01
    assert errors.max() < 0.03


@pytest.mark.parametrize("size", [(704, 480), (1920, 1080), (4000, 3000)])
def test_faces_of_32_pixels_are_found_everywhere_and_once(size):
    places = [(x, y, 32) for x in np.linspace(17, size[0] - 17, 9) for y in np.linspace(20, size[1] - 20, 5)]
    found = places_of(find(picture(places, size)))
    assert len(found) == len(places)
    assert max(np.abs(found[:, :2] - place[:2]).max(axis=1).min() for place in places) < 6


@pytest.mark.parametrize("width", [32, 48, 90, 170, 300, 550, 850])
def test_faces_of_every_size_are_found(width):
    (box,) = boxes_of(find(picture([(700, 540, width)], (1500, 1100))))
    assert box[2] == pytest.approx(width, rel=0.12)


@pytest.mark.parametrize(("room", "light"), [(20, 1), (120, 0.12)])
def test_a_lit_face_in_a_dark_room_and_a_dark_face_are_both_found(room, light):
    rgb = picture([(400, 300, 40)], (800, 600))
    rgb[(rgb == 120).all(axis=2)] = room
    assert len(find((rgb * light).astype(np.uint8))) == 1


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (2, 3000), (31, 33)])
def test_odd_shapes_of_picture_hold_no_faces(size):
    assert len(find(picture([], size))) == 0


def test_photos_of_things_hold_no_faces():
    assert [len(find(photo())) for photo in (data.coffee, data.rocket, data.immunohistochemistry)] == [0, 0, 0]


def test_more_faces_than_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr(finder, "MAX_FACES", 2)
    with pytest.raises(InputError, match="More than 2 faces"):
        find(picture([(x, 130, 60) for x in (100, 240, 380)]))


@pytest.mark.parametrize(("axis", "vector"), [(0, (0, -1, 0)), (1, (1, 0, 0)), (2, (0, 0, 1))])
def test_pose_measures_a_known_turn_and_face_front_undoes_it(portrait, axis, vector):
    front = face_front(find(portrait))
    turned = 70 * front @ cv2.Rodrigues(np.radians(25) * np.array(vector))[0].T + 300
    assert pose_of(turned)[0] == pytest.approx(25 * np.eye(3)[axis], abs=0.1)
    assert face_front(turned) == pytest.approx(front, abs=1e-4)
