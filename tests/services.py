"""Real PostgreSQL, Redis and S3 (SeaweedFS) on loopback. They start when first needed, and end with this process."""

import atexit
import itertools
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

import httpx

from tests.needs import need

SCALED = os.environ.get("MIEN_TEST_DEPLOYMENT") == "scaled"
HOST = "127.0.0.1"
ACCESS_KEY, SECRET_KEY = "tests", "a key for the tests' own server"


def wait_for(condition, what, seconds=240):
    """Poll until `condition()` is true, and return its value."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.05)
    return result


def free_ports(count):
    with ExitStack() as held:
        return [held.enter_context(socket.create_server((HOST, 0))).getsockname()[1] for _ in range(count)]


def program(name):
    """Debian keeps PostgreSQL's programs off the PATH."""
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None)
    need(found, f"needs {name}; CONTRIBUTING.md says how to install the servers of the scaled deployment")
    return str(found)


class Service:
    user = environment = None
    crash = signal.SIGKILL

    def __init__(self):
        self.folder, self.process = Path(tempfile.mkdtemp(prefix="mien-service-")), None
        [self.port] = free_ports(1)
        atexit.register(self.remove)
        self.prepare()
        self.start()

    def prepare(self):
        pass

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.port)) == 0

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, env=self.environment, user=self.user, stdout=log, stderr=log
            )

        def is_up():
            assert self.process.poll() is None, (self.folder / "log").read_text()
            return self.answers()

        wait_for(is_up, type(self).__name__)

    def stop(self):
        """Without warning, as in a power cut."""
        if self.process:
            self.process.send_signal(self.crash)
            self.process.wait()

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder)


class Postgres(Service):
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    crash = signal.SIGQUIT

    def prepare(self):
        shutil.chown(self.folder, self.user or os.geteuid())
        command = [program("initdb"), "data", "--username=mien", "--auth=trust", "--encoding=UTF8", "--no-sync"]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, capture_output=True)

    def command(self):
        return [program("postgres"), "-D", "data", "-h", HOST, "-p", str(self.port), "-k", "", "-F"]

    def url(self, database):
        return f"postgres://mien@{HOST}:{self.port}/{database}"

    def execute(self, statement):
        import psycopg

        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            return connection.execute(statement)

    def answers(self):
        import psycopg

        with suppress(psycopg.OperationalError):
            return bool(self.execute("SELECT 1"))


class Redis(Service):
    def command(self):
        return [program("redis-server"), "--bind", HOST, "--port", str(self.port), "--save", "", "--databases", "256"]


class S3(Service):
    def prepare(self):
        keys = [{"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}]
        identity = {"name": "tests", "credentials": keys, "actions": ["Admin", "Read", "Write", "List"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))

    def port_options(self):
        names = [
            "s3.port.grpc",
            *(f"{part}.port{kind}" for part in ("master", "volume", "filer") for kind in ("", ".grpc")),
        ]
        return [f"-{name}={port}" for name, port in zip(names, free_ports(len(names)), strict=True)]

    def command(self):
        return [
            *(program("weed"), "server", "-dir=.", f"-ip={HOST}", f"-ip.bind={HOST}", "-master.telemetry=false"),
            *("-master.peers=none", "-master.volumeSizeLimitMB=256", "-volume.max=1000", "-volume.minFreeSpace=0"),
            *("-s3", "-s3.config=s3.json", f"-s3.port={self.port}", "-s3.port.iceberg=0", *self.port_options()),
            *("-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"),
        ]

    def answers(self):
        with suppress(httpx.TransportError):
            return httpx.get(f"http://{HOST}:{self.port}/healthz", trust_env=False).is_success


postgres, redis, s3 = cache(Postgres), cache(Redis), cache(S3)
_numbers = itertools.count()


def new_installation():
    """The settings of an empty installation in the scaled deployment."""
    number = next(_numbers)
    postgres().execute(f"CREATE DATABASE mien{number}")
    return {
        "DATABASE_URL": postgres().url(f"mien{number}"),
        "REDIS_URL": f"redis://{HOST}:{redis().port}/{number}",
        "MIEN_S3_URL": f"http://{HOST}:{s3().port}/mien{number}",
        "MIEN_S3_ACCESS_KEY": ACCESS_KEY,
        "MIEN_S3_SECRET_KEY": SECRET_KEY,
        "MIEN_SECRET_KEY": "the tests' secret key, which is as long as a real one would be",
    }


EMBEDDED = {"DATABASE_URL": "", "REDIS_URL": "", "MIEN_S3_URL": "", "MIEN_SECRET_KEY": ""}
