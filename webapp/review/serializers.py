from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from webapp.analysis.models import Flag, FlagStatus
from webapp.analysis.serializers import EvidenceSerializer
from webapp.core.api.fields import Seconds, box_field, integers
from webapp.review import verdicts
from webapp.review.comments import LONGEST_COMMENT, CommentSerializer, comments_on, latest_text
from webapp.review.evidence import in_words
from webapp.review.models import Correction, Scene, Verdict


def with_reviews(flags: QuerySet[Flag]) -> QuerySet[Flag]:
    """Flags with all that ReviewSerializer reads."""
    return flags.select_related("verdict").prefetch_related("verdicts", "comments")


def described_flags() -> QuerySet[Flag]:
    """Flags with all that FlagSerializer reads."""
    return with_reviews(Flag.objects.all()).select_related("recording__source").defer("recording__photo_times")


class VerdictSerializer(serializers.Serializer):
    status = serializers.ChoiceField(FlagStatus.choices, required=False)
    note = serializers.CharField(
        max_length=LONGEST_COMMENT, allow_blank=True, required=False, help_text="The latest comment."
    )
    version = serializers.IntegerField(
        min_value=0,
        required=False,
        write_only=True,
        help_text="The flag's `version` as you saw it. If it has changed since, a `status` is refused with 409.",
    )
    by = serializers.CharField(read_only=True)
    at = serializers.DateTimeField(read_only=True)


class PastVerdictSerializer(serializers.ModelSerializer):
    class Meta:
        model = Verdict
        fields = ["status", "by", "at", "undone_at"]


# What people have made of a flag. A docstring would describe its subclasses in the schema.
class ReviewSerializer(serializers.Serializer):
    status = serializers.ChoiceField(FlagStatus.choices)
    verdict = serializers.SerializerMethodField(help_text="The one in force. With only comments, it is `open`.")
    version = serializers.SerializerMethodField(help_text="It rises with each verdict and each undo.")
    history = serializers.SerializerMethodField(help_text="Every verdict, the oldest first.")
    comments = CommentSerializer(many=True, help_text="The oldest first.")

    @extend_schema_field(VerdictSerializer(allow_null=True))
    def get_verdict(self, flag: Flag) -> dict[str, Any] | None:
        step = flag.verdict or next(reversed(comments_on(flag)), None)
        facts = step and {"status": flag.status, "note": latest_text(flag), "by": step.by, "at": step.at}
        return VerdictSerializer(facts).data if facts else None

    def get_version(self, flag: Flag) -> int:
        return verdicts.version_of(flag)

    @extend_schema_field(PastVerdictSerializer(many=True))
    def get_history(self, flag: Flag) -> Any:
        return PastVerdictSerializer(verdicts.history_of(flag), many=True).data


class FlagSerializer(serializers.ModelSerializer, ReviewSerializer):
    recording_name = serializers.CharField(source="recording.name")
    source = serializers.IntegerField(source="recording.source_id")  # type: ignore[assignment]
    source_name = serializers.CharField(source="recording.source.name")
    started_at = serializers.DateTimeField(allow_null=True, help_text="The camera's clock at its start, if known.")
    tracks = integers()
    box = box_field()
    evidence = EvidenceSerializer()
    explanation = serializers.SerializerMethodField(help_text="The evidence in plain words.")

    class Meta:
        model = Flag
        fields = [
            *("id", "recording", "recording_name", "source", "source_name", "kind", "alert", "current", "ongoing"),
            *("start", "end", "raised_at", "started_at", "created_at", "expression", "strength", "sentence"),
            *("found_later", "tracks", "box", "evidence", "explanation"),
            *("status", "verdict", "version", "history", "comments"),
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
