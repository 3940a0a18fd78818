"""Checking and changing passwords. Wrong ones are counted in the database, which all processes share."""

from datetime import timedelta

from django.contrib.auth import authenticate
from django.db import transaction
from django.utils import timezone
from rest_framework.exceptions import Throttled
from rest_framework.request import Request

from webapp.accounts import audit
from webapp.accounts.models import PasswordTry, User, digest_of
from webapp.core.search import searchable

PAUSE_MINUTES = 5
TRIES_OF_PAIR, TRIES_OF_ADDRESS, TRIES_OF_NAME = 10, 50, 100


def check(request: Request, username: str, password: str) -> User | None:
    address, name = audit.address_of(request), digest_of(searchable(username))
    # Stored before it is counted, so that tries made side by side count each other.
    with transaction.atomic():
        PasswordTry.objects.filter(at__lt=timezone.now() - timedelta(minutes=PAUSE_MINUTES)).delete()
        this = PasswordTry.objects.create(address=address, name_digest=name)
    of_address, of_name = PasswordTry.objects.filter(address=address), PasswordTry.objects.filter(name_digest=name)
    of_pair = of_address & of_name
    if of_pair.count() > TRIES_OF_PAIR or of_address.count() > TRIES_OF_ADDRESS or of_name.count() > TRIES_OF_NAME:
        this.delete()
        raise Throttled(detail=f"Too many wrong passwords; try again in {PAUSE_MINUTES} minutes.")
    user = authenticate(request, username=username, password=password)
    if not isinstance(user, User):
        return None
    of_pair.delete()
    return user


def forgive(user: User) -> None:
    PasswordTry.objects.filter(name_digest=digest_of(searchable(user.username))).delete()


def change(user: User, password: str) -> None:
    """Sessions hold a signature of the password, so this ends them."""
    user.set_password(password)
    user.save(update_fields=["password"])
    forgive(user)
