from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from webapp.analysis.models import Flag
from webapp.core.api.fields import Number, Seconds, box_field, integers, numbers, words
from webapp.review.results.route_serializers import RouteSerializer
from webapp.review.serializers import CorrectionSerializer

LONGEST_WINDOW = 60
LABELS = "The model's expressions, then `unreadable` and `uncertain`."


def gaps(child: type[serializers.Field], help_text: str) -> serializers.ListField:
    return serializers.ListField(child=child(allow_null=True), help_text=help_text)


class WindowQuery(serializers.Serializer):
    start = Seconds(default=0.0)
    end = Seconds(required=False)

    def validate(self, window: dict[str, Any]) -> dict[str, Any]:
        if "end" in window and window["end"] <= window["start"]:
            raise serializers.ValidationError({"end": "The end must come after the start."})
        return window


class TimelineQuery(WindowQuery):
    buckets = serializers.IntegerField(min_value=1, max_value=4000, default=600, help_text="About this many at most.")


class ReadingsQuery(WindowQuery):
    outlines = serializers.BooleanField(default=False)

    def validate(self, window: dict[str, Any]) -> dict[str, Any]:
        if window.setdefault("end", window["start"] + LONGEST_WINDOW) > window["start"] + LONGEST_WINDOW:
            raise serializers.ValidationError({"end": f"Ask for at most {LONGEST_WINDOW} seconds at a time."})
        return super().validate(window)


class ReadingQuery(serializers.Serializer):
    track = serializers.IntegerField(min_value=0, max_value=2**31 - 1)
    t = Seconds()


class AnonymousQuery(serializers.Serializer):
    anonymous = serializers.BooleanField(default=False, help_text="Line drawings, with no pixel from the camera.")


class PictureQuery(AnonymousQuery):
    width = serializers.IntegerField(min_value=16, max_value=4096, required=False)


@extend_schema_field(str)
class BoxParameter(serializers.Field):
    def to_internal_value(self, data: str) -> list[float]:
        sides = serializers.ListField(child=Number(min_value=-(10**5), max_value=10**5), min_length=4, max_length=4)
        box = sides.run_validation(data.split(","))
        if min(box[2:]) < 1:
            raise serializers.ValidationError("The box must be at least one pixel wide and high.")
        return box


class FrameQuery(PictureQuery):
    t = Seconds(default=0.0)
    annotated = serializers.BooleanField(default=False, help_text="With boxes and labels.")
    flag = serializers.IntegerField(required=False, help_text="A flag to outline.")
    box = BoxParameter(required=False, help_text="Only this part, as `x,y,width,height`.")


class FlagPictureQuery(PictureQuery):
    track = serializers.IntegerField(required=False, help_text="One member's face instead of the group.")


class LaneSerializer(serializers.Serializer):
    track = serializers.IntegerField()
    first = serializers.IntegerField(help_text="The bucket of its first cell.")
    cells = gaps(serializers.IntegerField, "In each bucket, its most frequent label's index; null while out of view.")


class FlagSpanSerializer(serializers.ModelSerializer):
    tracks = integers()

    class Meta:
        model = Flag
        fields = ["id", "kind", "alert", "start", "end", "expression", "tracks", "status"]


class TimelineSerializer(serializers.Serializer):
    start = serializers.FloatField(help_text="Bucket i begins at start + i × step.")
    step = serializers.FloatField()
    labels = words(help_text=LABELS)
    mix = serializers.ListField(child=numbers(), help_text="For each label, the mean count of faces in each bucket.")
    faces = numbers(help_text="The mean count of faces in each bucket.")
    readable = numbers(help_text="The same without the unreadable ones.")
    valence = gaps(serializers.FloatField, "The mean of the readable faces, from -1 to 1.")
    arousal = gaps(serializers.FloatField, "The mean of the readable faces, from -1 to 1.")
    lanes = LaneSerializer(many=True)
    flags = FlagSpanSerializer(many=True)


class ReadingsSerializer(serializers.Serializer):
    """Columns, with one row for each face at each moment, in order of time."""

    start = serializers.FloatField()
    end = serializers.FloatField()
    labels = words(help_text=LABELS)
    t = numbers()
    track = integers()
    box = serializers.ListField(child=box_field())
    expression = integers(help_text="Indexes into `labels`, with corrections applied.")
    probability = numbers(help_text="Of the model's most probable expression.")
    corrected = integers(help_text="The rows that a person has corrected.")
    outline = serializers.ListField(
        child=integers(),
        allow_null=True,
        help_text="x, y, x, y... of the vocabulary's landmarks; in pixels, box.x + (x / steps_per_box + 0.5) × width.",
    )


class ShapeValueSerializer(serializers.Serializer):
    name = serializers.CharField()
    value = serializers.FloatField()
    usual = numbers(2, help_text="The band of resting faces.")
    span = numbers(2, help_text="The range of all faces.")


class ContributionSerializer(serializers.Serializer):
    part = serializers.CharField()
    value = serializers.FloatField()


class PathPointSerializer(serializers.Serializer):
    t = serializers.FloatField()
    valence = serializers.FloatField()
    arousal = serializers.FloatField()
    expression = serializers.CharField()


class PoseSerializer(serializers.Serializer):
    yaw = serializers.FloatField()
    pitch = serializers.FloatField()
    roll = serializers.FloatField()


class ReadingSerializer(serializers.Serializer):
    t = serializers.FloatField()
    track = serializers.IntegerField()
    box = box_field()
    picture_box = box_field()
    points = serializers.ListField(child=numbers(2), help_text="The vocabulary's landmarks, in pixels.")
    expression = serializers.CharField(help_text="The model's answer, or `uncertain` or `unreadable`.")
    obstacle = serializers.CharField(allow_null=True, help_text="Why it is unreadable.")
    correction = CorrectionSerializer(allow_null=True)
    description = serializers.CharField(help_text="The shapes in words.")
    pose = PoseSerializer()
    quality = serializers.FloatField()
    probabilities = serializers.DictField(child=serializers.FloatField())
    most_probable = serializers.CharField()
    score = serializers.FloatField(help_text="Of the most probable expression: the sum of the contributions.")
    contributions = ContributionSerializer(many=True)
    route = RouteSerializer(allow_null=True, help_text="If the model is a tree of hyperplanes.")
    shapes = ShapeValueSerializer(many=True)
    disagreement = serializers.FloatField(help_text="Between the upper and the lower face, 0 to 1.")
    valence = serializers.FloatField()
    arousal = serializers.FloatField()
    path = PathPointSerializer(many=True, help_text="The track's readable samples in the seconds around.")


class ShapeSerializer(serializers.Serializer):
    name = serializers.CharField()
    lines = serializers.ListField(child=integers(), help_text="Landmark numbers to join.")


class VocabularySerializer(serializers.Serializer):
    expressions = words()
    negative = words()
    colours = serializers.DictField(child=serializers.CharField())
    added_colour = serializers.CharField(help_text="That of any expression that a model adds.")
    affect = serializers.DictField(child=numbers(2), help_text="The valence and arousal of each expression.")
    sample_rate = serializers.FloatField()
    landmarks = integers(help_text="The Face Mesh numbers of the points that a reading keeps, in order.")
    steps_per_box = serializers.IntegerField()
    strokes = serializers.DictField(child=integers(), help_text="The lines of a drawn face, as landmark numbers.")
    shapes = ShapeSerializer(many=True)
