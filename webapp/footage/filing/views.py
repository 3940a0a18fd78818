from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.accounts import audit
from webapp.accounts.auditing import Act, AuditedView
from webapp.accounts.models import Action
from webapp.core.api.fields import body
from webapp.footage import announce
from webapp.footage.filing import rules
from webapp.footage.filing.preview import cameras_in
from webapp.footage.filing.serializers import CameraChoicesSerializer, CameraLineSerializer, NamesSerializer
from webapp.footage.sources.models import Source


class PreviewView(AuditedView):
    audited = {"POST": None}

    @extend_schema(request=NamesSerializer, responses=CameraLineSerializer(many=True))
    def post(self, request: Request) -> Response:
        """The cameras that these names tell of, each with its source and span. Nothing is changed."""
        lines = cameras_in(body(request, NamesSerializer)["files"], request.user)
        return Response(CameraLineSerializer(lines, many=True).data)


class ChoicesView(AuditedView):
    audited = {"POST": Act(Action.CHANGED, "filing", has_form=False)}

    @extend_schema(request=CameraChoicesSerializer, responses={204: None})
    @transaction.atomic
    def post(self, request: Request) -> Response:
        """Remember each camera's source, for the uploads that name none."""
        for choice in body(request, CameraChoicesSerializer)["choices"]:
            camera, source, order = choice["camera"], choice["source"], choice.get("date_order")
            if camera:
                rules.remember(request.user, camera, source)
                audit.record(Action.CHANGED, source, f"takes the files of camera “{camera}”")
            if order and Source.objects.filter(pk=source.pk, date_order=None).update(date_order=order):
                audit.record(Action.CHANGED, source, f"date order: {order}")
                announce.source_changed(source.pk)
        return Response(status=204)
