"""Lets a caller who never saw the reply to an upload send it again, and get the same recording."""

import hashlib
import json
from collections.abc import Callable
from typing import Any

from django.db import transaction
from drf_spectacular.utils import OpenApiParameter
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from webapp.core.api.errors import Refusal
from webapp.footage.idempotency.models import IdempotencyKey
from webapp.footage.recordings.models import Recording
from webapp.footage.uploads.receiving import owner_name

HEADER = "Idempotency-Key"
LONGEST_KEY = 255
PARAMETER = OpenApiParameter(
    HEADER,
    {"type": "string", "maxLength": LONGEST_KEY},
    OpenApiParameter.HEADER,
    description="Any text of your own. The same upload with the same key gives the same recording.",
)


def once(request: Request, form: dict[str, Any], make: Callable[[], Recording]) -> tuple[Recording, bool]:
    """The recording, and whether an earlier request made it. `form` is all that says what the request asks for."""
    if not (key := request.headers.get(HEADER, "")):
        return make(), False
    if len(key) > LONGEST_KEY or "\0" in key:
        raise ValidationError(f"{HEADER} must be text of at most {LONGEST_KEY} characters.")
    asked = json.dumps(form, sort_keys=True, default=lambda value: str(getattr(value, "pk", value)))
    fingerprint = hashlib.sha256(asked.encode()).hexdigest()
    # The row is visible only with its recording, and a twin of this request waits at the unique constraint.
    with transaction.atomic():
        row, new = IdempotencyKey.objects.get_or_create(
            owner=owner_name(request.user), key=key, defaults={"fingerprint": fingerprint}
        )
        if row.fingerprint != fingerprint:
            raise Refusal(422, "key_reused", f"This {HEADER} was used for a different upload.")
        if row.recording is None:
            row.recording = make()
            row.save()
    return row.recording, not new
