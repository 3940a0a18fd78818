from django.db import transaction
from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.accounts.access import ADMIN_ONLY
from webapp.accounts.auditing import ADDING, EDITING, Act, AuditedView
from webapp.accounts.models import Action
from webapp.core.api.errors import conflict
from webapp.core.api.fields import IdFilter
from webapp.notifications import outbox, payloads, sending, tasks
from webapp.notifications.models import Delivery, DeliveryStatus, Target, new_secret
from webapp.notifications.serializers import DeliverySerializer, TargetSerializer, described_targets


class Targets(AuditedView, generics.GenericAPIView):
    serializer_class = TargetSerializer
    roles = ADMIN_ONLY

    def get_queryset(self) -> QuerySet[Target]:
        return described_targets().order_by("pk")


@extend_schema_view(post=extend_schema(callbacks=[payloads.CALLBACK]))
class TargetList(Targets, generics.ListCreateAPIView):
    """Where alerts go: webhooks, MQTT, and e-mail or chat by Apprise. A new one gets every source's group alerts."""

    audited = ADDING


class TargetDetail(Targets, generics.RetrieveUpdateDestroyAPIView):
    """An alert target, with its rules. Deleting it removes its log and its waiting messages."""

    http_method_names = ["get", "patch", "delete"]
    audited = EDITING


class TrialView(Targets):
    audited = {"POST": Act(Action.CHANGED, "test", has_form=False)}

    @extend_schema(request=None, responses=DeliverySerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Send a test message, once, and say how it went."""
        trial = outbox.trial_for(self.get_object())
        sending.attempt(trial)
        trial.target = self.get_object()  # it may have been deleted meanwhile
        trial.save()
        if trial.status == DeliveryStatus.DELIVERED:
            tasks.schedule(trial.target.deliveries.all())
        return Response(DeliverySerializer(trial).data)


class SecretView(Targets):
    audited = {"POST": Act(Action.CHANGED, "secret", has_form=False)}

    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        """Replace the secret. Messages that are waiting will be signed with the new one."""
        target = self.get_object()
        target.secret = new_secret()
        target.save(update_fields=["secret"])
        return Response(TargetSerializer(target).data)


class DeliveryFilter(filters.FilterSet):
    webhook = IdFilter("target")
    source = IdFilter()
    flag = IdFilter()
    status = filters.ChoiceFilter(choices=DeliveryStatus.choices)


class Deliveries(AuditedView, generics.GenericAPIView):
    serializer_class = DeliverySerializer
    queryset = Delivery.objects.order_by("-id")
    roles = ADMIN_ONLY


class DeliveryList(Deliveries, generics.ListAPIView):
    """The delivery log, newest first."""

    filterset_class = DeliveryFilter


class ResendView(Deliveries):
    audited = {"POST": Act(Action.CHANGED, "resend", has_form=False)}

    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        """Send a message now, whatever became of it, with the same id. Those that it waits for go first."""
        delivery = self.get_object()
        if not delivery.target.enabled:
            raise conflict(f"“{delivery.target}” is turned off; turn it on to send this message.")
        row = Delivery.objects.filter(pk=delivery.pk)
        with transaction.atomic():
            row.filter(status=DeliveryStatus.DELIVERED).update(reached=[])
            row.update(status=DeliveryStatus.WAITING)
            # Apart, since SQLite 3.54 fails to plan their union over the partial indexes.
            tasks.schedule(delivery.waiting_with().filter(pk__lt=delivery.pk))
            tasks.schedule(row)
        return Response(DeliverySerializer(self.get_object()).data)
