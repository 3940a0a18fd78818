import numpy as np
import pytest

from emotions.features.shapes import describe, printed_shapes
from tests.webapp.calls import API, get, listed
from tests.webapp.crowd import store_crowd
from webapp.analysis.sample import faces, script
from webapp.footage.recordings.models import Recording
from webapp.notifications.models import Delivery


def add_sample(api):
    return api.post(f"{API}/recordings/sample/").json()["id"]


def alerts(api):
    return [(flag["id"], flag["expression"], len(flag["tracks"])) for flag in listed(api, "flags/", alert=True)]


def test_the_engine_flags_the_sample_and_nobody_is_told(api, run_jobs, settings):
    settings.WEBHOOK_ALLOWED_HOSTS = ["127.0.0.1"]
    assert api.post(f"{API}/webhooks/", {"url": "http://127.0.0.1:9/"}).status_code == 201
    sample = add_sample(api)
    assert add_sample(api) == sample
    run_jobs()
    recording, raised = get(api, f"recordings/{sample}/"), alerts(api)
    assert [recording[key] for key in ("sample", "status", "playback")] == [True, "done", "ready"]
    assert recording["coverage"]["level"] == "good"
    assert [alert[1:] for alert in raised] == [("fear", 4), ("anger", 3)]
    assert any("fear" in scene["caption"] for scene in get(api, f"recordings/{sample}/storyboard/"))
    assert get(api, f"sources/{recording['source']}/coverage/")["can_alert"] is None

    api.post(f"{API}/recordings/{sample}/retry/")
    run_jobs()
    assert alerts(api) == raised
    assert not Delivery.objects.exists()
    store_crowd()
    assert Delivery.objects.exists()

    assert api.delete(f"{API}/recordings/{sample}/").status_code == 204
    assert not Recording.objects.filter(sample=True).exists()


@pytest.mark.parametrize(
    ("t", "person", "words"),
    [(0, 0, "within their usual range"), (12, 0, "eyes wide, brows raised"), (23, 4, "brows lowered")],
)
def test_the_drawn_lines_agree_with_the_scripted_expression(t, person, words):
    shapes = printed_shapes(faces.meshes_of(script.shown_at(t), script.boxes_at(t)))
    assert words in describe(shapes[person]), np.round(shapes[person], 3)
