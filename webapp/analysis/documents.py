"""The result document, for the schema. The engine writes it."""

from rest_framework import serializers

from webapp.analysis.models import FlagKind
from webapp.analysis.serializers import CoverageSerializer, EvidenceSerializer
from webapp.core.api.fields import box_field, integers, numbers
from webapp.footage.recordings.models import MediaKind


def by_name(meaning: str) -> serializers.DictField:
    return serializers.DictField(child=serializers.FloatField(allow_null=True), help_text=meaning)


class DocumentMediaSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(MediaKind.choices)
    width = serializers.IntegerField()
    height = serializers.IntegerField()
    duration = serializers.FloatField()
    truncated = serializers.BooleanField()
    camera = serializers.CharField(allow_null=True)
    started_at = serializers.DateTimeField(allow_null=True)
    remarks = serializers.ListField(child=serializers.CharField())


class DocumentSampleSerializer(serializers.Serializer):
    t = serializers.FloatField()
    box = box_field()
    expression = serializers.CharField(help_text="One of the model's labels, or `uncertain` or `unreadable`.")
    sentence = serializers.CharField()
    probabilities = by_name("For each label.")
    score = serializers.FloatField(help_text="The sum of the contributions.")
    contributions = by_name("What each part of the model added to the score.")
    shapes = by_name("The seven shapes.")
    valence = serializers.FloatField()
    arousal = serializers.FloatField()
    pose = numbers(3, help_text="In degrees.")
    quality = serializers.FloatField()


class DocumentTrackSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    samples = DocumentSampleSerializer(many=True)


class DocumentFlagSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    kind = serializers.ChoiceField(FlagKind.choices)
    alert = serializers.BooleanField()
    start = serializers.FloatField()
    end = serializers.FloatField()
    raised_at = serializers.FloatField()
    expression = serializers.CharField()
    strength = serializers.FloatField()
    sentence = serializers.CharField()
    tracks = integers()
    box = box_field()
    evidence = EvidenceSerializer()


class DocumentSceneSerializer(serializers.Serializer):
    t = serializers.FloatField()
    caption = serializers.CharField()


class DocumentSerializer(serializers.Serializer):
    file = serializers.CharField()
    version = serializers.IntegerField(help_text="Of this format.")
    model = serializers.CharField()
    method_version = serializers.IntegerField(help_text="Of the reading method.")
    media = DocumentMediaSerializer()
    coverage = CoverageSerializer()
    tracks = DocumentTrackSerializer(many=True)
    flags = DocumentFlagSerializer(many=True)
    storyboard = DocumentSceneSerializer(many=True)
