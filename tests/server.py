"""A real Mien, embedded or scaled, on a free port and a data folder of its own, for tests and benchmarks."""

import os
import re
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil
from websockets.sync.client import connect

from tests.services import EMBEDDED, SCALED, new_installation, wait_for

ROOT = Path(__file__).parents[1]
MIEN = [sys.executable, "-c", "from webapp.cli import main; main()"]
ADMIN = {"username": "admin", "password": "a long enough phrase"}


class Launcher:
    """One `mien serve`, `web` or `worker`."""

    def __init__(self, command, environment, log, cwd):
        self.log, self.begins_at = log, log.stat().st_size if log.exists() else 0
        with log.open("a") as file:
            self.process = subprocess.Popen(command, cwd=cwd, env=environment, stdout=file, stderr=file)

    def said(self, pattern):
        return re.search(pattern, self.log.read_bytes()[self.begins_at :].decode(errors="replace"))

    def wait_until_it_says(self, pattern):
        def has_said():
            assert self.process.poll() is None, self.log.read_text()
            return self.said(pattern)

        return wait_for(has_said, "the server to start")

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True) if self.process.poll() is None else []

    def stop(self):
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGINT)
            try:
                self.process.wait(60)
            finally:
                self.process.kill()


class Server:
    """
    url: such as http://127.0.0.1:49152, which stays the same after `stop()` and `start()`
    setup_url: the one-time link, or None once the administrator exists
    api: an httpx client for /api/v1/ with an administrator's key
    scaled: `mien web` and `mien worker` on real services and separate folders; by default MIEN_TEST_DEPLOYMENT says
    """

    def __init__(self, folder, scaled=SCALED, mien=MIEN, cwd=ROOT, **environment):
        self.data_dir, self.log = Path(folder) / "data", Path(folder) / "server.log"
        deployment = new_installation() if scaled and "DATABASE_URL" not in environment else EMBEDDED
        own = {"MIEN_DATA_DIR": str(self.data_dir), "MIEN_TIME_ZONE": "UTC"}
        self.environment = {**os.environ, **deployment, **own, **environment}
        self.scaled, self.mien, self.cwd = scaled, mien, cwd
        self.port, self.launchers, self.api = 0, [], None

    def launch(self, *arguments, **environment):
        self.launchers.append(Launcher([*self.mien, *arguments], self.environment | environment, self.log, self.cwd))
        return self.launchers[-1]

    def start(self, key=None):
        self.launchers = []
        web = self.launch("web" if self.scaled else "serve", "--port", str(self.port))
        if self.scaled:
            self.launch("worker", MIEN_DATA_DIR=f"{self.data_dir}-of-workers").wait_until_it_says("workers are ready")
        self.url, port = web.wait_until_it_says(r"ready at (http://\S+:(\d+))/").groups()
        self.port, self.process = int(port), web.process
        link = web.said(r"http://\S+/setup\?token=\S+")
        self.setup_url = link and link[0]
        self.api = self.api or self.client(key or self.key("tests", "admin"))

    def stop(self):
        """As Ctrl-C does."""
        for launcher in self.launchers:
            launcher.stop()

    def kill(self):
        """Every process at once, as in a power cut."""
        children = [child for launcher in self.launchers for child in launcher.children()]
        for process in [*(launcher.process for launcher in self.launchers), *children]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        for launcher in self.launchers:
            launcher.process.wait()
        psutil.wait_procs(children, 60)  # one that was writing to the disk holds the port until that is done

    def run(self, *command):
        """Run a command on this server's data folder, and return what it printed."""
        done = subprocess.run(command, cwd=self.cwd, env=self.environment, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def children(self, role=None):
        """The launcher's processes: all, or those of one lane, or "web"."""
        found = []
        for child in (child for launcher in self.launchers for child in launcher.children()):
            with suppress(psutil.NoSuchProcess):
                found += [child] if child.name().startswith(f"mien {role or ''}") else []
        return found

    def socket(self, path, headers=None):
        """A WebSocket, by default with the administrator's key."""
        headers = {"Authorization": self.api.headers["Authorization"]} if headers is None else headers
        return connect(
            f"ws://127.0.0.1:{self.port}/api/v1/{path}",
            additional_headers=headers,
            proxy=None,
            max_size=None,
            open_timeout=120,
        )

    def key(self, name, role="reviewer"):
        return self.run(*self.mien, "key", name, "--role", role)

    def client(self, key=None):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        return httpx.Client(base_url=f"{self.url}/api/v1/", headers=headers, timeout=120, trust_env=False)

    def create_admin(self):
        """Use the one-time link to create ADMIN. Returns the cookies of the signed-in session."""
        with self.client() as browser:
            browser.get("session/")
            form = {**ADMIN, "token": self.setup_url.partition("token=")[2]}
            browser.post("setup/", json=form, headers={"X-CSRFToken": browser.cookies["csrftoken"]}).raise_for_status()
            self.setup_url = None
            return dict(browser.cookies)

    def upload(self, path, **fields):
        """Returns the new recording's id."""
        with Path(path).open("rb") as file:
            return self.api.post("recordings/", files={"file": file}, data=fields).raise_for_status().json()["id"]

    def get(self, path, **params):
        return self.api.get(path, params=params).raise_for_status().json()

    def wait(self, recording):
        """Returns the recording once its analysis has ended."""

        def ended():
            found = self.get(f"recordings/{recording}/")
            return found["status"] not in ("queued", "running") and found

        return wait_for(ended, f"recording {recording}")


@contextmanager
def new_server(**options):
    """One that has not started yet."""
    with tempfile.TemporaryDirectory(prefix="mien-") as folder:
        server = Server(folder, **options)
        try:
            yield server
        finally:
            server.stop()
            if server.api:
                server.api.close()


@contextmanager
def running_server(**options):
    with new_server(**options) as server:
        server.start()
        yield server
