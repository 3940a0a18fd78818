"""The quick checks of docker/. test_packaging.py has those that install Mien."""

import os
import re
import subprocess

import httpx
import pytest

from tests import services
from tests.needs import need
from tests.operations.docker_folder import build_context, compose_file
from tests.server import ROOT, wait_for
from webapp.accounts.oidc import provider

NOT_FOR_DOTENV = {"MIEN_DATA_DIR", "MIEN_DEBUG", "MIEN_S3_URL", "MIEN_S3_REGION", provider.PREFIX}


def test_the_pages_build_from_what_the_ignore_file_lets_through(tmp_path):
    need((ROOT / "frontend/node_modules").is_dir(), "needs `npm ci` in frontend/")
    build_context(ROOT, tmp_path)
    (tmp_path / "frontend/node_modules").symlink_to(ROOT / "frontend/node_modules")
    subprocess.run(["npm", "run", "build"], cwd=tmp_path / "frontend", check=True)


def test_every_setting_reaches_mien_and_a_proxy_on_the_host_is_trusted():
    code = "".join(path.read_text() for path in (ROOT / "webapp").rglob("*.py"))
    names = {*re.findall(r'"(MIEN_[A-Z0-9_]+)"', code), "FORWARDED_ALLOW_IPS"} - NOT_FOR_DOTENV
    names |= {provider.PREFIX + name for name in (*provider.REQUIRED, *provider.OPTIONAL)}
    settings = {name: name.lower() for name in names}
    assert settings.items() <= compose_file(**settings)["services"]["web"]["environment"].items()
    plain = compose_file()
    [network] = plain["networks"]["default"]["ipam"]["config"]
    assert plain["services"]["web"]["environment"]["FORWARDED_ALLOW_IPS"] == network["gateway"]


class ComposedS3(services.S3):
    """SeaweedFS and the way to it, by the compose file's commands, on ports and in a folder of the test's own."""

    def prepare(self):
        self.containers = compose_file()["services"]
        self.environment = os.environ | self.containers["seaweedfs"]["environment"]

    def local(self, container, port):
        swaps = {"/data": str(self.folder), "0.0.0.0": services.HOST, "8333": str(port)}
        return [
            re.sub("|".join(map(re.escape, swaps)), lambda found: swaps[found[0]], word)
            for word in self.containers[container]["command"]
        ]

    def command(self):
        self.ports, words = self.port_options(), self.local("seaweedfs", self.port)
        return [
            services.program("weed"),
            *words,
            *self.ports,
            "-master.peers=none",  # spares the test an election
            "-volume.minFreeSpace=0",
            "-filer.localSocket=filer.sock",
        ]


@pytest.fixture(scope="module")
def store():
    import boto3
    from botocore.config import Config

    store, [port] = ComposedS3(), services.free_ports(1)
    store.url = f"http://{services.HOST}:{port}"
    keys = [store.environment[name] for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")]
    store.client = boto3.Session(*keys).client("s3", "us-east-1", endpoint_url=store.url, config=Config(proxies={}))
    with subprocess.Popen([services.program("socat"), *store.local("s3", port)]) as forwarder:
        try:
            store.client.create_bucket(Bucket="mien")  # it tries again until the port is open
            yield store
        finally:
            forwarder.kill()
            store.stop()


def test_seaweedfs_has_no_network_and_the_one_way_to_it_asks_for_the_keys(store):
    assert store.containers["seaweedfs"]["network_mode"] == "none"
    store.client.put_object(Bucket="mien", Key="clip", Body=b"footage")
    assert store.client.get_object(Bucket="mien", Key="clip")["Body"].read() == b"footage"
    assert httpx.get(f"{store.url}/mien/clip", trust_env=False).status_code == 403


def test_seaweedfs_keeps_no_deleted_bytes_however_few(store):
    """Its rewriting of volumes is asked for here, where it would come by itself within a quarter of an hour."""
    face = os.urandom(2000)
    for number in range(60):  # so that every volume holds far more
        store.client.put_object(Bucket="mien", Key=f"kept/{number}", Body=os.urandom(200_000))
    store.client.put_object(Bucket="mien", Key="face", Body=face)
    master = next(option for option in store.ports if option.startswith("-master.port=")).partition("=")[2]

    def is_on_disk():
        return any(face in path.read_bytes() for path in store.folder.rglob("*") if path.is_file())

    def is_gone_after_rewriting():
        httpx.get(f"http://{services.HOST}:{master}/vol/vacuum", trust_env=False, timeout=120).raise_for_status()
        return not is_on_disk()

    assert is_on_disk()
    store.client.delete_object(Bucket="mien", Key="face")
    wait_for(is_gone_after_rewriting, "the bytes to go", 30)
    assert len(store.client.get_object(Bucket="mien", Key="kept/0")["Body"].read()) == 200_000
