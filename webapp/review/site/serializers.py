import re
from datetime import date, datetime
from typing import Any

from rest_framework import serializers

from webapp.analysis.models import Flag
from webapp.analysis.strips import length_of
from webapp.core.api.fields import integers, numbers, words
from webapp.footage.recordings.models import PLAUSIBLE_YEARS, MediaKind, Playback, Recording
from webapp.review.results.serializers import FlagSpanSerializer
from webapp.review.site.alerts import MOST_LISTED, TOGETHER_SECONDS
from webapp.review.site.finding import moment_at
from webapp.review.site.models import HOUR
from webapp.review.site.trends import PERIODS

STEPS = (1, 2, 5, 10, 30, 60, 120, 300, 900, 1800, 3600, 10800)
MOST_BUCKETS = 1500
MOST_DAYS = 366
MOST_DAYS_BY_HOUR = 31  # as JSON; the CSV file is streamed


def plausible(moment: date) -> None:
    if moment.year not in PLAUSIBLE_YEARS:
        raise serializers.ValidationError(f"The year {moment.year} cannot be right.")


class SourcesQuery(serializers.Serializer):
    sources = serializers.CharField(required=False, help_text="Ids with commas between them. By default, all yours.")

    def validate_sources(self, text: str) -> list[int]:
        if not re.fullmatch(r"[0-9]{1,18}(,[0-9]{1,18}){0,999}", text):
            raise serializers.ValidationError("Give up to 1,000 ids with commas between them, such as 1,2.")
        return [int(pk) for pk in text.split(",")]


class SpanQuery(SourcesQuery):
    start = serializers.DateTimeField(validators=[plausible], help_text="With no offset, it is on the site's clock.")
    end = serializers.DateTimeField(validators=[plausible])

    def longest(self, form: dict[str, Any]) -> int:
        return MOST_DAYS * 24 * HOUR

    def validate(self, form: dict[str, Any]) -> dict[str, Any]:
        start, end = form["start"].timestamp(), form["end"].timestamp()
        if not 0 < end - start <= self.longest(form):
            raise serializers.ValidationError(
                {"end": f"It must be after the start, by at most {self.longest(form):,} s."}
            )
        return {**form, "start": start, "end": end}


class BucketsQuery(SpanQuery):
    step = serializers.ChoiceField(STEPS, help_text=f"Seconds in a bucket. A span may hold {MOST_BUCKETS} of them.")

    def longest(self, form: dict[str, Any]) -> int:
        return int(MOST_BUCKETS * form["step"])


class PlaylistQuery(SpanQuery):
    def longest(self, form: dict[str, Any]) -> int:
        return HOUR


class FindQuery(SourcesQuery):
    time = serializers.CharField(max_length=60, help_text="Such as `21:40` or `2026-03-01 21:40`, on the site's clock.")
    near = serializers.DateTimeField(
        required=False, validators=[plausible], help_text="The nearest day with footage is taken. By default, now."
    )


class CamerasQuery(SourcesQuery):
    at = serializers.DateTimeField(validators=[plausible])


class TrendsQuery(SourcesQuery):
    after = serializers.DateField(
        required=False, validators=[plausible], help_text="The first day, of a week by default."
    )
    before = serializers.DateField(
        required=False, validators=[plausible], help_text="The last day. By default, the last with footage."
    )
    by = serializers.ChoiceField(list(PERIODS), default="hour_of_day")


class TrendsFileQuery(TrendsQuery):
    by = serializers.ChoiceField(list(PERIODS), default="hour")


class SiteMomentSerializer(serializers.Serializer):
    at = serializers.DateTimeField()
    sources = integers(help_text="Those with video in the minute from then. Those with an alert come first.")


class FoundMomentSerializer(SiteMomentSerializer):
    has_footage = serializers.BooleanField(help_text="False if no day has any at that time.")


class LatestFootageSerializer(SiteMomentSerializer):
    start = serializers.DateTimeField()
    end = serializers.DateTimeField()


class SiteSerializer(serializers.Serializer):
    latest = LatestFootageSerializer(allow_null=True, help_text="Up to a week, and the moment before its last alert.")
    undated = serializers.IntegerField(help_text="Recordings that are left out, since their start is not known.")


class AlertBucketSerializer(serializers.Serializer):
    bucket = serializers.IntegerField()
    open = serializers.IntegerField()
    confirmed = serializers.IntegerField()
    dismissed = serializers.IntegerField()


class SiteRowSerializer(serializers.Serializer):
    source = serializers.IntegerField()  # type: ignore[assignment]
    footage = numbers(help_text="The share of each bucket that was filmed, or watched live.")
    video = numbers(help_text="The share that can be played.")
    with_face = numbers(help_text="The share in which a face could be read.")
    with_group = numbers(help_text="The share in which enough neighbours for an alert could.")
    faces = numbers(help_text="The mean number of readable faces, over the whole bucket.")
    expressions = serializers.DictField(child=numbers(), help_text="Of those, how many showed each, if any did.")
    alerts = AlertBucketSerializer(many=True, help_text="The buckets in which alerts began.")


class SiteTimelineSerializer(serializers.Serializer):
    start = serializers.DateTimeField(help_text="Of the first bucket.")
    step = serializers.IntegerField()
    rows = SiteRowSerializer(many=True, help_text="Sources with nothing in the span are left out.")


class SiteAlertSerializer(serializers.ModelSerializer):
    source = serializers.IntegerField()  # type: ignore[assignment]
    started_at = serializers.SerializerMethodField()

    class Meta:
        model = Flag
        fields = ["id", "source", "recording", "started_at", "raised_at", "expression", "sentence", "status"]
        read_only_fields = fields

    def get_started_at(self, flag: Any) -> datetime:
        return moment_at(flag.at)


class AlertClusterSerializer(serializers.Serializer):
    alerts = SiteAlertSerializer(many=True, help_text=f"Each began within {TOGETHER_SECONDS} s of the one before.")


class SiteAlertsSerializer(serializers.Serializer):
    count = serializers.IntegerField(help_text="All alerts in the span.")
    clusters = AlertClusterSerializer(many=True, help_text=f"Of the latest {MOST_LISTED} alerts, the newest first.")


class PlayableSerializer(serializers.ModelSerializer):
    started_at = serializers.DateTimeField()
    kind = serializers.ChoiceField(MediaKind.choices)
    playback = serializers.ChoiceField(Playback.choices)
    plays_copy = serializers.BooleanField(source="playback_copy")
    photo_times = numbers()
    length = serializers.SerializerMethodField(help_text="In seconds.")
    analysis = serializers.IntegerField(source="analysis_id")
    analysed_until = serializers.FloatField(source="analysis.analysed_until")
    alerts = FlagSpanSerializer(many=True)

    class Meta:
        model = Recording
        read_only_fields = ["id", "source", "width", "height"]
        fields = [
            *read_only_fields,
            *("started_at", "kind", "playback", "plays_copy", "photo_times", "length"),
            *("analysis", "analysed_until", "alerts"),
        ]

    def get_length(self, recording: Recording) -> float:
        return length_of(recording)


class PlaylistSerializer(serializers.Serializer):
    recordings = PlayableSerializer(many=True, help_text="In the order of their starts.")
    next = serializers.DateTimeField(allow_null=True, help_text="When more video begins, after the span.")


class TrendFiguresSerializer(serializers.Serializer):
    footage_seconds = serializers.FloatField()
    coverage_faces = serializers.FloatField(allow_null=True, help_text="The share of it with a readable face.")
    coverage_group = serializers.FloatField(allow_null=True, help_text="And with enough neighbours for an alert.")
    mean_faces = serializers.FloatField(allow_null=True, help_text="Readable ones.")
    negative_share = serializers.FloatField(allow_null=True, help_text="Of the readable faces; null if there was none.")
    alerts = serializers.IntegerField()
    confirmed = serializers.IntegerField()
    dismissed = serializers.IntegerField()
    confirmed_share = serializers.FloatField(allow_null=True, help_text="Of the alerts that were judged.")


class TrendCellsSerializer(serializers.Serializer):
    cells = TrendFiguresSerializer(many=True)
    total = TrendFiguresSerializer()


class TrendRowSerializer(TrendCellsSerializer):
    source = serializers.IntegerField()  # type: ignore[assignment]


class TrendsSerializer(serializers.Serializer):
    after = serializers.DateField()
    before = serializers.DateField()
    periods = words(help_text="One for each cell of a row.")
    rows = TrendRowSerializer(many=True)
    site = TrendCellsSerializer(help_text="All rows together.")
