"""The accounts of those whom the provider vouches for. Issuer and subject find one; a name never does."""

import itertools
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import transaction
from rest_framework.serializers import ValidationError

from webapp.accounts import audit
from webapp.accounts.models import Action, Role, User
from webapp.accounts.serializers import plain_name
from webapp.accounts.setup import needs_setup

ACTOR = "Mien (company sign-in)"
NAME_CLAIMS = ("preferred_username", "email", "name")


class Refused(Exception):
    """Its argument is a sentence for the sign-in page."""


def admit(claims: Mapping[str, Any]) -> User:
    if needs_setup():
        raise Refused("Create the administrator first, with the link that Mien printed when it started.")
    provider = settings.OIDC_PROVIDER
    role, identity = provider.role_for(claims), {"issuer": claims["iss"], "subject": claims["sub"]}
    with transaction.atomic():
        person = User.objects.select_for_update().filter(**identity).first()
        if person and not person.is_active:
            cause, sentence = "suspended", "Your account is suspended; an administrator of Mien can restore it."
        elif role is None:
            cause = f"no role for {provider.role_claim}: {', '.join(provider.values_in(claims)) or 'none'}"
            sentence = "Your company account has no role in Mien; ask an administrator for one."
            if person:
                person.end_sessions()
        else:
            return with_role(person, role) if person else add(identity, free_name(claims), role)
        audit.record(Action.REFUSED, detail=cause, actor=person or f"{name_in(claims)} (no account)")
    raise Refused(sentence)


def add(identity: dict[str, str], name: str, role: str) -> User:
    person = User.objects.create(username=name, role=role, password=make_password(None), **identity)
    audit.record(Action.ADDED, person, f"role: {role}", actor=ACTOR)
    return person


def with_role(person: User, role: str) -> User:
    if person.role != role:
        person.role = role
        if role == Role.ADMIN:
            person.every_source = True
            person.sources.clear()
        person.save()
        audit.record(Action.CHANGED, person, f"role: {role}", actor=ACTOR)
    return person


def name_in(claims: Mapping[str, Any]) -> str:
    for claim in (*NAME_CLAIMS, "sub"):
        with suppress(ValidationError):
            return plain_name(str(claims.get(claim) or "")[:130])
    return "Colleague"


def free_name(claims: Mapping[str, Any]) -> str:
    name = name_in(claims)
    names = itertools.chain([name], (f"{name} {number}" for number in itertools.count(2)))
    return next(name for name in names if not User.objects.named(name))
