"""Django in the test process, with jobs run by hand, and one real server for the tests that need processes."""

import os
import shutil
import tempfile

import django
import pytest

from tests.server import running_server
from tests.services import EMBEDDED, SCALED, new_installation

DATA_DIR = tempfile.mkdtemp(prefix="mien-")
os.environ.update(
    new_installation() if SCALED else EMBEDDED,
    DJANGO_SETTINGS_MODULE="webapp.settings",
    MIEN_DATA_DIR=DATA_DIR,
    MIEN_TIME_ZONE="Europe/Kyiv",
    DJANGO_ALLOW_ASYNC_UNSAFE="1",  # Playwright leaves an event loop running in this thread
)
django.setup()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "db" in item.fixturenames:
            item.add_marker("in_process")


def pytest_xdist_setupnodes():
    del os.environ["DJANGO_SETTINGS_MODULE"]  # else each worker would load it early, with this process's data folder


def pytest_unconfigure():
    shutil.rmtree(DATA_DIR)


@pytest.fixture(scope="session", autouse=True)
def bucket():
    from webapp.ops.server.housekeeping import create_bucket

    create_bucket()


@pytest.fixture(autouse=True)
def quick_passwords(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture
def client_of(db):
    """Makes an API client with a new key, which has the given sources or else all."""
    from rest_framework.test import APIClient

    from webapp.accounts.models import ApiKey

    def make(role, name=None, sources=None):
        secret = ApiKey.issue(name or role, role)
        if sources is not None:
            key = ApiKey.find(secret)
            key.every_source = False
            key.save()
            key.sources.set(sources)
        return APIClient(headers={"Authorization": f"Bearer {secret}"})

    return make


@pytest.fixture
def api(client_of):
    return client_of("admin")


@pytest.fixture
def recording(db):
    """20 seconds of ten people in a row: the first three look afraid from 6 s, and the last three angry from 14 s."""
    from tests.webapp.crowd import store_crowd

    return store_crowd()


@pytest.fixture
def alert(recording):
    return recording.flags.get(alert=True, expression="fear")


@pytest.fixture
def run_jobs(db):
    from tests.webapp.workers import run_jobs

    return run_jobs


@pytest.fixture
def photo(portrait, tmp_path):
    from PIL import Image

    Image.fromarray(portrait).save(tmp_path / "portrait.jpg")
    return tmp_path / "portrait.jpg"


@pytest.fixture(scope="package")
def server():
    with running_server(MIEN_MAX_UPLOAD_MB="200") as server:
        yield server
        assert "Traceback" not in server.log.read_text()
