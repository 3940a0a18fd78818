"""Which way a face is turned."""

import numpy as np

from emotions.faces.mesh import LEFT_EYE_CORNER, RIGHT_EYE_CORNER

_RIGHT_CHEEK, _LEFT_CHEEK, _FOREHEAD, _CHIN = 234, 454, 10, 152


def axes_of(meshes: np.ndarray) -> np.ndarray:
    """(n, 3, 3): each face's own across, down and backwards, as rows of unit length."""
    across = meshes[:, LEFT_EYE_CORNER] + meshes[:, _LEFT_CHEEK] - meshes[:, RIGHT_EYE_CORNER] - meshes[:, _RIGHT_CHEEK]
    across /= np.linalg.norm(across, axis=1, keepdims=True)
    down = meshes[:, _CHIN] - meshes[:, _FOREHEAD]
    down -= across * (down * across).sum(axis=1, keepdims=True)
    down /= np.linalg.norm(down, axis=1, keepdims=True)
    return np.stack([across, down, np.cross(across, down)], axis=1)


def pose_of(meshes: np.ndarray) -> np.ndarray:
    """(n, 3): yaw, pitch and roll in degrees, all 0 for an upright face that looks into the camera."""
    across, down, _ = axes_of(meshes).transpose(1, 2, 0)
    radians = [np.arcsin(across[2].clip(-1, 1)), np.arcsin(down[2].clip(-1, 1)), np.arctan2(across[1], across[0])]
    return np.degrees(np.stack(radians, axis=1))


def face_front(meshes: np.ndarray) -> np.ndarray:
    """The meshes centred, turned to the front, and scaled so that the outer corners of the eyes are 1 apart."""
    eyes = meshes[:, LEFT_EYE_CORNER] - meshes[:, RIGHT_EYE_CORNER]
    turned = meshes @ (axes_of(meshes).transpose(0, 2, 1) / np.linalg.norm(eyes, axis=1)[:, None, None])
    return turned - np.einsum("npc->nc", turned)[:, None] / meshes.shape[1]


def proportion_of(meshes: np.ndarray) -> np.ndarray:
    """(n,): each face's width over its height, whichever way it is turned."""
    across, down = meshes[:, _LEFT_CHEEK] - meshes[:, _RIGHT_CHEEK], meshes[:, _CHIN] - meshes[:, _FOREHEAD]
    return np.linalg.norm(across, axis=1) / np.linalg.norm(down, axis=1)
