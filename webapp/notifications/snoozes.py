"""Snoozing a noisy source: its alerts are kept and queued, but send no message and sound no alarm."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.accounts import audit
from webapp.accounts.access import find, visible
from webapp.accounts.auditing import Act, AuditedView
from webapp.accounts.models import Action
from webapp.core.api.fields import body
from webapp.footage import announce
from webapp.footage.sources.models import Source
from webapp.notifications.models import Snooze

LONGEST_MINUTES = 7 * 24 * 60


class SnoozeSerializer(serializers.ModelSerializer):
    source_name = serializers.CharField(source="source.name", read_only=True)
    minutes = serializers.IntegerField(min_value=1, max_value=LONGEST_MINUTES, write_only=True, help_text="From now.")

    class Meta:
        model = Snooze
        read_only_fields = ["source", "by", "until"]
        fields = [*read_only_fields, "source_name", "minutes"]


class SnoozeList(generics.ListAPIView):
    """The sources that are snoozed now."""

    serializer_class = SnoozeSerializer

    def get_queryset(self) -> QuerySet[Snooze]:
        return visible(self.request.user, Snooze.objects.in_force().select_related("source").order_by("pk"))


class SnoozeView(AuditedView):
    audited = {"POST": Act(Action.CHANGED), "DELETE": Act(Action.CHANGED, "snooze ended")}

    @extend_schema(request=SnoozeSerializer, responses=SnoozeSerializer)
    @transaction.atomic
    def post(self, request: Request, pk: int) -> Response:
        """For this long, the source's alerts are kept and queued, but send no message and sound no alarm."""
        source = find(request, Source.objects.all(), pk)
        until = timezone.localtime(timezone.now() + timedelta(minutes=body(request, SnoozeSerializer)["minutes"]))
        snooze, _ = Snooze.objects.update_or_create({"by": str(request.user), "until": until}, source=source)
        audit.record(Action.CHANGED, source, f"snoozed until {until:%Y-%m-%d %H:%M:%S}")
        announce.source_changed(source.pk)
        return Response(SnoozeSerializer(snooze).data)

    @extend_schema(responses={204: None})
    @transaction.atomic
    def delete(self, request: Request, pk: int) -> Response:
        """End a snooze early. What it held back is not sent."""
        Snooze.objects.filter(source=find(request, Source.objects.all(), pk)).delete()
        announce.source_changed(pk)
        return Response(status=204)
