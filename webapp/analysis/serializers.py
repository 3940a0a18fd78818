"""Coverage and a flag's evidence, as every reply gives them."""

from typing import Any, get_args

from rest_framework import serializers

from emotions.events.coverage import Level
from emotions.events.coverage_wording import described
from webapp.analysis.stored_coverage import from_stored

LEVELS = get_args(Level)


class CoverageSerializer(serializers.Serializer):
    faces = serializers.FloatField(help_text="The share of the time in which at least one face could be read.")
    group = serializers.FloatField(help_text="The share in which enough neighbours for an alert could be read.")
    level = serializers.ChoiceField(
        LEVELS, help_text="`none`: no group could be read for long enough to raise an alert, so no alert means nothing."
    )
    reason = serializers.CharField(allow_null=True, help_text="What was mainly in the way, unless the level is good.")
    sentence = serializers.CharField()

    def to_representation(self, stored: dict[str, Any]) -> dict[str, Any]:
        coverage = from_stored(stored)
        assert coverage
        return described(coverage)


class MemberSerializer(serializers.Serializer):
    track = serializers.IntegerField()
    before_t = serializers.FloatField()
    before_expression = serializers.CharField()
    before = serializers.FloatField(help_text="The evidence's measure before the change.")
    after_t = serializers.FloatField()
    after_expression = serializers.CharField()
    after = serializers.FloatField()


class EvidenceSerializer(serializers.Serializer):
    measure = serializers.CharField()
    threshold = serializers.FloatField()
    members = MemberSerializer(many=True)
