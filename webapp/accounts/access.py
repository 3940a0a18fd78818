"""The one place that decides what a person or a key may see and do."""

from typing import Any

from django.db.models import Model, QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from webapp.accounts import audit
from webapp.accounts.models import Rights, Role

ADMIN_ONLY = dict.fromkeys(("GET", "POST", "PUT", "PATCH", "DELETE"), Role.ADMIN)


def has_role(actor: Any, role: str) -> bool:
    return isinstance(actor, Rights) and Role.values.index(actor.role) >= Role.values.index(role)


def has_every_source(actor: Any) -> bool:
    return isinstance(actor, Rights) and (actor.every_source or actor.role == Role.ADMIN)


def visible[M: Model](actor: Any, rows: QuerySet[M]) -> QuerySet[M]:
    """The rows of the actor's sources. A model names the way to its source in `SOURCE_PATH`."""
    if not isinstance(actor, Rights):
        return rows.none()
    if has_every_source(actor):
        return rows
    return rows.filter(**{f"{rows.model.SOURCE_PATH}__in": actor.sources.values("pk")})


def find[M: Model](request: Request, rows: QuerySet[M], pk: Any) -> M:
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
        return has_role(request.user, role)


class VisibleRowField(serializers.PrimaryKeyRelatedField):
    """The id of a row that the caller may see."""

    queryset: QuerySet

    def __init__(self, **options: Any) -> None:
        super().__init__(pk_field=serializers.IntegerField(), **options)

    def get_queryset(self) -> QuerySet:
        return visible(self.context["request"].user, self.queryset.all())
