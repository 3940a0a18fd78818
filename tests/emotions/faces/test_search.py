from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emotions.faces import detector, finder
from emotions.faces.finder import FaceFinder
from emotions.faces.follower import Effort, Follower
from emotions.faces.mesh import places_of
from emotions.media.base import Frame
from tests.footage import picture

SIZE = (1280, 720)


@pytest.fixture
def tiles_at(monkeypatch):
    """Follows faces for some seconds, and gives the tiles searched and the faces' places at each sample."""
    searched, detect_in = [], detector._detect_in
    monkeypatch.setattr(detector, "_detect_in", lambda tile: searched.append(tile) or detect_in(tile))

    def follow(seconds, faces_at):
        follower, tiles, places = Follower(FaceFinder(), Effort()), Counter(), {}
        for t in (np.arange(seconds * 5) / 5).round(1).tolist():
            searched.clear()
            places[t] = places_of(follower.update(Frame(t, picture(faces_at(t), SIZE))).meshes)
            tiles[t] = len(searched)
        return tiles, places

    return follow


@pytest.mark.parametrize("width", [36, 70, 220])
def test_a_face_that_was_hidden_is_found_again_at_once_by_a_search_of_its_own_place(tiles_at, width):
    tiles, places = tiles_at(2, lambda t: [(200, 200, 60)] + [(900, 400, width)] * (not 0.3 < t < 0.7))
    assert [len(places[t]) for t in (0.2, 0.4, 0.6, 0.8)] == [2, 1, 1, 2]
    assert [tiles[t] for t in (0.2, 0.4, 0.6, 0.8)] == [0, 1, 1, 1]


def test_whoever_follows_a_newcomer_through_the_door_is_found_at_once(tiles_at):
    _, places = tiles_at(2, lambda t: [(600, 300, 44)] * (t > 0.5) + [(690, 290, 44)] * (t > 1.3))
    assert [len(places[t]) for t in (1.2, 1.4)] == [1, 2]


def test_when_the_camera_jumps_everybody_is_found_again_at_once(tiles_at):
    seats = [(x, y) for x in range(100, 1100, 320) for y in (120, 350, 580)]
    _, places = tiles_at(1, lambda t: [(x + 150 * (t > 0.3), y, 44) for x, y in seats])
    assert [len(found) for found in places.values()] == [len(seats)] * 5


def test_people_who_only_sway_cost_few_tiles_and_a_newcomer_beside_them_is_still_found_within_a_second(tiles_at):
    def faces_at(t):
        return [(x + 5 * np.sin(2 * t + x), 360, 50) for x in range(100, 1280, 200)] + [(590, 350, 32)] * (t > 6.1)

    tiles, places = tiles_at(8, faces_at)
    assert sum(count for t, count in tiles.items() if 0 < t <= 6) < tiles[0]
    assert [len(places[t]) for t in (6.0, 7.0)] == [6, 7]


def test_a_doubtful_hit_that_the_mesh_refused_rests_for_a_few_seconds(monkeypatch):
    tried, settle_mesh = [], finder.settle_mesh
    monkeypatch.setattr("emotions.faces.search.detect", lambda tiles: np.array([[50, 50, 40, 0, 0.3]]))
    monkeypatch.setattr(finder, "settle_mesh", lambda *arguments: tried.append(t) or settle_mesh(*arguments))
    follower = Follower(FaceFinder(), Effort())
    for t in range(6):
        follower.update(Frame(t, np.full((200, 200, 3), 100 + 20 * t, np.uint8)))
    assert tried == [0, 4]


@given(
    st.tuples(st.integers(8, 1500), st.integers(8, 900)),
    st.lists(st.tuples(st.floats(0, 0.99), st.floats(0, 0.99), st.floats(8, 900)), min_size=1, max_size=12),
)
def test_every_place_lies_in_a_tile_around_it(size, shares):
    places = np.array(shares) * (*size, 1)
    tiles = list(detector.tiles_around(np.zeros((size[1], size[0], 3), np.uint8), 0.625, places))
    assert len(tiles) <= len(places)
    assert all(max(tile.rgb.shape[:2]) <= 192 for tile in tiles)
    assert all(any(tile.holds_any(place[None]) for tile in tiles) for place in places)
