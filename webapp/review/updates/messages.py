"""What the sockets send: the messages' types, and how a stored event becomes one."""

from functools import lru_cache
from typing import Any

from drf_spectacular.plumbing import ResolvedComponent
from rest_framework import serializers

from webapp.core.api.schema import Schema
from webapp.core.events.models import Event
from webapp.footage.recordings.models import Chunk
from webapp.review import storyboards
from webapp.review.library.serializers import RecordingSerializer, described_recordings
from webapp.review.results import windows
from webapp.review.results.serializers import ReadingsSerializer
from webapp.review.serializers import FlagSerializer, SceneSerializer, described_flags

# Each type's meaning, and its fields beside `type` and `seq`.
MESSAGES: dict[str, tuple[str, dict[str, serializers.Field]]] = {
    "ready": ("The socket is open, and every later change will follow.", {}),
    "heartbeat": ("The connection holds. It comes every few seconds, if `heartbeat` is in the query.", {}),
    "reset": ("Results start afresh, or too much was missed: fetch everything again.", {}),
    "recording": ("A recording is new or has changed.", {"recording": RecordingSerializer()}),
    "recording.deleted": ("A recording is gone.", {"id": serializers.IntegerField()}),
    "readings": ("More footage has been analysed.", {"readings": ReadingsSerializer()}),
    "flag": ("A flag was raised, has grown, or was judged.", {"flag": FlagSerializer()}),
    "flags": ("A recording's flags were replaced: fetch them again.", {"recording": serializers.IntegerField()}),
    "storyboard": ("The whole storyboard, after a change.", {"scenes": SceneSerializer(many=True)}),
    "corrections": ("A label was corrected: fetch the readings again.", {}),
    "camera.silent": (
        "A camera sends no pictures.",
        {"id": serializers.IntegerField(), "sentence": serializers.CharField()},
    ),
    "source": ("A source, or the list of its recordings, has changed.", {"id": serializers.IntegerField()}),
    "lab": (
        "A task in the lab has got further.",
        {"task": serializers.IntegerField(), "status": serializers.CharField(), "progress": serializers.FloatField()},
    ),
}


@lru_cache(maxsize=64)
def fill_in(stored: Event) -> dict[str, Any] | None:
    """
    The message for an event, with the present state of its subject; None if that is gone. All sockets can share
    it, because any later change has an event of its own.
    """
    event = stored.content
    match event["type"]:
        case "recording":
            recording = described_recordings().filter(pk=event["id"]).first()
            return {"type": "recording", "recording": RecordingSerializer(recording).data} if recording else None
        case "flag":
            flag = described_flags().filter(pk=event["id"]).first()
            return {"type": "flag", "flag": FlagSerializer(flag).data} if flag else None
        case "readings":
            chunk = Chunk.objects.select_related("analysis__recording").filter(pk=event["id"]).first()
            return {"type": "readings", "readings": windows.of_chunk(chunk)} if chunk else None
        case "storyboard":
            return {"type": "storyboard", "scenes": SceneSerializer(storyboards.scenes_of(event["id"]), many=True).data}
    return event


def source_in(message: dict[str, Any]) -> int | None:
    """Where the recording or flag in a message is now, which after a move is not where its event was stored."""
    return message[message["type"]]["source"] if message["type"] in ("recording", "flag") else None


def add_to_schema(result: dict[str, Any], generator: Any, **_: Any) -> dict[str, Any]:
    """Add `SocketMessage`, the union of all messages, to the OpenAPI components."""
    mapper = Schema()
    mapper.registry, mapper.method = generator.registry, "GET"
    mapper.view = next(view for *_, view in generator._get_paths_and_endpoints())

    def register(name: str, schema: dict[str, Any]) -> dict[str, str]:
        component = ResolvedComponent(name, ResolvedComponent.SCHEMA, schema, name)
        generator.registry.register_on_missing(component)
        return component.ref

    members = []
    for kind, (meaning, fields) in MESSAGES.items():
        properties = {
            "type": {"type": "string", "enum": [kind]},
            "seq": {"type": "integer", "description": "Pass the last one seen as `after`, to resume."},
            **{name: mapper._map_serializer_field(field, "response") for name, field in fields.items()},
        }
        schema = {"type": "object", "description": meaning, "properties": properties, "required": list(properties)}
        members.append(register(f"{kind.title().replace('.', '')}Message", schema))
    register("SocketMessage", {"oneOf": members})
    result["components"] = generator.registry.build({})
    return result
