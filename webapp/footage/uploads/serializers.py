import base64
import re

from rest_framework import serializers

from webapp.footage.recordings.fields import ClockField
from webapp.footage.recordings.models import LONGEST_PATH
from webapp.footage.sources.choosing import SourceField
from webapp.footage.uploads.models import Upload


def parse_metadata(header: str) -> dict[str, str]:
    """The pairs of an `Upload-Metadata` header: keys and Base64 values, separated by commas."""
    if not (header.isascii() and header.isprintable()):
        raise serializers.ValidationError("Upload-Metadata must be plain ASCII, with its values in Base64.")
    pairs = (pair.strip().partition(" ") for pair in header.split(",") if pair.strip())
    try:
        return {key: base64.b64decode(value, validate=True).decode() for key, _, value in pairs}
    except ValueError:
        raise serializers.ValidationError("The values in Upload-Metadata must be UTF-8 text in Base64.") from None


def parse_size(header: str, value: str | None) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", value or ""):
        raise serializers.ValidationError(f"{header} must be a number of bytes.")
    return int(value or 0)


class MetadataSerializer(serializers.Serializer):
    filename = serializers.CharField(max_length=LONGEST_PATH, default="upload")
    source = SourceField(required=False)  # type: ignore[assignment]
    external_id = serializers.CharField(max_length=255, allow_blank=True, default="")
    default_source = SourceField(required=False)
    started_at = ClockField()
    sequence = serializers.BooleanField(default=False)


class UploadSerializer(serializers.ModelSerializer):
    class Meta:
        model = Upload
        fields = ["id", "name", "source", "length", "offset", "recording", "duplicate"]
