from datetime import datetime
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from webapp.accounts.access import VisibleRowField
from webapp.analysis.models import Flag
from webapp.core.api.fields import Seconds
from webapp.incidents import story
from webapp.incidents.gathering import MOST_PARTS
from webapp.incidents.models import Incident, Part
from webapp.review.clips.serializers import ClipSerializer
from webapp.review.comments import CommentSerializer
from webapp.review.marks.models import Mark
from webapp.review.marks.serializers import MarkSerializer
from webapp.review.results.serializers import AnonymousQuery
from webapp.review.serializers import FlagSerializer


class PartSerializer(serializers.ModelSerializer):
    source_name = serializers.CharField(source="source.name")
    recording_name = serializers.CharField(source="recording.name", allow_null=True)
    flag = FlagSerializer(allow_null=True)
    mark = MarkSerializer(allow_null=True)
    start = Seconds()
    end = Seconds()
    started_at = serializers.DateTimeField(allow_null=True)
    clip = ClipSerializer(allow_null=True, help_text="Null until a person changes it.")
    overdue_since = serializers.SerializerMethodField(help_text="Set if it keeps a recording past the period.")

    class Meta:
        model = Part
        fields = [
            *("id", "source", "source_name", "recording", "recording_name", "flag", "mark"),
            *("start", "end", "started_at", "clip", "overdue_since", "by", "at"),
        ]

    def get_overdue_since(self, part: Part) -> datetime | None:
        return story.overdue_since(part)


class ShotSerializer(serializers.Serializer):
    part = serializers.IntegerField(source="part.pk")
    t = Seconds()
    at = serializers.DateTimeField(allow_null=True, help_text="On the camera's clock, if that is known.")
    caption = serializers.CharField()


class IncidentChangeSerializer(serializers.ModelSerializer):
    class Meta:
        model = Incident
        fields = ["name", "state"]


class IncidentSummarySerializer(serializers.ModelSerializer):
    started_at = serializers.SerializerMethodField(help_text="Of its first part, on the camera's clock.")
    source_names = serializers.SerializerMethodField()
    flags = serializers.SerializerMethodField()
    marks = serializers.SerializerMethodField()

    class Meta:
        model = Incident
        fields = [
            *("id", "name", "state", "by", "created_at", "exported_at"),
            *("started_at", "source_names", "flags", "marks"),
        ]

    def get_started_at(self, incident: Incident) -> datetime | None:
        return min((part.started_at for part in incident.story if part.started_at), default=None)

    def get_source_names(self, incident: Incident) -> list[str]:
        return sorted({part.source.name for part in incident.story})

    def get_flags(self, incident: Incident) -> list[int]:
        return sorted({part.flag_id for part in incident.story if part.flag_id})

    def get_marks(self, incident: Incident) -> list[int]:
        return sorted({part.mark_id for part in incident.story if part.mark_id})


class IncidentSerializer(IncidentSummarySerializer):
    parts = PartSerializer(source="story", many=True, help_text="Those from your sources, in order of the clock.")
    storyboard = serializers.SerializerMethodField()
    comments = CommentSerializer(many=True, help_text="The oldest first.")

    class Meta(IncidentSummarySerializer.Meta):
        fields = [*IncidentSummarySerializer.Meta.fields, "parts", "storyboard", "comments"]

    @extend_schema_field(ShotSerializer(many=True))
    def get_storyboard(self, incident: Incident) -> Any:
        return ShotSerializer(story.storyboard(incident.story), many=True).data


class AdditionSerializer(serializers.Serializer):
    flags = serializers.ListField(
        child=VisibleRowField(queryset=Flag.objects.select_related("recording")), max_length=MOST_PARTS, default=list
    )
    marks = serializers.ListField(
        child=VisibleRowField(queryset=Mark.objects.all()), max_length=MOST_PARTS, default=list
    )


class NewIncidentSerializer(AdditionSerializer):
    name = serializers.CharField(max_length=200)


class SuggestionsSerializer(serializers.Serializer):
    flags = FlagSerializer(many=True)
    marks = MarkSerializer(many=True)


class ShotQuery(AnonymousQuery):
    t = Seconds()


class PackageQuery(AnonymousQuery):
    originals = serializers.BooleanField(default=False, help_text="Add the original files, which are not redacted.")

    def validate(self, form: dict[str, Any]) -> dict[str, Any]:
        if form["anonymous"] and form["originals"]:
            raise serializers.ValidationError("An anonymous package cannot include the originals.")
        return form
