"""A file that a worker makes while its caller asks again. It is stored only once it is whole."""

import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.core.files.storage import default_storage
from django.db import models
from django.http.response import HttpResponseBase
from django.utils import timezone
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.core.api.downloads import attachment, stored_file
from webapp.core.api.errors import Refusal
from webapp.core.jobs.claims import Claim
from webapp.core.jobs.models import Job
from webapp.core.jobs.queueing import enqueue
from webapp.core.storage import scratch_file, storing
from webapp.footage.privacy.models import erase
from webapp.review.clips.serializers import ProgressSerializer

KEPT_FOR = timedelta(days=1)
AT_ONCE = 2  # so that a long export holds up neither the next, nor the cameras' video in the same lane


class Export(models.Model):
    folder_name = models.UUIDField(default=uuid.uuid4)
    anonymous = models.BooleanField(default=False)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    stored_as = models.CharField(max_length=255, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @property
    def folder(self) -> str:
        return f"exports/{self.folder_name}"

    @property
    def ready(self) -> bool:
        return bool(self.stored_as)

    @property
    def is_lost(self) -> bool:
        """A backup can hold the row of a file that was deleted before its turn came."""
        return self.ready and not default_storage.exists(self.stored_as)

    def start(self, job: Job) -> None:
        enqueue([job.placed(self.folder, group="exports")])

    def require_no_failure(self) -> None:
        """A failure is told once, and asking again starts afresh."""
        if self.error:
            self.delete()
            raise Refusal(422, "unreadable", self.error)

    @contextmanager
    def making(self, claim: Claim) -> Iterator[tuple[Path, Callable[[float], None]]]:
        """Gives the path to write to, and a function that takes the share that is done."""
        row, told_at = type(self)._default_manager.filter(pk=self.pk), time.monotonic()

        def tell(share: float) -> None:
            nonlocal told_at
            claim.note_progress()
            if time.monotonic() - told_at > 0.5:
                told_at = time.monotonic()
                row.update(progress=min(share, 0.99))

        with scratch_file("export") as path:
            yield path, tell
            with storing(path, f"{self.folder}/export") as stored_as, claim.finishing():
                row.update(stored_as=stored_as, progress=1)


def file_or_progress(request: Request, export: Export, content_type: str, name: str) -> HttpResponseBase:
    if export.ready:
        return stored_file(request, export.stored_as, content_type, attachment(name))
    headers = {"Retry-After": "1", "Cache-Control": "no-store"}
    return Response(ProgressSerializer(export).data, 202, headers=headers)


def discard_file(instance: Export, **_: Any) -> None:
    """Connect it to `post_delete` of each kind of export."""
    Job.objects.filter(subject=instance.folder).delete()
    erase(instance.folder)


def discard_old() -> None:
    for kind in Export.__subclasses__():
        kind._default_manager.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
