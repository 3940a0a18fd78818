from typing import cast

from django.db import transaction
from django.db.models import QuerySet, Sum
from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from webapp.accounts.access import ADMIN_ONLY, find, visible
from webapp.accounts.auditing import ADDING, Act, AuditedView
from webapp.accounts.models import Action, Role
from webapp.analysis.models import Flag
from webapp.core.api.errors import conflict
from webapp.core.api.fields import body, query
from webapp.footage import announce, library, retention
from webapp.footage.privacy.models import Hold, Policy
from webapp.footage.recordings.lookups import recording_for
from webapp.footage.recordings.models import Recording
from webapp.footage.sources.models import Source
from webapp.footage.tasks import schedule_retention
from webapp.review.marks.models import Mark
from webapp.review.models import Correction
from webapp.review.retention import serializers
from webapp.review.signals import previewing_deletion


def deletion_reply(chosen: QuerySet[Recording]) -> Response:
    recordings = chosen.filter(library.unkept())
    deletion = {
        "recordings": recordings.count(),
        "held": chosen.exclude(library.unkept()).count(),
        "size": recordings.aggregate(size=Sum("size", default=0))["size"],
        "verdicts": Flag.objects.filter(recording__in=recordings).exclude(verdict=None, commented=False).count(),
        "confirmed": Flag.objects.confirmed().filter(recording__in=recordings).count(),
        "marks": Mark.objects.filter(recording__in=recordings).count(),
        "corrections": Correction.objects.filter(recording__in=recordings).count(),
    }
    for _, losses in previewing_deletion.send(Recording, recordings=recordings):
        deletion |= cast(dict, losses)
    return Response(serializers.DeletionSerializer(deletion).data)


def keeping_reply(recording: Recording) -> Response:
    keeping = {
        "hold": Hold.objects.filter(recording=recording).first(),
        "confirmed": retention.is_exempt(recording),
        "why_kept": library.why_kept(recording),
        "retention_days": policy_of(recording.source).retention_days,
        "deleted_after": retention.deletion_time(recording),
    }
    return Response(serializers.KeepingSerializer(keeping).data)


def policy_of(source: Source) -> Policy:
    return Policy.objects.filter(source=source).first() or Policy(source=source)


class PolicyView(AuditedView):
    roles = {"PATCH": Role.ADMIN}
    audited = {"PATCH": Act(Action.CHANGED, "privacy")}

    @extend_schema(responses=serializers.PolicySerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A source's purpose and retention period."""
        return Response(serializers.PolicySerializer(policy_of(find(request, Source.objects.all(), pk))).data)

    @extend_schema(request=serializers.PolicySerializer, responses=serializers.PolicySerializer)
    @transaction.atomic
    def patch(self, request: Request, pk: int) -> Response:
        """Recordings that are older than a new period are deleted now."""
        source = find(request, Source.objects.select_for_update(), pk)
        form = serializers.PolicySerializer(policy_of(source), request.data, partial=True)
        form.is_valid(raise_exception=True)
        form.save()
        schedule_retention()
        announce.source_changed(source.pk)
        return Response(form.data)


class ExpiryPreview(APIView):
    roles = ADMIN_ONLY

    @extend_schema(parameters=[serializers.PeriodQuery], responses=serializers.DeletionSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """What a retention period of so many days would delete now."""
        source = find(request, Source.objects.all(), pk)
        return deletion_reply(retention.due(source.pk, **query(request, serializers.PeriodQuery)))


class DeletionPreview(AuditedView):
    audited = {"POST": None}

    @extend_schema(request=serializers.ChoiceOfRecordingsSerializer, responses=serializers.DeletionSerializer)
    def post(self, request: Request) -> Response:
        """What deleting these recordings would remove. Changes nothing."""
        ids = body(request, serializers.ChoiceOfRecordingsSerializer)["ids"]
        return deletion_reply(visible(request.user, Recording.objects.filter(pk__in=ids)))


class KeepingView(APIView):
    @extend_schema(responses=serializers.KeepingSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """When a recording will be deleted, or what keeps it."""
        return keeping_reply(recording_for(request, pk))


class HoldView(AuditedView):
    roles = {"DELETE": Role.ADMIN}
    audited = {**ADDING, "DELETE": Act(Action.CHANGED, "hold removed")}

    @extend_schema(request=serializers.HoldSerializer, responses={201: serializers.HoldSerializer})
    @transaction.atomic
    def post(self, request: Request, pk: int) -> Response:
        """Keep a recording from being deleted, until an administrator lifts the hold."""
        recording = recording_for(request, pk)
        form = {**body(request, serializers.HoldSerializer), "by": str(request.user)}
        if not library.lock(recording):
            raise Http404
        hold, is_new = Hold.objects.get_or_create(recording=recording, defaults=form)
        if not is_new:
            raise conflict(f"{hold.by} has put this recording on hold already.")
        announce.recording_changed(recording)
        return Response(serializers.HoldSerializer(hold).data, 201)

    @extend_schema(responses={204: None})
    @transaction.atomic
    def delete(self, request: Request, pk: int) -> Response:
        """Lift the hold. If the retention period is over, the recording is deleted within the hour."""
        recording = recording_for(request, pk)
        if not Hold.objects.filter(recording=recording).delete()[0]:
            raise conflict("This recording is not on hold.")
        announce.recording_changed(recording)
        return Response(status=204)
