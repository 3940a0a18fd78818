from dataclasses import asdict
from typing import TYPE_CHECKING

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.accounts.auditing import ADDING, Act
from webapp.accounts.models import Action
from webapp.analysis.models import ModelVersion
from webapp.core.api.fields import body
from webapp.footage.recordings.models import UNFINISHED, Status
from webapp.lab import versions
from webapp.lab.examples import present_fingerprint
from webapp.lab.models import Task, Work
from webapp.lab.serializers import maps as forms
from webapp.lab.serializers.examples import TaskSerializer
from webapp.lab.serializers.versions import DrawnModelSerializer, ModelVersionSerializer
from webapp.lab.views.base import STARTED, LabView, finished, scope_of, start
from webapp.lab.views.versions import reply_with

if TYPE_CHECKING:
    from webapp.lab.maps import Map

SYNTHETIC = 0


def map_for(request: Request, pk: int) -> Map:
    from webapp.lab import maps

    return maps.synthetic_map() if pk == SYNTHETIC else maps.map_of(finished(request, Work.MAP, pk))


class Maps(LabView):
    audited = {"POST": Act(Action.RAN, "lab maps")}

    @extend_schema(request=forms.NewMapSerializer, responses=STARTED)
    def post(self, request: Request) -> Response:
        """Lay the labelled examples out on a plane. While they stay the same, so does the map."""
        form = body(request, forms.NewMapSerializer)
        source = scope_of(request, form.get("source"))
        same = {"source_id": source, "fingerprint": present_fingerprint(source)}
        made = Task.objects.filter(work=Work.MAP, arguments__space=form["space"], **same).defer("arrays")
        if task := made.filter(status__in=(*UNFINISHED, Status.DONE)).order_by("pk").last():
            return Response(TaskSerializer(task).data, 202)
        return start(request, Work.MAP, {"space": form["space"]}, **same)


class MapDetail(LabView):
    @extend_schema(responses=forms.MapSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A map's points. Map 0 holds the papers' synthetic points."""
        return Response({"id": pk, **map_for(request, pk).described()})


class Drawing(LabView):
    audited = {"POST": None}

    @extend_schema(request=forms.LinesSerializer, responses=forms.DrawingSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """The tree of hyperplanes that lines stand for, and how it does on held-out examples. Nothing is stored."""
        return Response(map_for(request, pk).assess(body(request, forms.LinesSerializer)["lines"]))


class Suggestion(LabView):
    audited = {"POST": None}

    @extend_schema(request=forms.LinesSoFarSerializer, responses=forms.LineSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """The straight line that would help most next. Nothing is stored."""
        return Response(asdict(map_for(request, pk).suggest(body(request, forms.LinesSoFarSerializer)["lines"])))


class DrawnModels(LabView):
    audited = ADDING

    @extend_schema(request=DrawnModelSerializer, responses={201: ModelVersionSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Save a drawing as a model. It belongs to the map's source; `source` is for the synthetic points."""
        drawn_on, form = map_for(request, pk), body(request, DrawnModelSerializer)
        source = scope_of(request, form.get("source")) if pk == SYNTHETIC else Task.objects.get(pk=pk).source_id
        model, card = drawn_on.model(form["lines"])
        version = ModelVersion(name=form["name"], source_id=source, card=card, by=str(request.user))
        return reply_with(request, versions.save(version, model), 201)
