"""Views declare what each of their methods means to the audit log, and a middleware enters those that succeed."""

import logging
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from django.db import DatabaseError, transaction
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.views import APIView

from webapp.accounts import audit
from webapp.accounts.audit import Subject, Visit
from webapp.accounts.models import Action, Entry, User

# Text may hold a password or a token, so only these fields' text is stored. Others appear by name.
PLAIN_FIELDS = ("role", "status", "state", "expression", "expires_at", "started_at", "reason", "purpose")
FIELD_NAME = re.compile(r"[a-z_]{1,30}")

log = logging.getLogger(__name__)

Entries = Iterator[tuple[str, Subject, str]]  # an action, its subject and the detail


@dataclass(frozen=True)
class Act:
    """How a request is entered in the log."""

    action: str
    detail: str = ""
    has_form: bool = True  # the fields that were sent follow the detail; a GET and a DELETE send none
    has_anonymous_view: bool = False


VIEWING = {"GET": Act(Action.VIEWED)}
ADDING = {"POST": Act(Action.ADDED)}
EDITING = {"PATCH": Act(Action.CHANGED), "DELETE": Act(Action.DELETED)}


def exporting(file: str, *, has_anonymous_view: bool = False) -> dict[str, Act]:
    return {"GET": Act(Action.EXPORTED, file, has_anonymous_view=has_anonymous_view)}


# A docstring here would become the description of every operation that has none.
class AuditedView(APIView):
    # By method; None for a POST that only reads, or a picture that is no viewing.
    audited: Mapping[Any, Act | None] = {}

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if (visit := audit.visit.get()) and (act := self.audited.get(request.method)):
            visit.entries_for = lambda response: self.entries(act, visit.subjects, response)
            if request.method not in SAFE_METHODS:
                audit.begin(request.user)

    def check_object_permissions(self, request: Request, row: Model) -> None:
        super().check_object_permissions(request, row)
        audit.concerns(row)

    def entries(self, act: Act, subjects: list[Subject], response: Any) -> Entries:
        """What was added is the row of the reply. Any other act is about the first row that the view looked up."""
        request, reply = self.request, getattr(response, "data", None)
        made = response.data.serializer.instance if act.action == Action.ADDED else None
        words = [act.detail] if act.detail else []
        if act.has_anonymous_view and request.query_params.get("anonymous") == "true":
            words.append("anonymous")
        if act.has_form and request.method not in ("GET", "DELETE") and isinstance(request.data, Mapping):
            words += [field for field in fields_of(request.data, reply) if field != act.detail]
        yield act.action, Subject.of(made) if made else next(iter(subjects), Subject()), ", ".join(words)


def audit_log(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def audited(request: HttpRequest) -> HttpResponse:
        visit = Visit(request)
        token = audit.visit.set(visit)
        try:
            response = respond(request)
            if visit.beginning:
                note_writing(visit, visit.beginning, response)
            else:  # if a reading cannot be entered, the request fails: no footage leaves unrecorded
                enter(visit, response)
            return response
        finally:
            audit.visit.reset(token)

    return audited


def enter(visit: Visit, response: HttpResponse) -> None:
    if visit.entries_for and response.status_code < 300 and not visit.recorded:
        for entry in visit.entries_for(response):
            audit.record(*entry)


def note_writing(visit: Visit, beginning: Entry, response: HttpResponse) -> None:
    if response.status_code >= 500:  # it may have taken effect, so its beginning stays
        return
    try:
        with transaction.atomic():
            beginning.delete()
            enter(visit, response)
    except DatabaseError:
        # The change is committed, and an error would make the caller send it again.
        log.exception("The audit log could not store %s %s", visit.request.method, visit.request.path)


def fields_of(sent: Mapping[str, Any], reply: Any) -> Iterator[str]:
    """The fields that were sent. A value comes from the reply, which is what Mien made of it and shows anyway."""
    shown = reply if isinstance(reply, Mapping) else {}
    for name in filter(FIELD_NAME.fullmatch, sent):
        value, words = shown.get(name, ...), name.replace("_", " ")
        ids = value if isinstance(value, list) else [value]
        if name in ("source", "sources") and all(isinstance(pk, int) for pk in ids):
            yield f"{words}: {names_of_sources(ids)}"
        elif value is None or isinstance(value, int | float) or (name in PLAIN_FIELDS and name in shown):
            yield f"{words}: {in_words(value)}"
        else:
            yield words


def names_of_sources(ids: list[int]) -> str:
    sources = User.sources.field.related_model.objects.filter(pk__in=ids).order_by("pk")
    return " ".join(f"“{source}”" for source in sources) or "none"


def in_words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value in (None, "") else str(value)
