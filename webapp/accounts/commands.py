"""What `mien key` and `mien password` do, once the data folder is open."""

import sys

import click
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction

from webapp.accounts import audit, passwords
from webapp.accounts.models import Action, ApiKey, User
from webapp.accounts.serializers import NO_PASSWORD


@transaction.atomic
def make_key(name: str, role: str) -> str:
    secret = ApiKey.issue(name, role)
    audit.record(Action.ADDED, ApiKey.find(secret), f"role: {role}", actor=audit.COMMAND_LINE)
    return secret


def reset_password(name: str) -> None:
    user = User.objects.named(name.strip())
    if user is None:
        names = ", ".join(User.objects.order_by("username").values_list("username", flat=True))
        known = f"The names are: {names}." if names else "This data folder has no accounts; check MIEN_DATA_DIR."
        raise click.ClickException(f"There is no account named {name!r}. {known}")
    if user.is_company_account:
        raise click.ClickException(NO_PASSWORD)
    if sys.stdin.isatty():
        password = click.prompt("New password", hide_input=True, confirmation_prompt=True)
    else:
        password = sys.stdin.readline().rstrip("\r\n")
    try:
        validate_password(password)
    except ValidationError as error:
        raise click.ClickException(" ".join(error.messages)) from error
    with transaction.atomic():
        passwords.change(user, password)
        audit.record(Action.CHANGED, user, "password", actor=audit.COMMAND_LINE)
    click.echo(f"{user} has a new password, and is signed out everywhere.")
    if not user.is_active:
        click.echo("The account is suspended: an administrator must restore it before it can sign in.")
