"""Discovery: each source is a device, as https://www.home-assistant.io/integrations/mqtt/ describes it."""

import json
from typing import Any

from webapp import __version__
from webapp.footage.sources.models import Source
from webapp.notifications.models import FlagEvent
from webapp.notifications.mqtt.broker import Broker

EVENT_TYPES = [*(f"flag.{event}" for event in FlagEvent.values), "camera.silent", "camera.back"]
# Home Assistant stores an event's attributes, so the evidence and the picture are left out.
EVENT = (
    "{% set data = value_json.data %}{{ {'event_type': value_json.type, 'sentence': data.sentence, 'link': data.link, "
    "'flag': data.get('id'), 'expression': data.get('expression'), 'strength': data.get('strength'), "
    "'status': data.get('status')} | tojson }}"
)


def discovery(broker: Broker, source: Source, link: str) -> dict[str, str]:
    """Retained payloads, by topic."""
    device, state = f"{broker.prefix.replace('/', '_')}_source_{source.pk}", broker.state_topic(source.pk)

    def switch(name: str) -> dict[str, Any]:
        return {"state_topic": state, "value_template": f"{{{{ 'ON' if value_json.{name} else 'OFF' }}}}"}

    events = {"state_topic": broker.events_topic(source.pk), "event_types": EVENT_TYPES, "value_template": EVENT}
    entities = {
        ("binary_sensor", "alert"): switch("alert"),
        ("binary_sensor", "snoozed"): switch("snoozed"),
        ("event", "message"): events,
    }
    if hasattr(source, "camera"):
        entities["sensor", "camera"] = {"state_topic": state, "value_template": "{{ value_json.camera }}"}
    shared = {
        "device": {"identifiers": [device], "name": source.name, "manufacturer": "Mien", "configuration_url": link},
        "origin": {"name": "Mien", "sw_version": __version__},
        "availability_topic": broker.status_topic,
        "qos": 1,
    }
    return {
        f"{broker.discovery}/{component}/{device}/{name}/config": json.dumps(
            {"name": name.title(), "unique_id": f"{device}_{name}", **settings, **shared}
        )
        for (component, name), settings in entities.items()
    }
