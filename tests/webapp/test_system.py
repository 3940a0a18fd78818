from datetime import timedelta

from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from tests.webapp.calls import get, upload
from webapp.cameras.models import Camera
from webapp.core.machines.models import Machine
from webapp.footage.sources.models import Source
from webapp.ops.system import machines


def samples_in(text):
    families = text_string_to_metric_families(text)
    return {(sample.name, *sample.labels.values()): sample.value for family in families for sample in family.samples}


def test_a_running_server_is_ready_and_shows_its_workers(server, photo):
    server.wait(server.upload(photo))
    with server.client() as stranger:
        assert stranger.get(f"{server.url}/readyz").json()["status"] == "ok"
    system = server.get("system/")
    assert system["problems"] == []
    assert len(system["machines"]) == (2 if server.scaled else 1)
    assert sum(len(machine["processes"]) for machine in system["machines"]) == len(server.children())
    samples = samples_in(server.api.get("metrics").text)
    assert samples["mien_workers", "long"] == len(server.children("long"))
    assert min(samples["mien_recordings", "done"], samples["mien_reply_seconds_count", "2xx"]) >= 1
    server.run(*server.mien, "health")


def test_a_backlog_a_full_disk_and_a_silent_machine_are_named(api, photo, settings):
    upload(api, photo)
    machines.report([{"role": "quick", "name": "here:1", "up": True, "restarts": 2}])
    assert get(api, "system/")["problems"] == []
    settings.RESERVED_DISK_BYTES = 10**18
    [problem] = get(api, "system/")["problems"]
    assert "is full" in problem
    Machine.objects.update(seen_at=timezone.now() - timedelta(minutes=1))
    silent, backlog = get(api, "system/")["problems"]
    assert ("stopped reporting" in silent, "quick lane" in backlog) == (True, True)
    assert samples_in(api.get("/api/v1/metrics").text)["mien_jobs_waiting", "quick"] == 1


def test_cameras_are_listed_without_their_address(api):
    source = Source.objects.create(name="Gate")
    Camera.objects.create(
        source=source,
        url="rtsp://me:hunter2@127.0.0.1/gate",
        reported_state="live",
        rate=5,
        last_frame_at=timezone.now(),
    )
    system, metrics = api.get("/api/v1/system/"), api.get("/api/v1/metrics")
    assert [(camera["name"], camera["state"]) for camera in system.json()["cameras"]] == [("Gate", "live")]
    assert samples_in(metrics.text)["mien_camera_rate", str(source.pk)] == 5
    assert "hunter2" not in system.text + metrics.text
