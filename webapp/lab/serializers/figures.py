"""Metrics and trees, which drawings, comparisons and cards share."""

from typing import Any

from rest_framework import serializers

from webapp.core.api.fields import LARGEST_ID, counts_field, integers, numbers, words
from webapp.review.results.route_serializers import HyperplaneSerializer


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(**{"min_value": 1, "max_value": LARGEST_ID, **options})


class ScopeSerializer(serializers.Serializer):
    source = id_field(required=False, allow_null=True, help_text="Without it, every source.")  # type: ignore[assignment]


class EstimateSerializer(serializers.Serializer):
    """A figure and its 95% confidence interval; null where it cannot be computed."""

    value = serializers.FloatField(allow_null=True)
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)


class ClassQualitySerializer(serializers.Serializer):
    label = serializers.CharField()  # type: ignore[assignment]
    faces = serializers.IntegerField()
    precision = EstimateSerializer()
    recall = EstimateSerializer()
    specificity = EstimateSerializer()
    f1 = EstimateSerializer()
    auc = serializers.FloatField(allow_null=True)


class ConfusionSerializer(serializers.Serializer):
    labels = words()
    counts = serializers.ListField(child=integers(), help_text="A row is a true label, and a column an answer.")


class QualitySerializer(serializers.Serializer):
    """On held-out examples."""

    faces = serializers.IntegerField()
    accuracy = EstimateSerializer()
    balanced_accuracy = EstimateSerializer()
    macro_f1 = EstimateSerializer()
    answered = EstimateSerializer(help_text="The share that is not `uncertain`.")
    calibration_error = serializers.FloatField()
    confusion = ConfusionSerializer()
    classes = ClassQualitySerializer(many=True)


class SplitSerializer(serializers.Serializer):
    line = serializers.IntegerField(help_text="From 0, in the order of drawing.")
    points = serializers.ListField(child=numbers(2))
    agreement = serializers.FloatField(help_text="The share of examples on the same side of hyperplane and line.")
    hyperplanes = HyperplaneSerializer(many=True, help_text="One for each segment.")
    left = serializers.IntegerField(help_text="The node where d is positive.")
    right = serializers.IntegerField()


class NodeSerializer(serializers.Serializer):
    node = serializers.IntegerField(help_text="Its place in the list; the root is 0.")
    label = serializers.CharField()  # type: ignore[assignment]
    counts = counts_field(help_text="The examples that reached it.")
    split = SplitSerializer(allow_null=True)
