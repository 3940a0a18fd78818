"""The sign-in provider, as the environment describes it. Django's settings import this, so it imports no model."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from webapp.core.environment import whole_number

PREFIX = "MIEN_OIDC_"
REQUIRED = ("ISSUER", "CLIENT_ID", "CLIENT_SECRET", "ROLES")
OPTIONAL = ("ROLE_CLAIM", "SCOPES", "NAME", "SESSION_HOURS")
ROLES = ("viewer", "reviewer", "analyst", "admin")
ISSUER = re.compile(r"(https://[\w.\[\]:-]+|http://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?)(/[^?#\s]*)?")
# A group's name may hold commas, as LDAP's do, so a comma parts two pairs only where a role follows it.
BETWEEN_PAIRS = re.compile(rf";|,(?=\s*(?:{'|'.join(ROLES)})\s*=)")
LONGEST_SESSION_HOURS = 24 * 365


@dataclass(frozen=True)
class Provider:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    roles: tuple[tuple[str, str], ...]  # a role, and a value of the claim that gives it
    role_claim: str
    scopes: str
    name: str
    session_hours: int

    def values_in(self, claims: Mapping[str, Any]) -> list[str]:
        """Dots lead into nested claims, as Keycloak's, unless they are part of the name, as in Auth0's."""
        found: Any = claims
        for part in [self.role_claim] if self.role_claim in claims else self.role_claim.split("."):
            found = found.get(part) if isinstance(found, Mapping) else None
        return [value for value in (found if isinstance(found, list | dict) else [found]) if isinstance(value, str)]

    def role_for(self, claims: Mapping[str, Any]) -> str | None:
        """The highest that the claims give."""
        values = self.values_in(claims)
        return max((role for role, value in self.roles if value in values), key=ROLES.index, default=None)


def from_environment() -> Provider | None:
    named = {name.removeprefix(PREFIX): text.strip() for name, text in os.environ.items() if name.startswith(PREFIX)}
    given = {name: text for name, text in named.items() if text}
    if not given:
        return None
    if unknown := sorted(given.keys() - {*REQUIRED, *OPTIONAL}):
        raise ImproperlyConfigured(f"{PREFIX}{unknown[0]} is not a setting; see docs/sign-in.md for their names.")
    if missing := [PREFIX + name for name in REQUIRED if name not in given]:
        raise ImproperlyConfigured(f"Company sign-in also needs {', '.join(missing)}.")
    issuer = given["ISSUER"].removesuffix("/.well-known/openid-configuration").rstrip("/")
    if not ISSUER.fullmatch(issuer):
        raise ImproperlyConfigured(f"{PREFIX}ISSUER must be an https address, such as https://login.example.org/staff.")
    if (hours := whole_number(f"{PREFIX}SESSION_HOURS", 24)) > LONGEST_SESSION_HOURS:
        raise ImproperlyConfigured(f"{PREFIX}SESSION_HOURS may be at most {LONGEST_SESSION_HOURS}.")
    scopes = ["openid", *given.get("SCOPES", "profile email").replace(",", " ").split()]
    return Provider(
        issuer=issuer,
        client_id=given["CLIENT_ID"],
        client_secret=given["CLIENT_SECRET"],
        roles=tuple(role_and_value(pair) for pair in BETWEEN_PAIRS.split(given["ROLES"].removesuffix(";"))),
        role_claim=given.get("ROLE_CLAIM", "groups"),
        scopes=" ".join(dict.fromkeys(scopes)),
        name=given.get("NAME", "your company account"),
        session_hours=hours,
    )


def role_and_value(pair: str) -> tuple[str, str]:
    role, _, value = (part.strip() for part in pair.partition("="))
    if role not in ROLES or not value:
        raise ImproperlyConfigured(
            f"{PREFIX}ROLES must look like 'admin=it-team; viewer=guards', but {pair.strip()!r} "
            f"is not a role ({', '.join(ROLES)}), an equals sign and a group."
        )
    return role, value
