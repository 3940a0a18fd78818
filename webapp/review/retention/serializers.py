from rest_framework import serializers

from webapp.core.api.fields import LARGEST_ID, words
from webapp.footage.privacy.models import LONGEST_RETENTION_DAYS, Hold, Policy


class PolicySerializer(serializers.ModelSerializer):
    class Meta:
        model = Policy
        fields = ["purpose", "retention_days"]


class PeriodQuery(serializers.Serializer):
    days = serializers.IntegerField(min_value=1, max_value=LONGEST_RETENTION_DAYS)


class ChoiceOfRecordingsSerializer(serializers.Serializer):
    ids = serializers.ListField(child=serializers.IntegerField(min_value=1, max_value=LARGEST_ID), max_length=10_000)


class DeletionSerializer(serializers.Serializer):
    recordings = serializers.IntegerField(help_text="Those that would be deleted.")
    held = serializers.IntegerField(help_text="Those that a hold or an incident keeps. They count for nothing below.")
    size = serializers.IntegerField(help_text="Bytes of original footage.")
    verdicts = serializers.IntegerField(help_text="Flags that someone has judged.")
    confirmed = serializers.IntegerField(help_text="Of those, the confirmed ones.")
    marks = serializers.IntegerField()
    corrections = serializers.IntegerField()
    examples = serializers.IntegerField(help_text="Faces in the lab.")
    retired_models = words(help_text="The names of the models that hold those examples.")


class HoldSerializer(serializers.ModelSerializer):
    class Meta:
        model = Hold
        fields = ["reason", "by", "at"]
        read_only_fields = ["by", "at"]


class KeepingSerializer(serializers.Serializer):
    hold = HoldSerializer(allow_null=True)
    confirmed = serializers.BooleanField(help_text="It has a confirmed flag, which keeps it past the period.")
    why_kept = serializers.CharField(help_text="Why nobody can delete it: a hold or an incident. Else empty.")
    retention_days = serializers.IntegerField(allow_null=True, help_text="Its source's period.")
    deleted_after = serializers.DateTimeField(allow_null=True, help_text="Null while something keeps it.")
