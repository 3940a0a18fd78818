from typing import Any

from rest_framework import serializers

from webapp.accounts.access import VisibleRowField
from webapp.core.api.fields import Seconds, box_field
from webapp.footage.recordings.models import PLAUSIBLE_YEARS, Recording
from webapp.footage.sources.models import Source
from webapp.review.clips.serializers import fitted, require_box, require_span
from webapp.review.marks.models import Mark

IN_RECORDING, ON_CLOCK = {"recording", "start", "end"}, {"source", "started_at", "ended_at"}


class CameraClock(serializers.DateTimeField):
    def to_internal_value(self, value: Any) -> Any:
        if (moment := super().to_internal_value(value)).year not in PLAUSIBLE_YEARS:
            raise serializers.ValidationError("No camera was running in that year.")
        return moment


class MarkSerializer(serializers.ModelSerializer):
    source_name = serializers.CharField(source="source.name")
    started_at = serializers.DateTimeField(allow_null=True, help_text="On the camera's clock, if that is known.")
    ended_at = serializers.DateTimeField(allow_null=True)
    box = box_field(allow_null=True)

    class Meta:
        model = Mark
        fields = [
            *("id", "source", "source_name", "recording", "start", "end", "started_at", "ended_at"),
            *("box", "text", "by", "at"),
        ]


class NewMarkSerializer(serializers.Serializer):
    """Give `recording`, `start` and `end`; or `source`, `started_at` and `ended_at`."""

    recording = VisibleRowField(queryset=Recording.objects.all(), required=False)
    start = Seconds(required=False)
    end = Seconds(required=False)
    source = VisibleRowField(queryset=Source.objects.all(), required=False)  # type: ignore[assignment]
    started_at = CameraClock(required=False)
    ended_at = CameraClock(required=False)
    box = box_field(required=False, allow_null=True, validators=[require_box])
    text = serializers.CharField(max_length=500, allow_blank=True, required=False)

    def validate(self, form: dict[str, Any]) -> dict[str, Any]:
        given = form.keys() & (IN_RECORDING | ON_CLOCK)
        if given == IN_RECORDING:
            require_span(form["end"] - form["start"], "end")
            return {**fitted(form, form["recording"]), "source": form["recording"].source}
        if given != ON_CLOCK:
            raise serializers.ValidationError("Give recording, start and end; or source, started_at and ended_at.")
        start, end = form.pop("started_at"), form.pop("ended_at")
        require_span(end.timestamp() - start.timestamp(), "ended_at")
        return {**form, "clock_start": start, "clock_end": end}


class MarkQuery(serializers.Serializer):
    recording = serializers.IntegerField(required=False, help_text="With those on the clock that it has footage of.")
    source = serializers.IntegerField(required=False)  # type: ignore[assignment]
    after = CameraClock(required=False, help_text="Those that end at or after this, on the camera's clock.")
    before = CameraClock(required=False, help_text="Those that start at or before this.")
