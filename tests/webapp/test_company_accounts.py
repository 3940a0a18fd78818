"""Company sign-in's settings and accounts. tests/browser/test_company_sign_in.py has the way through a provider."""

import click
import pytest
from django.core.exceptions import ImproperlyConfigured
from hypothesis import given
from hypothesis import strategies as st
from rest_framework.test import APIClient

from tests.webapp.calls import API, get
from webapp.accounts import commands
from webapp.accounts.models import Role, User
from webapp.accounts.oidc import provider
from webapp.accounts.oidc.people import Refused, admit, name_in
from webapp.accounts.serializers import plain_name
from webapp.footage.sources.models import Source

SETTINGS = {
    "ISSUER": "https://login.invalid",
    "CLIENT_ID": "mien",
    "CLIENT_SECRET": "hush",
    "ROLES": "admin=it; viewer=guards",
}
OLENA = {"iss": "https://login.invalid", "sub": "7", "preferred_username": "olena", "groups": ["guards"]}
PASSWORD = "a long enough phrase"


@pytest.fixture
def configure(monkeypatch):
    def configure(**changes):
        for name, value in (SETTINGS | changes).items():
            monkeypatch.setenv(provider.PREFIX + name, value)
        return provider.from_environment()

    return configure


@pytest.fixture
def chief(db, settings, configure):
    settings.OIDC_PROVIDER = configure()
    return User.objects.create_superuser("chief", PASSWORD)


def test_it_is_off_unless_it_is_set_up(db):
    browser = APIClient()
    assert browser.get(f"{API}/session/oidc/")["Location"].startswith("/sign-in")
    assert get(browser, "session/")["sign_in_provider"] is None


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"CLIENT_SECRET": "", "ROLES": " "}, "also needs MIEN_OIDC_CLIENT_SECRET, MIEN_OIDC_ROLES"),
        ({"ISSUER": "http://login.invalid"}, "ISSUER must be an https address"),
        ({"ISSUER": "login.invalid"}, "ISSUER must be an https address"),
        ({"ROLES": "admin=it; owner=boss"}, "'owner=boss' is not a role"),
        ({"ROLES": "viewer="}, "'viewer=' is not a role"),
        ({"SESSION_HOURS": "0"}, "SESSION_HOURS must be a whole number"),
        ({"SESSION_HOURS": "9" * 20}, "SESSION_HOURS may be at most"),
        ({"SCOPE": "groups"}, "MIEN_OIDC_SCOPE is not a setting"),
    ],
)
def test_a_bad_setting_is_named(configure, changes, cause):
    with pytest.raises(ImproperlyConfigured, match=cause):
        configure(**changes)


@pytest.mark.parametrize(
    ("changes", "claims", "role"),
    [
        ({}, {"groups": ["it", "guards"]}, "admin"),
        ({}, {"groups": "guards"}, "viewer"),
        ({}, {"groups": "security"}, None),
        ({}, {"groups": ["admin", "IT", ["it"]], "roles": ["it"]}, None),
        ({"ROLES": "viewer=cn=Night shift,ou=staff, analyst=lab"}, {"groups": ["cn=Night shift,ou=staff"]}, "viewer"),
        ({"ROLE_CLAIM": "realm_access.roles"}, {"realm_access": {"roles": ["it"]}}, "admin"),
        ({"ROLE_CLAIM": "realm_access.roles"}, {"realm_access": "it"}, None),
        ({"ROLE_CLAIM": "https://example.org/roles"}, {"https://example.org/roles": ["it"]}, "admin"),
    ],
)
def test_the_role_is_the_highest_that_the_claim_gives(configure, changes, claims, role):
    assert configure(**changes).role_for(claims) == role
    assert list(provider.ROLES) == Role.values


@given(st.dictionaries(st.sampled_from(["preferred_username", "email", "name", "sub"]), st.text() | st.just("x (key)")))
def test_whatever_the_provider_calls_a_person_is_a_plain_name(claims):
    assert plain_name(name := name_in(claims)) == name


def test_only_issuer_and_subject_find_an_account(chief):
    olena = admit(OLENA)
    others = [{"sub": "8"}, {"iss": "https://other.invalid"}, {"sub": "chief", "preferred_username": "CHIEF"}]
    assert [str(admit(OLENA | other)) for other in others] == ["olena 2", "olena 3", "CHIEF 2"]
    assert admit(OLENA | {"preferred_username": "chief"}) == olena


def test_the_provider_keeps_role_and_password_and_mien_keeps_the_sources(api, chief):
    olena, yard = admit(OLENA), Source.objects.create(name="Yard")
    path = f"{API}/people/{olena.pk}/"
    assert [api.patch(path, form).status_code for form in ({"role": "admin"}, {"password": PASSWORD})] == [400, 400]
    with pytest.raises(click.ClickException, match="has no password"):
        commands.reset_password("olena")
    assert api.patch(path, {"role": "viewer", "sources": [yard.pk]}).status_code == 200
    assert admit(OLENA).scope() == ("viewer", {yard.pk})
    assert admit(OLENA | {"groups": ["it"]}).scope() == ("admin", None)


def test_an_administrator_with_a_password_comes_first_and_stays(api, chief):
    admit(OLENA | {"groups": ["it"]})
    assert "last administrator with a password" in api.delete(f"{API}/people/{chief.pk}/").json()["error"]
    User.objects.all().delete()
    with pytest.raises(Refused, match="Create the administrator first"):
        admit(OLENA)
