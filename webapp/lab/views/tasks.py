from dataclasses import asdict

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from emotions.methods.catalogue import METHODS
from webapp.accounts.access import find, visible
from webapp.accounts.auditing import Act
from webapp.accounts.models import Action
from webapp.analysis.models import ModelVersion
from webapp.core.api.errors import conflict
from webapp.core.api.fields import body, query
from webapp.footage.recordings.models import UNFINISHED
from webapp.lab import progress
from webapp.lab.examples import present_fingerprint
from webapp.lab.models import Task, Work
from webapp.lab.serializers.comparisons import ComparisonSerializer, MethodSerializer, NewComparisonSerializer
from webapp.lab.serializers.examples import TaskFilterSerializer, TaskSerializer
from webapp.lab.serializers.versions import NewTrialSerializer, TrialSerializer
from webapp.lab.views.base import STARTED, LabView, analysed_recording, finished, scope_of, start


def without_results() -> QuerySet[Task]:
    return Task.objects.defer("result", "arrays")


@extend_schema(parameters=[TaskFilterSerializer])
class TaskList(LabView, generics.ListAPIView):
    """The lab's recent work, newest first."""

    serializer_class = TaskSerializer
    queryset = Task.objects.none()

    def get_queryset(self) -> QuerySet[Task]:
        wanted = query(self.request, TaskFilterSerializer)
        return visible(self.request.user, without_results().filter(**wanted).order_by("-pk"))


class TaskDetail(LabView):
    audited = {"DELETE": Act(Action.DELETED)}

    @extend_schema(responses=TaskSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """How far a task has come. The map, comparison or trial that it makes has the same id."""
        return Response(TaskSerializer(find(request, without_results(), pk)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Stop a task. Examples that it has added stay."""
        task = find(request, without_results(), pk)
        if task.status not in UNFINISHED:
            raise conflict("This task has already ended.")
        progress.stop(task, "It was stopped.")
        return Response(status=204)


class Methods(LabView):
    @extend_schema(responses=MethodSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The methods that can be trained, and their options."""
        return Response([{"name": name, **asdict(method)} for name, method in METHODS.items()])


class Comparisons(LabView):
    audited = {"POST": Act(Action.RAN, "lab comparisons")}

    @extend_schema(request=NewComparisonSerializer, responses=STARTED)
    def post(self, request: Request) -> Response:
        """Train methods, and test them, saved models and the default on the same held-out faces."""
        form = body(request, NewComparisonSerializer)
        source = scope_of(request, form.pop("source", None))
        for pk in form["models"]:
            find(request, ModelVersion.objects.saved(), pk)
        return start(request, Work.COMPARISON, form, source_id=source)


class ComparisonDetail(LabView):
    @extend_schema(responses=ComparisonSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Metrics, pose sweeps, ANOVA, and kriging's plane."""
        task = finished(request, Work.COMPARISON, pk)
        return Response({**(task.result or {}), "outdated": task.fingerprint != present_fingerprint(task.source_id)})


class Trials(LabView):
    audited = {"POST": Act(Action.RAN, "lab trials")}

    @extend_schema(request=NewTrialSerializer, responses=STARTED)
    def post(self, request: Request) -> Response:
        """Try a saved model on a recording, whose own results do not change."""
        form = body(request, NewTrialSerializer)
        find(request, ModelVersion.objects.saved(), form["model"])
        recording = analysed_recording(request, form.pop("recording"))
        if form["start"] > recording.duration:
            raise conflict("The recording ends before that; choose an earlier start.")
        return start(request, Work.TRIAL, form, source_id=recording.source_id, recording=recording)


class TrialDetail(LabView):
    @extend_schema(responses=TrialSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The expressions and alerts of the tried model, beside the present ones."""
        return Response(finished(request, Work.TRIAL, pk).result)
