from django.db.models import QuerySet
from rest_framework import serializers

from webapp.analysis.models import Flag, FlagStatus
from webapp.analysis.serializers import EvidenceSerializer
from webapp.core.api.fields import Seconds, box_field, integers
from webapp.review.evidence import in_words
from webapp.review.models import Correction, Scene, Verdict


def described_flags() -> QuerySet[Flag]:
    """Flags with all that FlagSerializer reads."""
    return Flag.objects.shown().select_related("verdict", "recording__source").defer("recording__photo_times")


class VerdictSerializer(serializers.ModelSerializer):
    status = serializers.ChoiceField(FlagStatus.choices, required=False)
    note = serializers.CharField(max_length=5000, allow_blank=True, required=False)

    class Meta:
        model = Verdict
        read_only_fields = ["by", "at"]
        fields = ["status", "note", *read_only_fields]


class FlagSerializer(serializers.ModelSerializer):
    recording_name = serializers.CharField(source="recording.name")
    source = serializers.IntegerField(source="recording.source_id")  # type: ignore[assignment]
    source_name = serializers.CharField(source="recording.source.name")
    started_at = serializers.DateTimeField(allow_null=True, help_text="The camera's clock at its start, if known.")
    tracks = integers()
    box = box_field()
    evidence = EvidenceSerializer()
    explanation = serializers.SerializerMethodField(help_text="The evidence in plain words.")
    verdict = VerdictSerializer(allow_null=True)

    class Meta:
        model = Flag
        fields = [
            *("id", "recording", "recording_name", "source", "source_name", "kind", "alert", "current", "ongoing"),
            *("start", "end", "raised_at", "started_at", "created_at", "expression", "strength", "sentence"),
            *("tracks", "box", "evidence", "explanation", "status", "verdict"),
        ]

    def get_explanation(self, flag: Flag) -> str:
        return in_words(flag)


class CorrectionSerializer(serializers.ModelSerializer):
    t = Seconds()
    track = serializers.IntegerField(min_value=0, max_value=2**31 - 1)
    box = box_field(read_only=True)

    class Meta:
        model = Correction
        read_only_fields = ["read_as", "by", "at"]
        fields = ["id", "t", "track", "expression", "box", *read_only_fields]


class SceneSerializer(serializers.ModelSerializer):
    t = Seconds()
    caption = serializers.CharField(max_length=500, allow_blank=True, required=False)
    box = box_field(read_only=True, allow_null=True)

    class Meta:
        model = Scene
        read_only_fields = ["flag", "edited"]
        fields = ["id", "t", "caption", "box", *read_only_fields]


class CaptionSerializer(serializers.Serializer):
    caption = serializers.CharField(max_length=500, allow_blank=True)
