import contextlib
import json
import subprocess
import sys
import zipfile
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emotions.classifiers import files
from emotions.classifiers.files import load_model, read_model_file, write_model_file
from emotions.classifiers.methods import make_estimator, train_model
from emotions.errors import InputError
from tests.labelled_faces import labelled_faces

KINDS = [
    ("default",),
    ("intervals",),
    ("hyperplane",),
    ("kriging",),
    ("triangles", "tree"),
    ("triangles", "neighbours"),
    ("distances", "pca-svm"),
    ("distances",),
]


@cache
def trained(kind):
    return train_model(make_estimator(*kind), *labelled_faces(5), "site")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("models") / "site.mien"


def assert_refused_or_working(path):
    try:
        model = load_model(path)
    except InputError:
        return
    judged = model.judge(labelled_faces(2)[0])
    assert judged.contributions.shape == (8, len(model.parts))
    np.testing.assert_allclose(judged.probabilities.sum(axis=1), 1, atol=1e-3)


def test_the_default_model_loads_without_scikit_learn_or_scipy():
    code = """
import sys
import emotions.commands.evaluate, emotions.commands.markers, emotions.commands.train
from emotions.classifiers.files import load_model
load_model()
sys.exit(bool({"sklearn", "scipy", "matplotlib"} & set(sys.modules)))"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_pickle_is_never_opened(path, tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    with path.open("wb") as file:
        np.savez(file, header=json.dumps({"version": 1}), weights=np.array([Trap()]))
    with pytest.raises(InputError, match="not a Mien model"):
        load_model(path)
    assert not (tmp_path / "ran").exists()


def test_a_newer_version_and_a_missing_file_are_named(path):
    write_model_file(path, {"version": 3}, {})
    with pytest.raises(InputError, match="newer version"):
        load_model(path)
    with pytest.raises(InputError, match=r"gone\.mien cannot be opened"):
        load_model(path.with_name("gone.mien"))


def test_the_unpacked_size_is_limited(path, monkeypatch):
    write_model_file(path, {}, {"zeros": np.zeros(2**20)})
    monkeypatch.setattr(files, "MOST_BYTES", 2**22)
    with pytest.raises(InputError, match="unpacks to more"):
        load_model(path)


def test_an_array_that_claims_to_be_huge_is_refused(path):
    write_model_file(path, {}, {})
    with zipfile.ZipFile(path, "a") as packed, packed.open("huge.npy", "w") as member:
        np.lib.format.write_array_header_1_0(member, {"descr": "<f8", "fortran_order": False, "shape": (2**40,)})
    with pytest.raises(InputError, match="damaged"):
        load_model(path)


def test_a_failed_write_leaves_the_earlier_file(tmp_path):
    trained(("intervals",)).save(tmp_path / "site.mien")
    with pytest.raises(ValueError, match="pickle"):
        write_model_file(tmp_path / "site.mien", {}, {"objects": np.array([object()])})
    assert load_model(tmp_path / "site.mien").name == "site"
    assert len(list(tmp_path.iterdir())) == 1


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.floats(0, 1), st.binary(max_size=4), st.booleans())
def test_damaged_bytes(path, where, noise, cut):
    trained(("hyperplane",)).save(path)
    content = path.read_bytes()
    at = int(where * len(content))
    path.write_bytes(content[:at] + noise + (b"" if cut else content[at + len(noise) :]))
    assert_refused_or_working(path)


CHANGES = [
    lambda array: array.ravel()[:-1],
    lambda array: array[..., None],
    lambda array: array[:1],
    lambda array: array.T,
    lambda array: -array - 1,
    lambda array: array * 0,
    lambda array: array + np.int64(1000),
    lambda array: array + 0.5,
    lambda array: array * np.nan,
    lambda array: array.astype(str),
]


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.sampled_from(KINDS), st.integers(0, 99), st.sampled_from(CHANGES))
def test_tampered_arrays(path, kind, which, change):
    trained(kind).save(path)
    header, arrays = read_model_file(path)
    name = list(arrays)[which % len(arrays)]
    with contextlib.suppress(IndexError):
        arrays[name] = change(arrays[name])
    write_model_file(path, header, arrays)
    assert_refused_or_working(path)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.sampled_from(KINDS), st.data(), st.sampled_from([None, -1, 10**9, "os.system", "kriging", [], {}, [[1]]]))
def test_tampered_headers(path, kind, data, value):
    trained(kind).save(path)
    header, arrays = read_model_file(path)
    holder = header
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not (holder[key] and isinstance(holder[key], dict | list)):
            break
        holder = holder[key]
    holder[key] = value
    write_model_file(path, header, arrays)
    assert_refused_or_working(path)
