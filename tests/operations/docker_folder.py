"""What Docker would make of docker/, found out with its own client programs and no engine."""

import json
import os
import shutil
import subprocess

from docker.utils.build import exclude_paths

from tests import services
from tests.needs import need
from tests.server import ROOT

SECRETS = {"POSTGRES_PASSWORD": "one", "S3_SECRET_KEY": services.SECRET_KEY, "MIEN_SECRET_KEY": "three"}


def build_context(root, folder):
    """Copies exactly what the ignore file lets through."""
    lines = (root / "docker/Dockerfile.dockerignore").read_text().splitlines()
    for name in exclude_paths(str(root), [line for line in lines if not line.startswith("#")]):
        if (root / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(root / name, folder / name)


def compose_file(**settings):
    def compose(*arguments):
        environment = {"PATH": os.environ["PATH"], **SECRETS, **settings}
        return subprocess.check_output(["docker-compose", *arguments], env=environment, text=True)

    usable = shutil.which("docker-compose") and not compose("version", "--short").startswith("1.")
    need(usable, "needs docker-compose, version 2 or later")
    return json.loads(
        compose("--file", ROOT / "docker/compose.yaml", "--env-file", os.devnull, "config", "--format=json")
    )
