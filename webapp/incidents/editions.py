"""Which package a caller gets: one made for the same parts and rights, of the incident as it is now."""

import hashlib
import json
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.http import Http404

from webapp.accounts.access import has_role
from webapp.accounts.models import Role
from webapp.footage.recordings.lookups import require_right_to_original
from webapp.footage.recordings.models import UNFINISHED, Recording
from webapp.incidents import report, story, tasks
from webapp.incidents.models import Incident, Package
from webapp.incidents.serializers import IncidentSerializer


def digest_of(*facts: Any) -> str:
    return hashlib.sha256(json.dumps(facts, default=str, sort_keys=True).encode()).hexdigest()


def state_of(recording: Recording) -> tuple:
    analysis, corrections = recording.current, sorted(recording.corrections.values_list("pk"))
    return recording.sha256, analysis.pk, analysis.settings, analysis.coverage, corrections


def edition_of(incident: Incident, administrator: str | None) -> str:
    told = {**IncidentSerializer(incident).data, "exported_at": None}
    footage = list(map(state_of, story.recordings_of(incident.story)))
    # Not their own viewings and exports, or fetching a package would outdate it.
    seen = administrator and report.viewings(incident).exclude(actor=administrator).aggregate(Max("pk"))
    return digest_of(told, footage, seen)


def package_for(incident: Incident, actor: Any, *, anonymous: bool, originals: bool) -> Package:
    """It is started if there is none, once the analyses of its footage have ended."""
    recordings = story.recordings_of(incident.story)
    if originals:
        for recording in recordings:
            require_right_to_original(actor, recording)
    if any(recording.current.status in UNFINISHED for recording in recordings):
        return Package()
    administrator = str(actor) if has_role(actor, Role.ADMIN) else None
    parts = sorted(part.pk for part in incident.story)
    audience, edition = digest_of(parts, administrator, anonymous, originals), edition_of(incident, administrator)
    theirs = incident.packages.filter(audience=audience)

    def present() -> Package | None:
        return package if (package := theirs.filter(edition=edition).first()) and not package.is_lost else None

    if package := present():  # asking again takes no write lock
        return package
    with transaction.atomic():
        if not Incident.objects.select_for_update().filter(pk=incident.pk).exists():
            raise Http404
        if not (package := present()):
            theirs.delete()
            options = {"anonymous": anonymous, "originals": originals, "with_audit_log": bool(administrator)}
            package = incident.packages.create(audience=audience, edition=edition, parts=parts, **options)
            package.start(tasks.make_package.job(package=package.pk))
        return package
