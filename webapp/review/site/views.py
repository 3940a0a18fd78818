from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.http.response import HttpResponseBase
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from webapp.accounts.access import visible
from webapp.accounts.auditing import AuditedView, exporting
from webapp.core.api.downloads import binary, streamed
from webapp.core.api.fields import query
from webapp.core.api.spreadsheets import CSV
from webapp.footage.sources.models import Source
from webapp.review.site import alerts, finding, serializers, timeline
from webapp.review.site.trends import Trends

SIX_DAYS = timedelta(days=6)


def asked(request: Request, form: type[serializers.SourcesQuery]) -> dict[str, Any]:
    """The query, whose `sources` are those of the chosen that the caller may see."""
    options = query(request, form)
    sources: QuerySet[Source] = visible(request.user, Source.objects.order_by("pk"))
    if "sources" in options:
        sources = sources.filter(pk__in=options["sources"])
    return {**options, "sources": list(sources.values_list("pk", flat=True))}


def trends_for(options: dict[str, Any], most_days: int) -> Trends:
    after, before = options.get("after"), options.get("before")
    if not before:
        end = timeline.last_end(options["sources"])
        before = finding.moment_at(end - 1).date() if end else timezone.localdate()
        before = max(before, after or before)
    after = after or before - SIX_DAYS
    if not 0 <= (before - after).days < most_days:
        raise ValidationError({"before": f"Choose from 1 to {most_days} days, with the first day before the last."})
    return Trends(after, before, options["by"])


class SiteView(APIView):
    @extend_schema(parameters=[serializers.SourcesQuery], responses=serializers.SiteSerializer)
    def get(self, request: Request) -> Response:
        """Where the latest footage is on the wall clock."""
        return Response(timeline.overview(**asked(request, serializers.SourcesQuery)))


class SiteTimelineView(APIView):
    @extend_schema(parameters=[serializers.BucketsQuery], responses=serializers.SiteTimelineSerializer)
    def get(self, request: Request) -> Response:
        """Each source's footage, coverage, expressions and alerts, in buckets from a second to three hours."""
        return Response(timeline.buckets(**asked(request, serializers.BucketsQuery)))


class SiteAlertsView(APIView):
    @extend_schema(parameters=[serializers.SpanQuery], responses=serializers.SiteAlertsSerializer)
    def get(self, request: Request) -> Response:
        """The alerts that began in a span, with those that are close in time together. For more, end it earlier."""
        return Response(serializers.SiteAlertsSerializer(alerts.listed(**asked(request, serializers.SpanQuery))).data)


class PlaylistView(APIView):
    @extend_schema(parameters=[serializers.PlaylistQuery], responses=serializers.PlaylistSerializer)
    def get(self, request: Request) -> Response:
        """The recordings that reach into a span of up to an hour."""
        found = timeline.playlist(**asked(request, serializers.PlaylistQuery))
        return Response(serializers.PlaylistSerializer(found).data)


class FindView(APIView):
    @extend_schema(parameters=[serializers.FindQuery], responses=serializers.FoundMomentSerializer)
    def get(self, request: Request) -> Response:
        """The moment that a typed time means. Without a day, it is on the nearest day that has footage then."""
        options = asked(request, serializers.FindQuery)
        return Response(finding.find(options["sources"], options["time"], options.get("near") or timezone.now()))


class CamerasView(APIView):
    @extend_schema(parameters=[serializers.CamerasQuery], responses=serializers.SiteMomentSerializer)
    def get(self, request: Request) -> Response:
        """The sources that have video at a moment."""
        options = asked(request, serializers.CamerasQuery)
        return Response(finding.cameras_at(options["sources"], options["at"].timestamp()))


class TrendsView(APIView):
    @extend_schema(parameters=[serializers.TrendsQuery], responses=serializers.TrendsSerializer)
    def get(self, request: Request) -> Response:
        """Footage, coverage, alerts and verdicts for each source, by the hour of the day, the day or the hour."""
        options = asked(request, serializers.TrendsQuery)
        most_days = serializers.MOST_DAYS_BY_HOUR if options["by"] == "hour" else serializers.MOST_DAYS
        return Response(trends_for(options, most_days).table(options["sources"]))


class TrendsFileView(AuditedView):
    audited = exporting("trends.csv")

    @extend_schema(parameters=[serializers.TrendsFileQuery], responses=binary("text/csv"))
    def get(self, request: Request) -> HttpResponseBase:
        """The same as a spreadsheet, with a row for each source in each period that has footage."""
        options = asked(request, serializers.TrendsFileQuery)
        trends, sources = trends_for(options, serializers.MOST_DAYS), Source.objects.filter(pk__in=options["sources"])
        name = f"trends {trends.after} to {trends.before}.csv"
        return streamed(request, trends.csv(list(sources.order_by("pk"))), CSV, name)
