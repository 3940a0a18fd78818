from typing import Any

from rest_framework import serializers

from emotions.expressions import EXPRESSIONS
from webapp.core.api.fields import Seconds, counts_field, integers, words
from webapp.lab.models import Example, Task, Work
from webapp.lab.serializers.figures import ScopeSerializer, id_field

MOST_IDS = 1000


def label_field(**options: Any) -> serializers.ChoiceField:
    return serializers.ChoiceField(EXPRESSIONS, allow_null=True, **options)


class ExampleSerializer(serializers.ModelSerializer):
    class Meta:
        model = Example
        fields = ["id", "source", "label", "guess", "certainty", "held_out", "name", "recording", "t", "track"]


class ExampleFilterSerializer(ScopeSerializer):
    show = serializers.ChoiceField(
        ["all", "unlabelled", "disputed", *EXPRESSIONS],
        default="all",
        help_text="`disputed` are those whose label is not the default model's guess.",
    )


class ExampleCountsSerializer(serializers.Serializer):
    labels = counts_field()
    unlabelled = serializers.IntegerField()
    disputed = serializers.IntegerField()


class LabellingSerializer(serializers.Serializer):
    ids = serializers.ListField(child=id_field(), max_length=MOST_IDS)
    label = label_field(help_text="Null takes the label away.")  # type: ignore[assignment]


class ExampleDeletionSerializer(ExampleFilterSerializer):
    ids = serializers.ListField(
        child=id_field(),
        max_length=MOST_IDS,
        allow_null=True,
        help_text="Null for all that `source` and `show` select.",
    )
    dry_run = serializers.BooleanField(default=False, help_text="Only say what would go.")


class LabelledSerializer(serializers.Serializer):
    examples = serializers.IntegerField()


class ExampleLossSerializer(LabelledSerializer):
    models = words(help_text="The saved models that hold any of them, and so are retired.")
    sources = integers(help_text="The sources that use one of those, and so go back to the default model.")


class ImportSerializer(serializers.Serializer):
    file = serializers.FileField(help_text="A zip with one subfolder for each label.")
    source = id_field(required=False, help_text="By default, the first.")  # type: ignore[assignment]


class SpanSerializer(serializers.Serializer):
    recording = id_field()
    track = id_field(min_value=0, max_value=2**31 - 1, allow_null=True, default=None, help_text="Null for all tracks.")
    start = Seconds(default=0.0)
    end = Seconds(allow_null=True, default=None)
    label = label_field(default=None)  # type: ignore[assignment]


class TaskSerializer(serializers.ModelSerializer):
    notes = words(help_text="What was left out, and why.")

    class Meta:
        model = Task
        fields = ["id", "work", "source", "recording", "status", "progress", "message", "notes", "by", "created_at"]


class TaskFilterSerializer(ScopeSerializer):
    work = serializers.ChoiceField(Work.choices, required=False)
