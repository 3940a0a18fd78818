from typing import Any

from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.accounts.access import find, has_every_source
from webapp.accounts.auditing import AuditedView
from webapp.accounts.models import Role
from webapp.core.api.errors import conflict
from webapp.footage.recordings.models import UNFINISHED, Recording, Status
from webapp.footage.sources.models import Source
from webapp.lab import tasks
from webapp.lab.models import Task
from webapp.lab.serializers.examples import TaskSerializer

STARTED = {202: TaskSerializer}


class LabView(AuditedView):
    roles = dict.fromkeys(("GET", "POST", "PUT", "DELETE"), Role.ANALYST)


def scope_of(request: Request, source: int | None) -> int | None:
    """A source within the caller's rights, or None for all, which takes rights to all."""
    if source is not None:
        return find(request, Source.objects.all(), source).pk
    if not has_every_source(request.user):
        raise ValidationError({"source": "Choose one of your sources."})
    return None


def analysed_recording(request: Request, pk: int) -> Recording:
    recording = find(request, Recording.objects.select_related("analysis"), pk)
    if recording.current.status != Status.DONE:
        raise conflict("This recording has no finished analysis; wait for it, or analyse it again.")
    return recording


def start(request: Request, work: str, arguments: dict[str, Any], **facts: Any) -> Response:
    task = tasks.start(Task(work=work, arguments=arguments, by=str(request.user), **facts))
    return Response(TaskSerializer(task).data, 202)


def finished(request: Request, work: str, pk: int) -> Task:
    task = find(request, Task.objects.filter(work=work), pk)
    if task.status != Status.DONE:
        raise conflict(
            "This is not ready yet; wait for its task to finish." if task.status in UNFINISHED else task.message
        )
    return task
