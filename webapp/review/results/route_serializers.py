"""A reading's way through a tree of hyperplanes."""

from rest_framework import serializers

from webapp.core.api.fields import counts_field


class WeightSerializer(serializers.Serializer):
    feature = serializers.CharField()
    weight = serializers.FloatField()


class HyperplaneSerializer(serializers.Serializer):
    """d(x) = w·x + b, with w of length 1."""

    weights = WeightSerializer(many=True)
    bias = serializers.FloatField()
    at_mean = serializers.FloatField(help_text="d at the mean of the examples.")


class StepSerializer(serializers.Serializer):
    line = serializers.IntegerField()
    side = serializers.CharField(help_text="`left` or `right`.")
    counts = counts_field(help_text="The examples on that side.")


class RouteSerializer(serializers.Serializer):
    model = serializers.CharField()
    steps = StepSerializer(many=True)
    hyperplane = HyperplaneSerializer(help_text="The last on the way, turned so that this face has a positive d.")
