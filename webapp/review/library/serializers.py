from django.conf import settings
from django.db.models import CharField, Exists, OuterRef, Prefetch, QuerySet, Subquery, Value
from django.db.models.functions import Cast, Coalesce, Concat
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from webapp.analysis.models import Flag
from webapp.analysis.serializers import CoverageSerializer
from webapp.core.api.counting import count_of
from webapp.core.api.fields import LARGEST_ID, OneFile, numbers, words
from webapp.core.events.models import RECORDING_STREAM, Stream
from webapp.footage.privacy.models import Hold
from webapp.footage.recordings.fields import ClockField
from webapp.footage.recordings.models import MediaKind, Original, Playback, Recording, Status
from webapp.footage.sources.choosing import SourceField

STRIP_ALERTS = 200


def described_recordings() -> QuerySet[Recording]:
    """Recordings with all that RecordingSerializer reads."""
    same_file = Recording.objects.filter(source=OuterRef("source"), sha256=OuterRef("sha256"), pk__lt=OuterRef("pk"))
    same_file = same_file.filter(track=OuterRef("track"))
    stream = Stream.objects.filter(name=Concat(Value(RECORDING_STREAM), Cast(OuterRef("pk"), CharField())))
    alerts = Flag.objects.shown().filter(alert=True).only("recording", "start", "end")
    return (
        Recording.objects.select_related("source", "analysis", "next_analysis")
        .annotate(
            open_alerts=count_of(Flag.objects.open_alerts().filter(recording=OuterRef("pk"))),
            on_hold=Exists(Hold.objects.filter(recording=OuterRef("pk"))),
            duplicate_of=Subquery(same_file.order_by("pk").values("pk")[:1]),
            sequence=Coalesce(Subquery(stream.values("last")), 0),
        )
        .prefetch_related(
            Prefetch("flags", alerts.order_by("start"), "alerts"),
            Prefetch("originals", Original.objects.exclude(error=""), "left_out"),
            Prefetch("others", Recording.objects.only("came_with").order_by("pk")),
        )
    )


class StripSerializer(serializers.Serializer):
    negative = serializers.ListField(
        child=serializers.FloatField(allow_null=True),
        help_text="For equal parts of the recording, the share of readable faces that looked negative; null for none.",
    )
    alerts = serializers.ListField(child=numbers(2), help_text="The start and end of each alert.")


class LeftOutSerializer(serializers.Serializer):
    name = serializers.CharField()
    error = serializers.CharField()


class RecordingSerializer(serializers.ModelSerializer):
    source = SourceField()  # type: ignore[assignment]
    source_name = serializers.CharField(source="source.name", read_only=True)
    started_at = ClockField()
    status = serializers.ChoiceField(Status.choices, source="latest.status", read_only=True)
    progress = serializers.FloatField(source="latest.progress", read_only=True, help_text="0 to 1.")
    complete = serializers.SerializerMethodField(
        help_text="Its results are those of a finished analysis. They stay in use while it is analysed again."
    )
    error = serializers.SerializerMethodField(help_text="Why the analysis failed.")
    analysis = serializers.IntegerField(source="analysis_id", read_only=True)
    analysed_until = serializers.FloatField(source="analysis.analysed_until", read_only=True)
    model = serializers.CharField(source="analysis.model_name", read_only=True)
    method_version = serializers.IntegerField(source="analysis.method_version", read_only=True)
    earlier_method = serializers.BooleanField(
        source="analysis.by_earlier_method",
        read_only=True,
        help_text="It was read by an earlier method, so new settings leave its flags alone. `retry/` reads it anew.",
    )
    coverage = CoverageSerializer(
        source="analysis.coverage", read_only=True, allow_null=True, help_text="Null until it has been measured."
    )
    sample = serializers.BooleanField(read_only=True, help_text="It is the drawn sample, which sends no message.")
    kind = serializers.ChoiceField(MediaKind.choices, read_only=True, allow_null=True)
    playback = serializers.ChoiceField(Playback.choices, read_only=True)
    playback_error = serializers.CharField(read_only=True, help_text="Why `playback` is `failed`.")
    video_loss = serializers.CharField(read_only=True, help_text="Why some or all of a camera's video was not kept.")
    plays_copy = serializers.SerializerMethodField(help_text="Its video is a copy that was made for playback.")
    camera = serializers.CharField(read_only=True, help_text="As its file's name says, or empty.")
    remarks = words(
        source="media_info.remarks", read_only=True, help_text="What was corrected or guessed in reading it."
    )
    others = serializers.PrimaryKeyRelatedField(  # type: ignore[var-annotated]
        many=True, read_only=True, help_text="The other recordings that its upload held, as tracks or in a ZIP."
    )
    unpacking = serializers.BooleanField(source="is_being_unpacked", read_only=True, help_text="`others` may grow.")
    photo_times = numbers(read_only=True, help_text="The time of each photo in a sequence.")
    left_out = LeftOutSerializer(many=True, read_only=True, help_text="The unreadable files of a sequence.")
    alerts = serializers.SerializerMethodField()
    open_alerts = serializers.IntegerField(read_only=True)
    on_hold = serializers.BooleanField(read_only=True, help_text="A hold keeps it from being deleted.")
    strip = serializers.SerializerMethodField()
    duplicate_of = serializers.IntegerField(
        read_only=True, allow_null=True, help_text="An earlier recording of this source with the same content."
    )
    sequence = serializers.IntegerField(read_only=True, help_text="Where to resume this recording's socket.")

    class Meta:
        model = Recording
        read_only_fields = ["size", "sha256", "uploaded_by", "created_at", "width", "height", "duration", "truncated"]
        fields = [
            *("id", "name", "external_id", "source", "source_name", "started_at"),
            *("status", "progress", "complete", "error"),
            *read_only_fields,
            *("kind", "playback", "playback_error", "video_loss", "photo_times", "left_out"),
            *("analysis", "analysed_until"),
            *("plays_copy", "camera", "remarks", "others", "unpacking"),
            *("model", "method_version", "earlier_method", "coverage", "sample"),
            *("alerts", "open_alerts", "on_hold", "strip", "duplicate_of", "sequence"),
        ]

    def get_complete(self, recording: Recording) -> bool:
        return recording.current.status == Status.DONE

    def get_plays_copy(self, recording: Recording) -> bool:
        return bool(recording.playback_copy)

    def get_error(self, recording: Recording) -> str | None:
        return recording.latest.error or None

    def get_alerts(self, recording: Recording) -> int:
        return len(recording.alerts)  # type: ignore[attr-defined]

    @extend_schema_field(StripSerializer)
    def get_strip(self, recording: Recording) -> dict[str, list]:
        alerts = recording.alerts[:STRIP_ALERTS]  # type: ignore[attr-defined]
        return {"negative": recording.current.strip, "alerts": [[alert.start, alert.end] for alert in alerts]}


class NewRecordingSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=255, required=False, help_text="By default, the file's name.")
    external_id = serializers.CharField(max_length=255, required=False, allow_blank=True)
    source = SourceField(required=False)  # type: ignore[assignment]
    started_at = ClockField()


class FileUploadSerializer(NewRecordingSerializer):
    file = OneFile()


class SequenceSerializer(NewRecordingSerializer):
    uploads = serializers.ListField(
        child=serializers.UUIDField(),
        min_length=1,
        max_length=settings.MAX_SEQUENCE_PHOTOS,
        help_text="Finished uploads that had `sequence` in their metadata.",
    )


class BulkActionSerializer(serializers.Serializer):
    action = serializers.ChoiceField(["cancel", "retry", "delete", "move"])
    ids = serializers.ListField(child=serializers.IntegerField(min_value=1, max_value=LARGEST_ID), max_length=1000)
    source = SourceField(required=False, help_text="Where to move them.")  # type: ignore[assignment]

    def validate(self, form: dict) -> dict:
        if form["action"] == "move" and "source" not in form:
            raise serializers.ValidationError({"source": "Name the source to move them to."})
        return form


class BulkResultSerializer(serializers.Serializer):
    changed = serializers.ListField(child=serializers.IntegerField(), help_text="Those that the action applied to.")
    held = serializers.ListField(child=serializers.IntegerField(), help_text="Those that a hold kept from deletion.")
