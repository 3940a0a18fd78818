from typing import Any

from rest_framework import serializers

from webapp.core.api.errors import conflict
from webapp.core.api.fields import Number, Seconds, box_field
from webapp.footage.recordings.models import Recording
from webapp.review.clips.clip import LONGEST_SECONDS, length_of

MOST_PEOPLE, MOST_REGIONS, LARGEST_PIXEL = 500, 50, 100_000


def require_span(seconds: float, field: str) -> None:
    if seconds < 0:
        raise serializers.ValidationError({field: "The span ends before it starts."})
    if seconds > LONGEST_SECONDS:
        raise serializers.ValidationError({field: f"A span lasts at most {LONGEST_SECONDS // 3600} hours."})


def require_box(box: list[float]) -> None:
    if min(box[2:]) <= 0 or max(map(abs, box)) > LARGEST_PIXEL:
        raise serializers.ValidationError("A box needs a width and a height, in pixels of the picture.")


def fitted(form: dict[str, Any], recording: Recording) -> dict[str, Any]:
    """The same form, with its span cut off at the end of the footage."""
    if not recording.kind:
        raise conflict(recording.current.error or "This recording has not been opened yet.")
    if form["start"] > (length := length_of(recording)):
        raise serializers.ValidationError({"start": f"The recording ends after {length:g} seconds."})
    return {**form, "end": min(form["end"], length)}


class ChosenPersonSerializer(serializers.Serializer):
    """Whoever's face is at this point of the picture at this time."""

    t = Seconds()
    x = Number(min_value=-LARGEST_PIXEL, max_value=LARGEST_PIXEL)
    y = Number(min_value=-LARGEST_PIXEL, max_value=LARGEST_PIXEL)


class ClipSerializer(serializers.Serializer):
    start = Seconds()
    end = Seconds()
    people = serializers.ListField(
        child=ChosenPersonSerializer(),
        max_length=MOST_PEOPLE,
        default=list,
        help_text="Their faces are clear, for as long as it is sure who is who.",
    )
    regions = serializers.ListField(
        child=box_field(validators=[require_box]),
        max_length=MOST_REGIONS,
        default=list,
        help_text="These are clear, with whoever is in them.",
    )
    labels = serializers.BooleanField(default=False, help_text="Name the expressions of the faces that are clear.")

    def validate(self, form: dict[str, Any]) -> dict[str, Any]:
        require_span(form["end"] - form["start"], "end")
        return form


class ProgressSerializer(serializers.Serializer):
    ready = serializers.BooleanField()
    progress = serializers.FloatField(help_text="0 to 1.")
