"""
Turns requests into entries of the audit log, so that a new route is covered without a line of its own.
A view that only reads, although it takes a POST, says `audited = False`.
"""

import logging
import re
from collections.abc import Iterator, Mapping
from typing import Any

from django.contrib.auth import signals
from django.db import DatabaseError, transaction
from django.db.models import Model
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse

from webapp.accounts.models import User
from webapp.privacy import audit
from webapp.privacy.audit import Subject, Visit
from webapp.privacy.models import Action, Entry
from webapp.recordings.models import Recording
from webapp.server.pages import Responder

PREFIX = "/api/v1/"
RESULTS = ("timeline", "readings", "reading", "cameras")
# Text may hold a password or a token, so only these fields' text is stored. Others appear by name.
PLAIN_FIELDS = ("role", "status", "expression", "expires_at", "started_at", "reason", "purpose", "sources")
ONE_ROW = re.compile(rf"{PREFIX}\D+/\d+/")
FIELD_NAME = re.compile(r"[a-z_]{1,30}")

log = logging.getLogger(__name__)


def audit_log(respond: Responder) -> Responder:
    def audited(request: HttpRequest) -> HttpResponse:
        visit = Visit(request)
        token = audit.visit.set(visit)
        try:
            response = respond(request)
            if visit.beginning:
                note_writing(visit, visit.beginning, response)
            elif request.method == "GET" and request.path.startswith(PREFIX) and not visit.recorded:
                note_reading(visit, response)
            return response
        finally:
            audit.visit.reset(token)

    return audited


def steps_of(request: HttpRequest) -> list[str]:
    """The words of the address, without its ids."""
    route = request.resolver_match.route if request.resolver_match else ""
    return [step for step in f"/{route}".removeprefix(PREFIX).split("/") if step and not step.startswith("<")]


def note_reading(visit: Visit, response: HttpResponse) -> None:
    """If the entry cannot be stored, the request fails: no footage leaves unrecorded."""
    if response.status_code >= 300:
        return
    subject, last = next(iter(visit.subjects), None), steps_of(visit.request)[-1]
    shows_footage = response.get("Content-Type", "").startswith(("image/", "video/")) and last != "thumbnail.jpg"
    if response.get("Content-Disposition", "").startswith("attachment"):
        anonymous = visit.request.GET.get("anonymous") == "true" and last.endswith((".pdf", ".png", ".mp4"))
        audit.record(Action.EXPORTED, subject, f"{last}, anonymous" if anonymous else last)
    elif shows_footage or (subject and last in RESULTS):
        audit.record(Action.VIEWED, subject)


def note_writing(visit: Visit, beginning: Entry, response: HttpResponse) -> None:
    if response.status_code >= 500:  # it may have taken effect, so its beginning stays
        return
    try:
        with transaction.atomic():
            beginning.delete()
            for change in changes_of(visit, response) if response.status_code < 300 and not visit.recorded else ():
                audit.record(*change)
    except DatabaseError:
        # The change is committed, and an error would make the caller send it again.
        log.exception("The audit log could not store %s %s", visit.request.method, visit.request.path)


def changes_of(visit: Visit, response: HttpResponse) -> Iterator[tuple[str, Subject, str]]:
    method, steps = visit.request.method, steps_of(visit.request)
    sent, reply = form_of(response), getattr(response, "data", None)
    if steps[0] == "uploads":  # only the piece that makes a recording is news
        yield from ((Action.ADDED, it, "") for it in visit.subjects if it.kind == "recording" and not it.part)
        return
    if steps == ["recordings", "bulk"]:
        detail = f"moved to source {sent['source']}" if sent["action"] == "move" else sent["action"]
        for recording in Recording.objects.filter(pk__in=reply["changed"]).order_by("pk"):  # type: ignore[index]
            yield Action.CHANGED, Subject.of(recording), detail
        return

    made = getattr(getattr(reply, "serializer", None), "instance", None)
    if response.status_code == 201 and isinstance(made, Model):
        action, subject = Action.ADDED, Subject.of(made)
    else:
        subject = next(iter(visit.subjects), Subject())
        action = Action.CHANGED if subject.kind and response.status_code != 202 else Action.RAN
    is_whole = action == Action.ADDED or bool(ONE_ROW.fullmatch(visit.request.path))
    words = [] if is_whole else [" ".join(steps if action == Action.RAN else steps[1:])]
    if steps[-1] == "delete":
        action = Action.DELETED
    elif steps[-1] == "verdict":
        action, words = Action.JUDGED, ["undone"] if method == "DELETE" else []
    elif method == "DELETE":
        action = Action.DELETED if action == Action.RAN or is_whole else Action.CHANGED
        words = [f"{word} removed" for word in words]
    fields = [field for field in fields_of(sent, reply) if field not in words]
    yield action, subject, ", ".join(filter(None, [*words, *fields]))


def form_of(response: HttpResponse) -> Mapping[str, Any]:
    """The body, if the view has parsed it. DRF's public `data` would try to parse any other now."""
    request = getattr(response, "renderer_context", {}).get("request")
    form = getattr(request, "_full_data", None)
    return form if isinstance(form, Mapping) else {}


def fields_of(sent: Mapping[str, Any], reply: Any) -> Iterator[str]:
    """The fields that were sent. A value comes from the reply, which is what Mien made of it and shows anyway."""
    shown = reply if isinstance(reply, Mapping) else {}
    for name in filter(FIELD_NAME.fullmatch, sent):
        value, words = shown.get(name, ...), name.replace("_", " ")
        if value is None or isinstance(value, int | float) or (name in PLAIN_FIELDS and name in shown):
            yield f"{words}: {in_words(value)}"
        else:
            yield words


def in_words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        value = " ".join(map(str, value))
    return "none" if value in (None, "") else str(value)


@receiver(signals.user_logged_in)
def note_signing_in(user: User, **_: Any) -> None:
    audit.record(Action.SIGNED_IN, actor=user)


@receiver(signals.user_logged_out)
def note_signing_out(user: Any, **_: Any) -> None:
    if isinstance(user, User):
        audit.record(Action.SIGNED_OUT, actor=user)


@receiver(signals.user_login_failed)
def note_wrong_password(credentials: dict[str, str], **_: Any) -> None:
    # A name that nobody has may be a password, typed in the wrong field.
    person = User.objects.filter(username=credentials.get("username", "")).first()
    audit.record(Action.WRONG_PASSWORD, actor=person or "(unknown name)")
