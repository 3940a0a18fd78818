"""Writing the audit log. `auditing.py` does so for what views declare; other code seldom needs to."""

import time
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from webapp.accounts.models import Action, Entry, User
from webapp.core import write_ahead_log
from webapp.core.search import searchable

MIEN, COMMAND_LINE = "Mien (itself)", "Mien (command line)"
VIEWING = timedelta(minutes=10)  # a page fetches many pictures, and they are one viewing
KINDS = {"user": "person", "api key": "key"}


@dataclass
class Visit:
    request: HttpRequest
    subjects: list[Subject] = field(default_factory=list)
    recorded: bool = False
    beginning: Entry | None = None
    # Set by the view: what to enter, given a successful reply.
    entries_for: Callable[[Any], Iterable[tuple[str, Subject, str]]] | None = None


@dataclass(frozen=True)
class Subject:
    kind: str = ""
    id: str = ""
    name: str = ""
    part: str = ""

    @classmethod
    def of(cls, row: Model) -> Subject:
        kind = str(row._meta.verbose_name)
        name = str(row) if type(row).__str__ is not Model.__str__ else getattr(row, "name", "")
        for find_whole in whole_finders:
            if whole := find_whole(row, name):
                return replace(cls.of(whole), part=f"{kind} {row.pk}")
        return cls(KINDS.get(kind, kind), str(row.pk), name)


# Higher layers add to these. Given a row and its name, each gives the row that it is filed under, if there is one.
whole_finders: list[Callable[[Model, str], Model | None]] = []
visit: ContextVar[Visit | None] = ContextVar("visit", default=None)


def address_of(request: Any) -> str:
    return (request.META.get("REMOTE_ADDR") or "")[:64]


def new_viewing(actor: Model, address: str, subject: Subject) -> str | None:
    """What the entries of a viewing that begins now would share, or None if one is going on."""
    now, who = timezone.now(), f"{actor._meta.object_name} {actor.pk} {address} {subject.kind} {subject.id}"
    period = int(now.timestamp() // VIEWING.total_seconds())
    earlier, fold = f"{who} {period - 1}", f"{who} {period}"
    return None if Entry.objects.filter(fold__in=[earlier, fold], at__gt=now - VIEWING).exists() else fold


def concerns(row: Model) -> None:
    """Note what the present request is about. If it succeeds, its entry names the first such row."""
    if present := visit.get():
        present.subjects.append(Subject.of(row))


def begin(actor: Any) -> None:
    """Enter a change before it is made, so that no crash leaves it unrecorded. Its full entry replaces this one."""
    present = visit.get()
    if present and not present.beginning:
        line = f"{present.request.method} {present.request.path}"
        present.beginning = entry_of(Action.BEGAN, Subject(), line, actor, address_of(present.request))
        present.beginning.save()


def record(
    action: str, subject: Model | Subject | None = None, detail: str = "", *, actor: Any = None, address: str = ""
) -> None:
    """Add an entry, in the caller's transaction. During a request it takes the place of that request's own."""
    if present := visit.get():
        present.recorded = True
        actor, address = actor or present.request.user, address_of(present.request)
    subject = Subject.of(subject) if isinstance(subject, Model) else subject or Subject()
    fold = None
    if action == Action.DELETED:  # what the log says is gone must leave the disk too
        transaction.on_commit(write_ahead_log.empty, robust=True)
    if action == Action.VIEWED:
        if not (fold := new_viewing(actor, address, subject)):
            return
    elif subject.part:
        part = subject.part
        if action in (Action.ADDED, Action.DELETED):  # the whole was neither
            action, part = Action.CHANGED, f"{part} {action}"
        detail = f"{part}, {detail}" if detail else part
    entry = entry_of(action, subject, detail, actor, address)
    entry.fold = fold
    Entry.objects.bulk_create([entry], ignore_conflicts=bool(fold))


def entry_of(action: str, subject: Subject, detail: str, actor: Any, address: str) -> Entry:
    entry = Entry(
        actor=str(actor or MIEN)[:150],
        address=address,
        action=action,
        kind=subject.kind,
        subject=subject.name[:255],
        subject_id=subject.id,
        detail=detail[:1000],
    )
    entry.searchable_text = searchable(" ".join((entry.actor, address, entry.kind, entry.subject, entry.detail)))
    return entry


class Watching:
    """Records what an open socket shows. Call `note` as often as its rights are checked."""

    def __init__(self, scope: Mapping[str, Any]) -> None:
        self._address = (scope.get("client") or [""])[0][:64]
        self._noted: dict[int, int] = {}

    def note(self, actor: Any, rows: QuerySet) -> None:
        minute = int(time.monotonic() // 60)
        for row in rows.exclude(pk__in=[pk for pk, noted in self._noted.items() if noted == minute]):
            record(Action.VIEWED, row, actor=actor, address=self._address)
            self._noted[row.pk] = minute


def note_signing_in(user: User, **_: Any) -> None:
    record(Action.SIGNED_IN, detail="company account" if user.is_company_account else "", actor=user)


def note_signing_out(user: Any, **_: Any) -> None:
    if isinstance(user, User):
        record(Action.SIGNED_OUT, actor=user)


def note_wrong_password(credentials: dict[str, str], **_: Any) -> None:
    # A name that nobody has may be a password, typed in the wrong field.
    person = User.objects.named(credentials.get("username", ""))
    record(Action.WRONG_PASSWORD, actor=person or "(unknown name)")
