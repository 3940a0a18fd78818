from rest_framework import serializers

from webapp.analysis.models import Assignment, ModelVersion
from webapp.core.api.fields import LONGEST_SECONDS, counts_field, integers, words
from webapp.lab.serializers.comparisons import RecipeSerializer
from webapp.lab.serializers.figures import NodeSerializer, QualitySerializer, ScopeSerializer, id_field
from webapp.lab.serializers.maps import LinesSerializer


def name_field(required: bool = True) -> serializers.RegexField:
    invalid = {"invalid": "A name cannot contain control characters."}
    about = "Saving under a name again makes its next version."
    pattern = r"^[^\x00-\x1f\x7f-\x9f]+$"
    return serializers.RegexField(pattern, max_length=200, required=required, error_messages=invalid, help_text=about)


class CardSerializer(serializers.Serializer):
    origin = serializers.CharField(help_text="How it was made.")
    recipe = RecipeSerializer(allow_null=True)
    labels = words()
    parts = words(help_text="What it splits a score into.")
    learned = counts_field(help_text="The examples that it learned from.")
    quality = QualitySerializer(allow_null=True)
    baseline = QualitySerializer(allow_null=True, help_text="The default model on the same faces.")
    tree = NodeSerializer(many=True, allow_null=True)


class ModelVersionSerializer(serializers.ModelSerializer):
    title = serializers.CharField(source="__str__")
    card = CardSerializer()
    used_by = integers(help_text="The sources that it is assigned to.")

    class Meta:
        model = ModelVersion
        fields = [
            *("id", "name", "version", "title", "source", "card", "sha256", "holds_examples", "used_by"),
            *("by", "created_at", "retired_at"),
        ]


class DrawnModelSerializer(LinesSerializer, ScopeSerializer):
    name = name_field()


class TrainedModelSerializer(serializers.Serializer):
    name = name_field()
    draft = id_field(help_text="The `model` of a comparison's entry.")


class ModelFileSerializer(ScopeSerializer):
    file = serializers.FileField()
    name = name_field(required=False)


class AssignmentSerializer(serializers.ModelSerializer):
    title = serializers.SerializerMethodField()

    class Meta:
        model = Assignment
        fields = ["model", "title", "by", "at"]

    def get_title(self, assignment: Assignment) -> str:
        return str(assignment.model or "Default")


class SourceModelSerializer(serializers.Serializer):
    model = serializers.IntegerField(allow_null=True, help_text="Null for the default.")
    title = serializers.CharField()
    history = AssignmentSerializer(many=True, help_text="Newest first.")


class ProposalSerializer(serializers.Serializer):
    model = id_field(allow_null=True, default=None, help_text="Without it, the default.")


class NewAssignmentSerializer(serializers.Serializer):
    model = id_field(allow_null=True, help_text="Null for the default.")
    confirmed = serializers.BooleanField(default=False, help_text="Assign it even if it is worse, or unmeasured.")


class MeasuredSerializer(serializers.Serializer):
    name = serializers.CharField()
    quality = QualitySerializer(allow_null=True)


class DifferenceSerializer(serializers.Serializer):
    sentence = serializers.CharField()
    needs_confirming = serializers.BooleanField(help_text="It is worse, or the two cannot be compared.")
    present = MeasuredSerializer()
    proposed = MeasuredSerializer()


class NewTrialSerializer(serializers.Serializer):
    model = id_field()
    recording = id_field()
    start = serializers.IntegerField(
        min_value=0, max_value=LONGEST_SECONDS, default=0, help_text="A trial reads ten minutes from this second."
    )


class TrialMixSerializer(serializers.Serializer):
    label = serializers.CharField()  # type: ignore[assignment]
    counts = integers(help_text="Readings in each bucket.")


class TrialAlertSerializer(serializers.Serializer):
    start = serializers.FloatField()
    end = serializers.FloatField()
    expression = serializers.CharField()
    sentence = serializers.CharField()


class TrialSideSerializer(serializers.Serializer):
    name = serializers.CharField()
    mix = TrialMixSerializer(many=True)
    alerts = TrialAlertSerializer(many=True)


class TrialSerializer(serializers.Serializer):
    recording = serializers.IntegerField()
    start = serializers.FloatField(help_text="Bucket i begins at start + i × step.")
    end = serializers.FloatField()
    step = serializers.FloatField()
    present = TrialSideSerializer()
    tried = TrialSideSerializer()
