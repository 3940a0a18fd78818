"""Tells from the faces whether a camera is on its side or upside down, and whether its picture is squeezed.

The detector stirs at a face that is turned or squeezed. Each of its hits is then tried under every correction, in a
small patch, and votes for the one that makes a clear, upright face of it. A picture with no hit costs one search.
"""

import math
from collections import Counter
from dataclasses import replace

import cv2
import numpy as np

from emotions.faces.crops import cut_faces
from emotions.faces.detector import Tile, all_tiles, detect
from emotions.faces.finder import FaceFinder
from emotions.faces.mesh import Region, settle_mesh
from emotions.faces.motion import has_changed
from emotions.faces.pose import pose_of, proportion_of
from emotions.faces.visibility import BARE, visibility_of
from emotions.media.base import Frame, Media
from emotions.media.corrections import Corrections
from emotions.threads import with_help

_AS_IT_IS = Corrections()
_OTHERS = [Corrections(turn=turn, stretch=stretch) for stretch in (1.0, 2.0, 0.5) for turn in (0, 90, 180, 270)][1:]
_ENOUGH_AS_IT_IS, _FEWEST, _PLENTY = 2, 3, 8  # faces
_LEAD = 3  # how many times the votes of all the others a correction needs
_MOST_HITS = 8  # in one frame
_PATCH, _FACE = 176, 64  # pixels
_MOST_TILT = 35  # degrees
_PROPORTIONS = 0.72, 1.0  # of a face's width to its height; squeezed faces give about 0.65 and 1.15


def corrections_from_faces(media: Media, given: Corrections = _AS_IT_IS) -> Corrections:
    """`given` with the turn and the stretch that this video needs. A photo, and doubtful footage, get neither."""
    votes = _votes(media) if media.info.kind == "video" else Counter()
    found = _winner(votes, _FEWEST) or _AS_IT_IS
    return replace(given, turn=found.turn, stretch=found.stretch)


def turn_for(rolls: np.ndarray) -> int:
    """Degrees clockwise that set the faces of one frame upright, if they are a group that agrees, and else 0."""
    votes = Counter(Corrections(turn=-90 * round(roll / 90) % 360) for roll in rolls.tolist())
    return (_winner(votes, _FEWEST) or _AS_IT_IS).turn


def _votes(media: Media) -> Counter[Corrections]:
    votes, looks = Counter[Corrections](), dict[tuple[float, ...], np.ndarray]()

    def has_moved(tile: Tile) -> bool:
        look = tile.look()
        if tile.position in looks and not has_changed(looks[tile.position], look):
            return False
        looks[tile.position] = look
        return True

    for frame in media.glimpses():
        for hit in detect(filter(has_moved, FaceFinder().tiles_of(frame)))[:_MOST_HITS]:  # so a poster votes once
            votes.update(_vote_of(frame, Region(*hit[:4].tolist())))
            if votes[_AS_IT_IS] >= max(_ENOUGH_AS_IT_IS, votes.total() / 2) or _winner(votes, _PLENTY):
                return votes
    return votes


def _winner(votes: Counter[Corrections], fewest: int) -> Corrections | None:
    return next((one for one, count in votes.items() if count >= max(fewest, _LEAD * (votes.total() - count))), None)


def _vote_of(frame: Frame, region: Region) -> list[Corrections]:
    if _clearness(frame.lit, region):
        return [_AS_IT_IS]
    tried = [_AS_IT_IS, *_OTHERS]
    patches = [_patch(frame.lit, region, one) for one in tried]
    clearness = dict(zip(tried, with_help(_clearness_in, patches), strict=True))
    best = _AS_IT_IS if clearness[_AS_IT_IS] else max(clearness, key=clearness.__getitem__)
    return [best] if clearness[best] else []


def _patch(rgb: np.ndarray, region: Region, corrections: Corrections) -> np.ndarray:
    side = region.size * _PATCH / _FACE * math.sqrt(max(corrections.stretch, 1 / corrections.stretch))
    size = max(round(side / max(corrections.stretch, 1)), 1), max(round(side * min(corrections.stretch, 1)), 1)
    around = cv2.getRectSubPix(rgb, size, (region.x, region.y))
    square = cv2.resize(around, (_PATCH, _PATCH), interpolation=cv2.INTER_AREA if side > _PATCH else cv2.INTER_LINEAR)
    return Corrections(turn=corrections.turn).applied_to(square)


def _clearness_in(patch: np.ndarray) -> float:
    return max((_clearness(patch, Region(*hit[:4].tolist())) for hit in detect(all_tiles(patch, 1))[:1]), default=0.0)


def _clearness(rgb: np.ndarray, region: Region) -> float:
    """How sure the mesh is of a bare, upright face of a usual shape, or 0."""
    if abs(math.degrees(region.angle)) > _MOST_TILT or not (fit := settle_mesh(rgb, region)).sure:
        return 0.0
    meshes = fit.mesh[None]
    if abs(pose_of(meshes)[0, 2]) > _MOST_TILT or not _PROPORTIONS[0] < proportion_of(meshes)[0] < _PROPORTIONS[1]:
        return 0.0
    crops = cut_faces(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), meshes)["crop"]
    return fit.presence if visibility_of(crops)[0, BARE] > 0.9 else 0.0
