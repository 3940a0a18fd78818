import cv2
import numpy as np
import pytest
from skimage import data

from emotions.faces.crops import cut_faces
from emotions.faces.follower import Effort
from emotions.inference import follow, read_faces
from emotions.media.base import Frame
from emotions.readings import OBSTACLES
from tests.footage import SIZE, picture


@pytest.fixture
def read_through(model):
    """Reads a picture at the place of a face that the mesh has found, as it does on shirts and lettering."""
    (seen,) = follow([Frame(0, picture([(240, 130, 90)]))], model, Effort())

    def read(change):
        rgb = picture([(240, 130, 90)])
        change(rgb, seen.meshes[0, :, :2].astype(int))
        return read_faces([seen._replace(faces=cut_faces(Frame(0, rgb).grey, seen.meshes))], model, SIZE)

    return read


def mask(colour):
    return lambda rgb, points: cv2.fillConvexPoly(rgb, cv2.convexHull(points[[195, 234, 172, 152, 397, 454]]), colour)


def dark_glasses(rgb, points):
    for eye in (159, 386):
        cv2.ellipse(rgb, (points[eye] + (0, 3)).tolist(), (19, 13), 0, 0, 360, (20, 20, 20), -1)


@pytest.mark.parametrize("cover", [mask((150, 190, 215)), mask((25, 25, 25)), mask((245, 245, 245)), dark_glasses])
def test_a_covered_face_is_unreadable(read_through, cover):
    readings = read_through(cover)
    assert (readings.names(), OBSTACLES[readings.obstacle[0]]) == (["unreadable"], "covered")


def test_clear_spectacles_are_no_cover(read_through):
    def spectacles(rgb, points):
        for eye in (159, 386):
            cv2.ellipse(rgb, (points[eye] + (0, 3)).tolist(), (17, 12), 0, 0, 360, (30, 30, 30), 2)

    assert read_through(spectacles).names() == ["joy"]


def lettering(rgb, points):
    rgb[:] = (240, 200, 60)
    cv2.putText(rgb, "BOO", (150, 160), cv2.FONT_HERSHEY_DUPLEX, 3, (90, 20, 20), 12)


@pytest.mark.parametrize("thing", [lettering, lambda rgb, _: np.copyto(rgb, cv2.resize(data.retina(), SIZE))])
def test_what_is_no_face_gets_no_reading(read_through, thing):
    assert len(read_through(thing)) == 0
