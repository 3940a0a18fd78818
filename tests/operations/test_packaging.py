"""Mien as users install it, outside the checkout. What is committed is what is built."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests import services
from tests.main_job import MainJob
from tests.operations.docker_folder import build_context, compose_file
from tests.server import ROOT, new_server, running_server
from tests.webapp.clips import one_person

pytestmark = [pytest.mark.packaging, pytest.mark.timeout(1200)]


def run(*command, cwd=None, **environment):
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=clean | environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def do_the_main_job(server, folder):
    [track] = MainJob(server, one_person(folder / "clip.mp4", 4)).run()["tracks"]
    assert {sample["expression"] for sample in track["samples"]} == {"joy"}
    page = httpx.get(f"{server.url}/sign-in", trust_env=False).raise_for_status().text
    script = re.search(r'src="(/static/app/[^"]+\.js)"', page)[1]
    assert httpx.get(server.url + script, trust_env=False).raise_for_status().content
    assert "Traceback" not in server.log.read_text()


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The `bin` folder that the image's build stage makes: from a folder of wheels, with `--no-index`."""
    folder = tmp_path_factory.mktemp("image")
    run("git", "clone", "--quiet", ROOT, folder / "clone")
    build_context(folder / "clone", folder / "source")
    stage = (ROOT / "docker/Dockerfile").read_text().split("\nFROM ")[1]
    commands = re.findall(r"^RUN (.+)", stage, re.MULTILINE)
    assert (commands[0] in (ROOT / "docs/deployment.md").read_text(), "--no-index" in commands[-1]) == (True, True)
    for command in commands:
        _, *arguments = shlex.split(command.replace("/opt/mien", str(folder / "mien")))
        run(sys.executable, *arguments, cwd=folder / "source")
    shutil.rmtree(folder / "source")
    return folder / "mien/bin"


def test_an_installation_from_wheels_does_the_main_job(installed, tmp_path):
    with running_server(scaled=False, mien=[installed / "mien"], cwd=tmp_path, PYTHONPATH="") as server:
        do_the_main_job(server, tmp_path)


def test_an_installation_from_git_does_the_main_job(tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "venv/bin/python"]
    run(*pip, "install", "--no-compile", f"git+file://{ROOT}", cwd=tmp_path)
    with running_server(scaled=False, mien=[tmp_path / "venv/bin/mien"], cwd=tmp_path, PYTHONPATH="") as server:
        do_the_main_job(server, tmp_path)


def test_the_compose_file_is_valid_and_its_commands_do_the_main_job(installed, tmp_path):
    """With no Docker engine: its hosts, ports and keys are swapped for those of the tests' own servers."""
    containers = compose_file()["services"]
    web, worker = containers["web"], containers["worker"]
    assert web["environment"] == worker["environment"]
    here = services.new_installation()
    assert here.keys() <= web["environment"].keys()
    [port] = services.free_ports(1)
    ports = {"8000": port, "5432": services.postgres().port, "6379": services.redis().port, "8333": services.s3().port}

    def local(command):
        swaps = {"0.0.0.0": services.HOST, **ports}
        pattern = "|".join(map(re.escape, swaps))
        return [re.sub(pattern, lambda found: str(swaps[found[0]]), word) for word in command]

    path = os.pathsep.join([str(installed), str(Path(services.program("initdb")).parent), os.environ["PATH"]])
    environment = {**web["environment"], **here, "PATH": path, "PYTHONPATH": "", "no_proxy": services.HOST}
    with new_server(scaled=True, mien=[installed / "mien"], cwd=tmp_path, **environment) as server:
        folders = {"web": str(server.data_dir), "worker": str(tmp_path / "worker")}
        for name, folder in folders.items():
            assert containers[name]["command"][0] == "mien"
            server.launch(*local(containers[name]["command"][1:]), MIEN_DATA_DIR=folder).wait_until_it_says(
                "Mien is ready" if name == "web" else "workers are ready"
            )
        server.url = f"http://{services.HOST}:{port}"
        server.api = server.client(server.key("tests", "admin"))
        checks = {name: local(container["healthcheck"]["test"][1:]) for name, container in containers.items()}
        for name, check in checks.items():
            run(*check, **environment, MIEN_DATA_DIR=folders.get(name, ""))
        do_the_main_job(server, tmp_path)
        server.stop()
        for name, folder in folders.items():
            with pytest.raises(AssertionError, match=r"does not run|Connection refused"):
                run(*checks[name], **environment, MIEN_DATA_DIR=folder)
