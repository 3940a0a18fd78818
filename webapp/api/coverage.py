"""Coverage, as every reply gives it."""

from typing import Any, get_args

from rest_framework import serializers

from emotions.events.coverage import Level
from emotions.events.coverage_wording import described
from webapp.recordings.stored_coverage import from_stored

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
