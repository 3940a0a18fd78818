"""The main job, with every address that the server names to the kernel, and that the pages ask for, written down."""

import re
import shutil
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.browser.steps import drop, export, rows, scenes, sign_in
from tests.needs import need
from tests.receiver import receiving
from tests.server import ADMIN, MIEN, running_server

# As strace writes an IPv4 or an IPv6 address.
ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\)[^"]*"([^"]+)"')
# A proxy or a name server on loopback would be a way out too.
NO_PROXY = {name: "" for kind in ("http", "https", "all") for name in (f"{kind}_proxy", f"{kind.upper()}_PROXY")}


def traced(log):
    """Follows every thread and child, native libraries included. -D leaves Mien as the process that gets signals."""
    calls = "trace=connect,sendto,sendmsg,sendmmsg"
    return ["strace", "-D", "-f", "--seccomp-bpf", "-qq", "-s", "1", "-e", calls, "-A", "-o", str(log), *MIEN]


def test_the_main_job_opens_no_connection_beyond_loopback(open_page, clip, tmp_path):
    need(shutil.which("strace"), "needs strace: apt install strace")
    log, asked_for = tmp_path / "calls.log", []
    options = {"scaled": False, "mien": traced(log), "MIEN_WEBHOOK_ALLOWED_HOSTS": "127.0.0.1", **NO_PROXY}
    with receiving() as receiver, running_server(**options) as server:
        page = open_page({}, server.url)
        page.context.on("request", lambda request: asked_for.append(request.url))
        page.on("websocket", lambda socket: asked_for.append(socket.url))
        page.goto(server.setup_url)
        sign_in(page, **ADMIN)
        drop(page, clip)
        expect(rows(page, "Recordings")).to_contain_text(["No alerts"])
        page.get_by_role("link", name=clip.name).click()
        expect(scenes(page).nth(2)).to_contain_text("3 people")
        for label in ("Report (PDF)", "Storyboard sheet (PNG)", "Readings and flags (JSON)"):
            export(page, label)
        for path in ("/", "/live", "/lab", "/sources/1", "/admin/system", "/manual", "/api/v1/docs/"):
            page.goto(path)
            expect(page.get_by_role("heading").first).to_be_visible()
        # The one connection that an administrator asked for, which also shows that the trace sees them.
        webhook = server.api.post("webhooks/", json={"url": receiver.url}).raise_for_status().json()
        server.api.post(f"webhooks/{webhook['id']}/test/").raise_for_status()
        page.close()

    assert set(ADDRESS.findall(log.read_text())) == {(str(receiver.port), "127.0.0.1")}
    asked = [urlsplit(url) for url in asked_for if not url.startswith(("data:", "blob:"))]
    assert {(url.scheme, url.hostname, url.port) for url in asked} == {
        (scheme, "127.0.0.1", server.port) for scheme in ("http", "ws")
    }
