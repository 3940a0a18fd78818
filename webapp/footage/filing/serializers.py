from typing import Any

from rest_framework import serializers

from webapp.core.api.fields import integers
from webapp.footage.recordings.models import LONGEST_PATH
from webapp.footage.sources.choosing import SourceField
from webapp.footage.sources.models import DateOrder

MOST_NAMES, MOST_CAMERAS = 5000, 1000


def span_field(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.DateTimeField(), allow_null=True, **options)


class NamedFileSerializer(serializers.Serializer):
    filename = serializers.CharField(max_length=LONGEST_PATH, help_text="Its name, with its folders.")
    members = serializers.ListField(
        child=serializers.CharField(max_length=LONGEST_PATH), required=False, help_text="The paths in it, of a ZIP."
    )


class NamesSerializer(serializers.Serializer):
    files = NamedFileSerializer(many=True)

    def validate_files(self, files: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if sum(len(file.get("members", [])) or 1 for file in files) > MOST_NAMES:
            raise serializers.ValidationError(f"Send at most {MOST_NAMES:,} names in one request.")
        return files


class CameraLineSerializer(serializers.Serializer):
    key = serializers.CharField(help_text="The same for all spellings of one camera's name.")
    camera = serializers.CharField(allow_null=True)
    source = serializers.IntegerField(  # type: ignore[assignment]
        allow_null=True, help_text="The one chosen for it before, or else one of the same name."
    )
    remembered = serializers.BooleanField(help_text="Uploads that name no source go there.")
    files = integers(help_text="Positions in the request's list.")
    count = serializers.IntegerField(help_text="Of its files, with those in ZIPs.")
    span = span_field(help_text="The first and the last time in the names, before any clock offset.")
    doubtful = serializers.CharField(allow_null=True, help_text="A name whose day and month cannot be told apart.")
    spans = serializers.DictField(child=span_field(), help_text="Where one is doubtful, the span by each date order.")


class CameraChoiceSerializer(serializers.Serializer):
    camera = serializers.CharField(max_length=LONGEST_PATH, allow_null=True, default=None)
    source = SourceField()  # type: ignore[assignment]
    date_order = serializers.ChoiceField(DateOrder.choices, required=False, help_text="For a source that has none.")


class CameraChoicesSerializer(serializers.Serializer):
    choices = serializers.ListField(child=CameraChoiceSerializer(), max_length=MOST_CAMERAS)
