"""Model files: a zip of one JSON header and NumPy arrays. Loading one never runs code."""

import json
import os
import re
import warnings
import zipfile
from pathlib import Path
from typing import IO, Any

import numpy as np

from emotions.classifiers.base import Model
from emotions.errors import InputError
from emotions.faces.crops import FACE, SIDE

FORMAT_VERSION = 2
DEFAULT_MODEL = Path(__file__).with_name("default.mien")

MOST_BYTES = 256 * 2**20  # unpacked; the usual methods need at most 20 MB
_MOST_ARRAYS = 200
_MOST_HEADER_BYTES = 2**20
_NAME = re.compile(r"[^\x00-\x1f\x7f-\x9f\ud800-\udfff]{0,255}")  # no control characters


def write_model_file(path: Path, header: dict[str, Any], arrays: dict[str, np.ndarray]) -> None:
    """An earlier file of this name is replaced only by a whole new one."""
    contents: dict[str, Any] = {"header": json.dumps({"version": FORMAT_VERSION, **header}), **arrays}
    if sum(np.asarray(array).nbytes for array in contents.values()) > MOST_BYTES - _MOST_HEADER_BYTES:
        raise InputError(f"The model would be larger than {MOST_BYTES // 2**20} MB; fit it to fewer examples.")
    unfinished = path.with_name(f".{os.urandom(8).hex()}.part")
    try:
        with unfinished.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, **contents)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def read_model_file(path: Path) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    try:
        with path.open("rb") as file:
            return unpack_model_file(file, path.name)
    except OSError as error:
        raise InputError(f"{path.name} cannot be opened: {str(error.strerror).lower()}.") from error


def unpack_model_file(file: IO[bytes], name: str) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    try:
        with zipfile.ZipFile(file) as packed:
            members = packed.infolist()
            if "header.npy" not in packed.namelist():
                raise InputError(f"{name} is a zip of other files, not a Mien model file.")
            if len(members) > _MOST_ARRAYS or sum(member.file_size for member in members) > MOST_BYTES:
                raise InputError(f"{name} unpacks to more than a model may: {MOST_BYTES // 2**20} MB.")
            # Only deflate is unpacked in bounded steps, whatever size a member claims.
            plain = all(member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members)
            if not plain or packed.getinfo("header.npy").file_size > _MOST_HEADER_BYTES:
                raise ValueError("not packed as Mien packs")
            arrays = {m.filename.removesuffix(".npy"): np.lib.format.read_array(packed.open(m)) for m in members}
        header = json.loads(arrays.pop("header").item())
        if header["version"] > FORMAT_VERSION:
            raise InputError(f"{name} was made by a newer version of Mien.")
        if not all(array.size and array.dtype.kind in "biuf" and np.isfinite(array).all() for array in arrays.values()):
            raise ValueError("an array holds something other than numbers")
        if header["version"] == 1 and "steps" not in header:
            arrays = _from_version_1(header, arrays)
    except InputError:
        raise
    except Exception as error:  # zip, NumPy and JSON each have many ways to refuse
        raise InputError(f"{name} is not a Mien model file, or it is damaged.") from error
    return header, arrays


def _from_version_1(header: dict[str, Any], arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Towers that say nothing of motion were fitted to a site, which has taught them an unknown part of the lean."""
    usual, shipped = read_model_file(DEFAULT_MODEL)
    motion = {"lean": shipped["lean"] * np.float32(0.4), "usual_rest": shipped["usual_rest"]}
    was_set = header["answer_above"] != usual["answer_above"]
    above = np.array(header["answer_above"], np.float32) if was_set else shipped["answer_above_in_motion"]
    return {**arrays, **motion, "answer_above_in_motion": above}


def load_model(path: str | os.PathLike[str] | None = None) -> Model:
    """The model in a file from `mien train` or the lab, or the one that Mien ships.

    >>> analyse("portrait.jpg", load_model()).readings.names()
    ['joy']
    """
    if path is None:
        return _build(*read_model_file(DEFAULT_MODEL))
    path = Path(path)
    header, arrays = read_model_file(path)
    try:
        with warnings.catch_warnings(action="ignore"):
            model = _build(header, arrays)
            _try_out(model)
    except ImportError:
        raise
    except Exception as error:  # whatever parts that do not fit together may raise
        _try_out(load_model())  # if the shipped model fails too, the fault is the installation's
        raise InputError(f"{path.name} is damaged: its parts do not make a working model.") from error
    return model


def _build(header: dict[str, Any], arrays: dict[str, np.ndarray]) -> Model:
    # Imported here, so that the default model starts without scikit-learn.
    if "steps" in header:
        from emotions.classifiers.method_model import MethodModel

        return MethodModel.from_file(header, arrays)
    from emotions.classifiers.towers import TowerModel

    return TowerModel(header, arrays)


def _try_out(model: Model) -> None:
    """Judge made-up faces, so that a file fails now rather than in the middle of an analysis."""
    names = (model.name, *model.labels, *model.parts)
    named = all(_NAME.fullmatch(name) for name in names)
    if not named or len(set(model.labels)) < len(model.labels) or not 0 <= model.answer_above <= 1:
        raise ValueError("the header is not sound")
    random, faces = np.random.default_rng(0), np.empty(3, FACE)
    faces["crop"], faces["mesh"] = (
        random.integers(0, 256, faces["crop"].shape),
        SIDE * random.random(faces["mesh"].shape),
    )
    judged = model.judge(faces)
    finite = all(np.isfinite(column).all() for column in vars(judged).values())
    if not finite or not np.allclose(judged.probabilities.sum(axis=1), 1, atol=1e-3):
        raise ValueError("it gives no probabilities")
