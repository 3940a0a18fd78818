"""docs/integrations.md as it is written, but for its addresses, on the real processes."""

import json
import re
import shlex
import shutil
from contextlib import closing

import pytest
from jinja2 import StrictUndefined, Template

from tests.browser.seeder import Seeder
from tests.cameras import HOW_TO_GET_MEDIAMTX, RtspCamera
from tests.footage import write_clip
from tests.mqtt import Mosquitto, subscribed
from tests.needs import need
from tests.server import MIEN, running_server, wait_for
from tests.webapp.api.test_examples import examples

SETUP, HOME_ASSISTANT, RESTREAM, RECORDINGS = examples("integrations.md", "sh")


@pytest.fixture
def mien():
    few = {"MIEN_WORKERS": "1", "MIEN_CAMERA_WORKERS": "1", "MIEN_FOLDER_REST_SECONDS": "1"}
    with running_server(MIEN_WEBHOOK_ALLOWED_HOSTS="127.0.0.1", **few) as server:
        yield server
        assert "Traceback" not in server.log.read_text()


@pytest.fixture
def mosquitto():
    yield (server := Mosquitto())
    server.stop()


def follow(mien, example, documented, real):
    """Returns the last reply."""
    script = SETUP.replace("http://127.0.0.1:8000", mien.url) + example.replace(documented, real)
    assert set(re.findall(r"://(?:[^/ ]*@)?([^:/]+)", script)) == {"127.0.0.1"}
    tools = f'mien() {{ {shlex.join(MIEN)} "$@"; }}\ncurl() {{ command curl -sSf --noproxy "*" -w "\\n" "$@"; }}\n'
    return json.loads(mien.run("bash", "-ec", tools + script).splitlines()[-1])


def entities_in(heard):
    return {config["unique_id"]: config for config in map(json.loads, heard.latest("homeassistant/").values())}


def shown_by(entity, heard):
    """Each value that Home Assistant would have read, with the template language that it uses."""
    template = Template(entity["value_template"], undefined=StrictUndefined)
    return [template.render(value_json=value) for value in heard.values(entity["state_topic"])]


def test_home_assistant_hears_an_alerts_life_and_whether_mien_is_there(mien, mosquitto):
    def wait_until(heard, *statuses):
        wait_for(lambda: tuple(heard.texts("mien/status")[-len(statuses) :]) == statuses, f"Mien to be {statuses}")

    with subscribed(mosquitto) as heard:
        target = follow(mien, HOME_ASSISTANT, "mqtt://mien:password@homeassistant.local", mosquitto.url)
        wait_until(heard, "online")
        entities = entities_in(heard)
        assert set(entities) == {f"mien_source_1_{name}" for name in ("alert", "snoozed", "message")}
        assert {entity["availability_topic"] for entity in entities.values()} == {"mien/status"}

        with closing(Seeder(mien)) as seeder:
            seeder.crowd(seconds=12)
        [flag] = mien.get("flags/", alert=True)["results"]
        mien.api.post(f"flags/{flag['id']}/verdict/", json={"status": "confirmed"}).raise_for_status()
        wait_for(lambda: "flag.judged" in str(heard.texts("mien/sources/1/events")), "the verdict")
        events = [json.loads(text) for text in shown_by(entities["mien_source_1_message"], heard)]
        assert [event["event_type"] for event in events] == ["flag.raised", "flag.ended", "flag.judged"]
        assert {event["event_type"] for event in events} <= set(entities["mien_source_1_message"]["event_types"])
        assert (events[-1]["sentence"], events[-1]["status"]) == (flag["sentence"], "confirmed")
        mien.api.post("sources/1/snooze/", json={"minutes": 5}).raise_for_status()
        wait_for(lambda: shown_by(entities["mien_source_1_snoozed"], heard)[-1] == "ON", "the snooze")

        [holder] = mien.children("send")
        holder.kill()
        wait_until(heard, "offline", "online")

    mosquitto.stop()
    wait_for(lambda: mien.get(f"webhooks/{target['id']}/")["connection_error"], "the page to say so")
    mosquitto.start()
    with subscribed(mosquitto) as heard:
        wait_until(heard, "online")
        wait_for(lambda: entities_in(heard) == entities, "the discovery")
        mien.api.delete(f"webhooks/{target['id']}/").raise_for_status()
        wait_until(heard, "offline")
        assert heard.latest() == {"mien/status": "offline"}


def test_frigates_restream_is_watched_and_its_alert_is_told(mien, mosquitto, shared):
    need(shutil.which("mediamtx"), HOW_TO_GET_MEDIAMTX)
    with subscribed(mosquitto) as heard, RtspCamera(shared / "data/scenes/alarm.mp4") as camera:
        follow(mien, HOME_ASSISTANT, "mqtt://mien:password@homeassistant.local", mosquitto.url)
        follow(
            mien, RESTREAM, "stream_url=rtsp://frigate.local:8554/front_door", shlex.quote(f"stream_url={camera.url}")
        )
        wait_for(lambda: "flag.ended" in str(heard.texts("mien/sources/2/events")), "an alert's end")
        entities, messages = entities_in(heard), heard.values("mien/sources/2/events")
        life = [message["type"] for message in messages if message["data"]["id"] == messages[0]["data"]["id"]]
        assert (life[0], messages[0]["data"]["source_external_id"]) == ("flag.raised", "front_door")
        assert {"live", "behind"} & set(shown_by(entities["mien_source_2_camera"], heard))
        wait_for(lambda: "ONOFF" in "".join(shown_by(entities["mien_source_2_alert"], heard)), "the sensor")


def test_frigates_recordings_are_sent_with_their_clock_or_watched(mien, tmp_path):
    (hour := tmp_path / "2026-05-01/14/front_door").mkdir(parents=True)
    write_clip(hour / "03.10.mp4", seconds=1)
    mien.api.post("sources/", json={"name": "Front door"}).raise_for_status()
    sent = follow(mien, RECORDINGS, "/media/frigate/recordings", str(tmp_path))
    assert (sent["started_at"], sent["external_id"]) == ("2026-05-01T14:03:10Z", "2026-05-01/14/front_door/03.10")
    mien.api.patch("sources/1/", json={"watched_folder": str(tmp_path)}).raise_for_status()
    [taken] = wait_for(lambda: mien.get("recordings/", source=1)["results"], "the folder")
    assert taken["name"] == "2026-05-01/14/front_door/03.10.mp4"
