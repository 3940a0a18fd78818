import os
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import settings
from skimage import data

from emotions.classifiers.files import load_model
from tests.needs import need

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile("mien", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("mien")


def pytest_terminal_summary(terminalreporter):
    """Each reason to skip is told once, where pytest would repeat it for every test."""
    reasons = Counter(report.longrepr[2] for report in terminalreporter.stats.get("skipped", []))
    for reason, count in reasons.most_common():
        terminalreporter.write_line(f"{count} skipped: {reason.removeprefix('Skipped: ')}", yellow=True)


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    need((folder / "data").is_dir(), "needs the faces and clips in ../shared, which are not part of the project")
    return folder


@pytest.fixture(scope="session")
def portrait():
    """NASA's public-domain photo of Eileen Collins, who smiles, as scikit-image ships it."""
    return data.astronaut()


@pytest.fixture(scope="session")
def model():
    return load_model()


@pytest.fixture
def closed_folder(monkeypatch):
    """Makes a folder that cannot be listed, even by root."""
    scandir = os.scandir

    def close(folder):
        def refusing(path="."):
            if path == str(folder):
                raise PermissionError(13, "Permission denied")
            return scandir(path)

        folder.mkdir()
        monkeypatch.setattr(os, "scandir", refusing)

    return close
