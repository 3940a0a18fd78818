"""The web server and the workers as separate commands on PostgreSQL, Redis and S3, with no folder in common."""

import ssl
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest
from websockets.sync.client import connect

from tests import services
from tests.main_job import MainJob, patiently
from tests.server import ADMIN, MIEN, Server, new_server, running_server, wait_for
from tests.tls import TlsProxy, make_certificate
from tests.webapp.calls import PIECE, TUS, tus_headers
from tests.webapp.clips import one_person


@pytest.fixture(scope="module")
def server():
    with running_server(scaled=True) as server:
        yield server


def test_restarts_of_redis_and_postgresql_during_a_job_lose_nothing(server, tmp_path):
    clip = one_person(tmp_path / "long.mp4", 130)
    clean = MainJob(server, clip)
    expected = clean.run()
    server.api.delete(f"recordings/{clean.recording}/").raise_for_status()
    processes, job = server.children(), MainJob(server, clip)

    def ready():
        return httpx.get(f"{server.url}/readyz", trust_env=False, timeout=120)

    with ThreadPoolExecutor(1) as client:
        services.redis().stop()
        running = client.submit(job.run)
        wait_for(lambda: job.phase != "upload" and job.phase, "the upload, which needs no Redis")
        assert (ready().status_code, ready().json()["redis"]) == (503, False)
        services.redis().start()
        wait_for(lambda: server.get(f"recordings/{job.recording}/")["progress"], "the first results")
        services.postgres().stop()
        services.redis().stop()
        assert job.phase == "analysis"
        assert server.api.get("recordings/").json()["code"] == "unavailable"
        services.postgres().start()
        services.redis().start()
        assert running.result() == expected
    assert patiently(ready, "readiness").json() == {"status": "ok", "database": True, "redis": True, "bucket": True}
    assert server.children() == processes


def test_an_upload_goes_on_through_another_web_server_and_its_deletion_reaches_every_disk(server, tmp_path):
    other = server.launch("web", "--port", "0", MIEN_DATA_DIR=f"{server.data_dir}-of-another")
    webs = [server.url, other.wait_until_it_says(r"ready at (\S+)/ ")[1]]
    content = one_person(tmp_path / "clip.mp4", 2).read_bytes()
    location = server.api.post("uploads/", headers=tus_headers(len(content))).headers["Location"]
    size = len(content) // 5 + 1
    for number, offset in enumerate(range(0, len(content), size)):
        headers = {**TUS, "Content-Type": PIECE, "Upload-Offset": str(offset)}
        for web, status in [(webs[number % 2], 204), (webs[1 - number % 2], 409)]:
            piece = content[offset : offset + size]
            assert server.api.patch(web + location, content=piece, headers=headers).status_code == status
    recording = server.get(server.url + location)["recording"]
    assert server.wait(recording)["status"] == "done"
    assert [server.api.get(f"{web}/api/v1/recordings/{recording}/original").content for web in webs] == [content] * 2

    def copies():
        files = [path for path in server.data_dir.parent.rglob("*") if path.is_file()]
        return {
            path.parents[1] for path in files if path.stat().st_size > 1000 and content.startswith(path.read_bytes())
        }

    folders = copies()
    assert len(folders) == 3
    server.api.delete(f"recordings/{recording}/").raise_for_status()
    other.stop()
    for folder in folders:  # as each launcher does once a minute
        in_django(
            server, "from webapp.ops.server import housekeeping as h; h.drop_stale_copies()", MIEN_DATA_DIR=folder
        )
    assert copies() == set()


def test_behind_a_tls_proxy_sessions_hold_callers_stay_apart_and_probes_come_directly(tmp_path):
    ports, (certificate, key) = services.free_ports(2), make_certificate(tmp_path)
    trust = ssl.create_default_context(cafile=certificate)

    def browser(address):
        transport = httpx.HTTPTransport(verify=trust, local_address=address)
        client = httpx.Client(base_url=f"{proxy.url}/api/v1/", transport=transport, headers={"Origin": proxy.url})
        client.get("session/", timeout=120)
        return client

    def post(client, path, form):
        return client.post(path, json=form, headers={"X-CSRFToken": client.cookies["csrftoken"]}, timeout=120)

    with TlsProxy(ports, certificate, key) as proxy, new_server(scaled=True, MIEN_PUBLIC_URL=proxy.url) as server:
        webs = [server.launch("web", "--port", str(port), MIEN_DATA_DIR=f"{server.data_dir}{port}") for port in ports]
        token = webs[0].wait_until_it_says(r"(?s)token=(\S+).*Mien is ready.*Mien is ready")[1]
        admin, guesser = browser("127.0.0.2"), browser("127.0.0.3")
        signed_in = post(admin, "setup/", {**ADMIN, "token": token}).raise_for_status()
        assert all("Secure" in cookie for cookie in signed_in.headers.get_list("Set-Cookie"))
        assert [admin.get("session/").json()["user"]["name"] for _ in ports] == ["admin"] * 2
        cookie = {"Cookie": f"mien_session={admin.cookies['mien_session']}"}
        address = f"{proxy.url.replace('https', 'wss')}/api/v1/socket/"
        with connect(
            address, ssl=trust, origin=proxy.url, additional_headers=cookie, proxy=None, close_timeout=0
        ) as socket:
            assert '"ready"' in socket.recv(120)

        assert [post(guesser, "session/", {**ADMIN, "password": "wrong"}).status_code for _ in range(11)][-2:] == [
            400,
            429,
        ]
        assert post(browser("127.0.0.4"), "session/", ADMIN).status_code == 200
        addresses = {(entry["action"], entry["address"]) for entry in admin.get("audit/").json()["results"]}
        assert addresses == {("signed_in", "127.0.0.2"), ("wrong_password", "127.0.0.3"), ("signed_in", "127.0.0.4")}

        # The name is that of a machine in a network, as a probe would send it. The call itself stays on loopback.
        with httpx.Client(
            base_url=f"http://{services.HOST}:{ports[0]}", headers={"Host": "web-1:8000"}, trust_env=False
        ) as probe:
            assert [probe.get(path).status_code for path in ("/healthz", "/readyz", "/api/v1/metrics")] == [
                200,
                200,
                401,
            ]
            probe.headers["Authorization"] = (
                f"Bearer {post(admin, 'keys/', {'name': 'metrics', 'role': 'admin'}).json()['secret']}"
            )
            assert "mien_problems" in probe.get("/api/v1/metrics").text
            assert probe.get("/api/v1/sources/", headers={"X-Forwarded-Proto": "https"}).status_code == 400


def test_the_s3_client_uses_only_what_it_is_given(tmp_path):
    """Every other place where boto3 might look is a decoy of ours, on loopback."""
    asked = []

    class Decoy(BaseHTTPRequestHandler):
        def parse_request(self):
            asked.append(self.raw_requestline)
            return False

    with HTTPServer((services.HOST, 0), Decoy) as decoy:
        threading.Thread(target=decoy.serve_forever, daemon=True).start()
        url = f"http://{services.HOST}:{decoy.server_port}"
        (tmp_path / "config").write_text("not even a config file")
        places = ["EC2_METADATA_SERVICE_ENDPOINT", "CONTAINER_CREDENTIALS_FULL_URI", "ENDPOINT_URL", "ENDPOINT_URL_S3"]
        lures = {
            **{f"AWS_{name}": url for name in places},
            **dict.fromkeys(["HTTP_PROXY", "http_proxy"], url),
            **dict.fromkeys(["NO_PROXY", "no_proxy"], ""),
            "AWS_CONFIG_FILE": str(tmp_path / "config"),
            "AWS_DEFAULTS_MODE": "auto",
            "AWS_PROFILE": "missing",
            "AWS_ACCESS_KEY_ID": services.ACCESS_KEY,
            "AWS_SECRET_ACCESS_KEY": services.SECRET_KEY,
        }
        server = Server(tmp_path, scaled=True, **lures)
        assert server.key("script").startswith("mien_")
        for key, cause in [("wrong", "the bucket cannot be used"), ("", "needs MIEN_S3_ACCESS_KEY")]:
            server.environment["MIEN_S3_SECRET_KEY"] = key
            with pytest.raises(AssertionError, match=cause):
                server.key("script")
        decoy.shutdown()
    assert asked == []


def test_half_a_server_needs_the_shared_services(tmp_path):
    with pytest.raises(AssertionError, match="Set DATABASE_URL, REDIS_URL, MIEN_S3_URL, MIEN_SECRET_KEY"):
        Server(tmp_path, scaled=False).run(*MIEN, "worker")


def in_django(server, code, **environment):
    command = [sys.executable, "-c", f"from webapp.ops.server.startup import set_up_django; set_up_django(); {code}"]
    done = subprocess.run(command, env=server.environment | environment, capture_output=True, text=True, check=False)
    return done.stdout.strip() or done.stderr


def test_the_parts_of_an_upload_that_a_crash_cut_off_are_dropped_when_old(server):
    code = """from datetime import timedelta; from webapp.core.storage import bucket
store = bucket().bucket
store.Object("recordings/cut/original").initiate_multipart_upload().Part(1).upload(Body=b"footage")
for age in (3600, -3600):
    bucket().drop_parts(timedelta(seconds=age))
    print(len(list(store.multipart_uploads.all())))"""
    assert in_django(server, code).split() == ["1", "0"]


def test_the_broker_checks_the_certificate_of_redis(tmp_path):
    (certificate, key), [port] = make_certificate(tmp_path), services.free_ports(1)
    options = f"--bind {services.HOST} --port 0 --tls-port {port} --tls-auth-clients no".split()
    command = [services.program("redis-server"), *options, "--tls-cert-file", certificate, "--tls-key-file", key]
    server = Server(tmp_path, scaled=False, REDIS_URL=f"rediss://{services.HOST}:{port}/0")
    wake = "from webapp.core.jobs.queueing import *; assert dispatch(Job(task='t', lane='quick')); print('woken')"
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as redis:
        try:
            wait_for(lambda: in_django(server, wake, SSL_CERT_FILE=str(certificate)) == "woken", "Redis")
            assert "certificate verify failed" in in_django(server, wake)
        finally:
            redis.kill()
