from pathlib import Path
from typing import Any

from drf_spectacular.openapi import AutoSchema

from webapp.core.api.errors import ErrorSerializer


class Schema(AutoSchema):
    """Adds the error format to every operation, and says that replies hold all fields but those in `may_lack`."""

    def _get_response_bodies(self, direction: Any = "response") -> dict[str, Any]:
        if direction != "response":  # a callback, which somebody else answers
            return super()._get_response_bodies(direction)
        error = self._get_response_for_code(ErrorSerializer, "4XX", ["application/json"], direction)
        failures = {"4XX": "The request was refused.", "5XX": "The disk is full (507), or Mien ran into a fault."}
        errors = {status: {**error, "description": meaning} for status, meaning in failures.items()}
        return {**super()._get_response_bodies(direction), **errors}

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> dict[str, Any]:
        schema = super()._map_basic_serializer(serializer, direction)
        if direction == "response":
            schema["required"] = sorted(set(schema["properties"]) - set(getattr(serializer, "may_lack", ())))
        return schema


def add_overview(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    result["info"]["description"] = Path(__file__).with_name("overview.md").read_text("utf-8")
    return result
