"""Prometheus metrics. Those of requests are this web server's; all others are the whole installation's."""

import time
from typing import Any

from prometheus_client import CollectorRegistry, Gauge, Histogram, generate_latest
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from webapp.cameras.models import CameraState

OF_THIS_PROCESS = CollectorRegistry()
REPLIES = Histogram("mien_reply_seconds", "Time until a reply begins.", ["status"], registry=OF_THIS_PROCESS)
SOCKETS = Gauge("mien_open_sockets", "WebSockets that are open.", registry=OF_THIS_PROCESS)


def measured(app: ASGIApp) -> ASGIApp:
    async def measure(scope: Scope, receive: Receive, send: Send) -> None:
        began = time.monotonic()

        async def timing(message: Message) -> None:
            if message["type"] == "http.response.start":
                REPLIES.labels(f"{message['status'] // 100}xx").observe(time.monotonic() - began)
            await send(message)

        if scope["type"] == "websocket":
            with SOCKETS.track_inprogress():
                await app(scope, receive, send)
        else:
            await app(scope, receive, timing)

    return measure


def render(status: dict[str, Any]) -> bytes:
    registry = CollectorRegistry()

    def gauge(name: str, meaning: str, label: str, values: dict[Any, float]) -> None:
        family = Gauge(f"mien_{name}", meaning, [label], registry=registry)
        for key, value in values.items():
            family.labels(key).set(value)

    def single(name: str, meaning: str, value: float) -> None:
        Gauge(f"mien_{name}", meaning, registry=registry).set(value)

    single("problems", "Problems that the system page names.", len(status["problems"]))
    single("footage_bytes", "The size of all originals.", status["footage_bytes"])
    single("open_alerts", "Alerts that wait for a verdict.", status["open_alerts"])
    gauge("service_up", "Whether it answers.", "service", status["services"])
    gauge("recordings", "Recordings.", "status", status["recordings"])
    gauge("deliveries", "Alerts sent out.", "status", status["deliveries"])
    for name, meaning, key in [
        ("workers", "Worker processes that are up.", "workers"),
        ("jobs_running", "Jobs that a worker holds.", "running"),
        ("jobs_waiting", "Jobs that no worker holds.", "waiting"),
        ("longest_wait_seconds", "The age of the oldest waiting job.", "longest_wait"),
    ]:
        gauge(name, meaning, "lane", {lane["lane"]: lane[key] for lane in status["lanes"]})

    machines = {machine.name: machine for machine in status["machines"] if not machine.silent}
    gauge("disk_free_bytes", "Room in the data folder.", "machine", {n: m.disk_free for n, m in machines.items()})
    restarts = {name: sum(process["restarts"] for process in machine.processes) for name, machine in machines.items()}
    gauge("restarts", "Processes that died and were started again.", "machine", restarts)

    cameras = status["cameras"]
    gauge("cameras", "Cameras.", "state", {s: sum(camera.state == s for camera in cameras) for s in CameraState.values})
    gauge("camera_rate", "Frames read for faces in a second.", "source", {c.source_id: c.rate for c in cameras})
    gauge("camera_dropped", "Frames dropped since it connected.", "source", {c.source_id: c.dropped for c in cameras})
    return generate_latest(registry) + generate_latest(OF_THIS_PROCESS)
