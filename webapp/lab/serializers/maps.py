from rest_framework import serializers

from webapp.core.api.fields import Number, integers, numbers, words
from webapp.lab.serializers.figures import NodeSerializer, QualitySerializer, ScopeSerializer

MOST_LINES, MOST_CORNERS = 50, 21
FARTHEST = 10_000


class NewMapSerializer(ScopeSerializer):
    space = serializers.ChoiceField(["shapes", "scores"], default="shapes")


class MapSerializer(serializers.Serializer):
    """Columns, with one row for each point."""

    id = serializers.IntegerField()
    space = serializers.CharField(help_text="`shapes`, `scores` or `synthetic`.")
    features = words()
    stress = serializers.FloatField(help_text="Kruskal's stress-1: 0 is a perfect map, and above 0.2 a poor one.")
    bounds = serializers.ListField(child=numbers(2), help_text="The lowest and the highest corner; y points up.")
    labels = words()
    label = integers(help_text="Indexes into `labels`.")  # type: ignore[assignment]
    place = serializers.ListField(child=numbers(2))
    held_out = serializers.ListField(child=serializers.BooleanField())
    example = integers(allow_null=True, help_text="Ids; null for the synthetic points.")
    values = serializers.ListField(child=numbers(), allow_null=True, help_text="The features of synthetic points.")
    baseline = QualitySerializer(allow_null=True, help_text="The default model on the held-out examples.")


class LineSerializer(serializers.Serializer):
    points = serializers.ListField(
        child=serializers.ListField(child=Number(min_value=-FARTHEST, max_value=FARTHEST), min_length=2, max_length=2),
        min_length=2,
        max_length=MOST_CORNERS,
    )
    node = serializers.IntegerField(
        min_value=0,
        max_value=2 * MOST_LINES,
        required=False,
        allow_null=True,
        help_text="The leaf that it splits; by default the one that it runs through.",
    )


def lines_field(least: int) -> serializers.ListField:
    return serializers.ListField(child=LineSerializer(), min_length=least, max_length=MOST_LINES)


class LinesSoFarSerializer(serializers.Serializer):
    lines = lines_field(0)


class LinesSerializer(serializers.Serializer):
    lines = lines_field(1)


class MistakeSerializer(serializers.Serializer):
    point = serializers.IntegerField(help_text="A row of the map.")
    read_as = serializers.CharField()


class DrawingSerializer(serializers.Serializer):
    tree = NodeSerializer(many=True)
    quality = QualitySerializer()
    wrong = MistakeSerializer(many=True, help_text="Among the held-out examples.")
    regions = serializers.ListField(
        child=integers(), help_text="The label's index in each cell of a grid over `bounds`, in rows from the top."
    )
