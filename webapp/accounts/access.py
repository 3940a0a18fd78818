"""The one place that decides what a person or a key may see and do."""

from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from django.shortcuts import get_object_or_404
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from webapp.accounts.models import Rights, Role
from webapp.privacy import audit

M = TypeVar("M", bound=Model)
ADMIN_ONLY = dict.fromkeys(("GET", "POST", "PUT", "PATCH", "DELETE"), Role.ADMIN)


def has_role(actor: Any, role: str) -> bool:
    return isinstance(actor, Rights) and Role.values.index(actor.role) >= Role.values.index(role)


def visible(actor: Any, rows: QuerySet[M]) -> QuerySet[M]:
    """The rows of the actor's sources. A model names the way to its source in `SOURCE_PATH`."""
    if not isinstance(actor, Rights):
        return rows.none()
    if actor.every_source or actor.role == Role.ADMIN:
        return rows
    return rows.filter(**{f"{rows.model.SOURCE_PATH}__in": actor.sources.values("pk")})


def find(request: Request, rows: QuerySet[M], pk: Any) -> M:
    """One row; that of a source beyond the caller's rights is as absent as one that never was."""
    row = get_object_or_404(visible(request.user, rows), pk=pk)
    audit.concerns(row)
    return row


class HasRole(BasePermission):
    """Reading takes a viewer and writing a reviewer, unless the view's `roles` names another for the method."""

    def has_permission(self, request: Request, view: Any) -> bool:
        usual = Role.VIEWER if request.method in SAFE_METHODS else Role.REVIEWER
        # HEAD runs the code of GET, and OPTIONS describes it.
        role = getattr(view, "roles", {}).get("GET" if request.method in SAFE_METHODS else request.method, usual)
        self.message = f"This needs the {role} role."
        allowed = has_role(request.user, role)
        if allowed and request.method not in SAFE_METHODS:
            audit.begin(request.user, view)
        return allowed

    def has_object_permission(self, request: Request, view: Any, row: Model) -> bool:
        """A generic view's queryset has narrowed the rows already."""
        audit.concerns(row)
        return True
