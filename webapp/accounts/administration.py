"""The administrator's views of people and keys."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import IntegrityError, transaction
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics
from rest_framework.exceptions import ValidationError

from webapp.accounts import passwords
from webapp.accounts.access import ADMIN_ONLY
from webapp.accounts.auditing import ADDING, EDITING, AuditedView
from webapp.accounts.models import ApiKey, Role, User, digest_of, new_secret
from webapp.accounts.serializers import KeySerializer, NewKeySerializer, PersonSerializer
from webapp.core.api.errors import conflict


@contextmanager
def keeping_an_administrator() -> Iterator[None]:
    """A transaction that is undone if nobody would be left to manage Mien while no provider answers."""
    administrators = User.objects.filter(role=Role.ADMIN, is_active=True, issuer="")
    with transaction.atomic():
        # Locked, so that two of them cannot each remove the other.
        if not list(administrators.select_for_update().order_by("pk")):
            advice = "Create the administrator first."
        else:
            advice = "This is the last administrator with a password; make another one first."
        yield
        if not administrators.exists():
            raise conflict(advice)


class People(AuditedView, generics.GenericAPIView):
    queryset = User.objects.prefetch_related("sources").order_by("pk")
    serializer_class = PersonSerializer
    roles = ADMIN_ONLY


class PersonList(People, generics.ListCreateAPIView):
    """The people who can sign in."""

    audited = ADDING

    def perform_create(self, serializer: Any) -> None:
        try:
            with keeping_an_administrator():
                serializer.save()
        except IntegrityError:
            raise ValidationError({"username": "This name is already taken."}) from None


class PersonDetail(People, generics.RetrieveUpdateDestroyAPIView):
    """A person. New rights apply at once, and a new password signs them out. The last administrator stays."""

    http_method_names = ["get", "patch", "delete"]
    audited = EDITING

    def perform_update(self, serializer: Any) -> None:
        with keeping_an_administrator():
            # Saving writes every column, and must not bring back what another request has just changed.
            serializer.instance = generics.get_object_or_404(User.objects.select_for_update(), pk=self.kwargs["pk"])
            person = serializer.save()
            if not person.is_active:
                person.end_sessions()
        if "password" in serializer.validated_data:
            passwords.forgive(person)

    def perform_destroy(self, person: User) -> None:
        with keeping_an_administrator():
            person.delete()


class Keys(AuditedView, generics.GenericAPIView):
    queryset = ApiKey.objects.prefetch_related("sources").order_by("-pk")
    serializer_class = KeySerializer
    roles = ADMIN_ONLY


@extend_schema_view(post=extend_schema(request=KeySerializer, responses={201: NewKeySerializer}))
class KeyList(Keys, generics.ListCreateAPIView):
    """API keys, newest first. Only the reply that makes a key holds its secret."""

    audited = ADDING

    def get_serializer_class(self) -> type[KeySerializer]:
        return NewKeySerializer if self.request.method == "POST" else KeySerializer

    @transaction.atomic
    def perform_create(self, serializer: Any) -> None:
        secret = new_secret()
        serializer.save(digest=digest_of(secret), made_by=str(self.request.user)).secret = secret


class KeyDetail(Keys, generics.RetrieveUpdateDestroyAPIView):
    """An API key. Deleting it revokes it at once."""

    http_method_names = ["get", "patch", "delete"]
    audited = EDITING

    @transaction.atomic
    def perform_update(self, serializer: Any) -> None:
        # Saving a key that was revoked a moment ago would store it anew.
        serializer.instance = generics.get_object_or_404(ApiKey.objects.select_for_update(), pk=self.kwargs["pk"])
        serializer.save()
