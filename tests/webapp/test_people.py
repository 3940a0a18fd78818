"""People, keys and passwords."""

import os
import subprocess
import sys
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone
from rest_framework.test import APIClient

from tests.server import ROOT
from tests.webapp.calls import API, get, listed
from webapp.accounts import passwords
from webapp.accounts.models import ApiKey, Entry, PasswordTry, User
from webapp.footage.sources.models import Source

PASSWORD, OTHER_PASSWORD = "a long enough phrase", " ще одна довга фраза "


@pytest.fixture
def chief(db):
    return User.objects.create_superuser("chief", PASSWORD)


@pytest.fixture
def olena(api, chief):
    """The address of a reviewer."""
    person = api.post(f"{API}/people/", {"username": "Олена", "password": PASSWORD}).json()
    return f"{API}/people/{person['id']}/"


def try_password(username, password, address="127.0.0.1"):
    form = {"username": username, "password": password}
    return APIClient().post(f"{API}/session/", form, REMOTE_ADDR=address).status_code


def signed_in(username, password=PASSWORD):
    client = APIClient()
    assert client.post(f"{API}/session/", {"username": username, "password": password}).status_code == 200
    return client


def is_let_in(client):
    return client.get(f"{API}/sources/").status_code == 200


def test_new_rights_apply_to_an_open_session(api, olena):
    car_park = Source.objects.create(name="Car park")
    browser = signed_in("Олена")
    assert len(listed(browser, "sources/")) == 2
    person = api.patch(olena, {"role": "viewer", "sources": [car_park.pk]}).json()
    assert (person["every_source"], person["sources"], "password" in person) == (False, [car_park.pk], False)
    assert [source["name"] for source in listed(browser, "sources/")] == ["Car park"]
    assert get(browser, "session/")["user"]["role"] == "viewer"
    api.delete(f"{API}/sources/{car_park.pk}/")
    assert listed(browser, "sources/") == []
    assert api.patch(olena, {"role": "admin"}).json()["every_source"]


@pytest.mark.parametrize("change", [{"active": False}, {"password": OTHER_PASSWORD}, None])
def test_suspension_a_new_password_and_deletion_sign_a_person_out(api, olena, change):
    browser = signed_in("Олена")
    assert (api.patch(olena, change) if change else api.delete(olena)).status_code < 300
    assert not is_let_in(browser)
    assert try_password("Олена", PASSWORD) == 400


def test_restoring_a_person_brings_back_no_session(api, olena):
    browser = signed_in("Олена")
    api.patch(olena, {"active": True, "role": "viewer"})
    assert is_let_in(browser)
    for _ in range(2):
        api.patch(olena, {"active": False})
        api.patch(olena, {"active": True})
        assert not is_let_in(browser)
        assert is_let_in(browser := signed_in("Олена"))


def test_an_upgrade_ends_the_sessions_of_the_suspended_alone_and_finds_who_made_each_key(api, olena):
    upgrade = import_module("webapp.accounts.migrations.0003_earlier_suspensions_and_keys")
    suspended, other = signed_in("Олена"), signed_in("chief")
    assert other.post(f"{API}/keys/", {"name": "recorder"}).json()["made_by"] == "chief"
    ApiKey.objects.update(made_by="")
    User.objects.filter(username="Олена").update(is_active=False)
    for operation in upgrade.Migration.operations:
        operation.code(apps, None)
    api.patch(olena, {"active": True})
    assert (is_let_in(suspended), is_let_in(other)) == (False, True)
    assert [key["made_by"] for key in listed(api, "keys/")] == ["chief", ""]


def test_a_name_is_the_same_in_upper_and_lower_case_and_so_are_its_wrong_passwords(olena, monkeypatch):
    assert get(signed_in("оЛЕНА"), "session/")["user"]["name"] == "Олена"
    monkeypatch.setattr(passwords, "TRIES_OF_PAIR", 2)
    assert [try_password(name, "wrong") for name in ("chief", "Chief", "CHIEF")] == [400, 400, 429]
    assert [entry.actor for entry in Entry.objects.filter(action="wrong_password")] == ["chief"] * 2


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"username": " олена "}, "name is already taken"),
        ({"username": "recorder (key)"}, "bracket"),
        ({"username": "two\nlines"}, "150 characters"),
        ({"password": "password123"}, "too common"),
        ({"role": "owner"}, "not a valid choice"),
        ({"sources": [10**30]}, "does not exist"),
        ({"role": "admin", "sources": []}, "access to every source"),
    ],
)
def test_a_bad_account_is_refused_with_the_cause(api, olena, form, cause):
    refusal = api.post(f"{API}/people/", {"username": "taras", "password": PASSWORD, **form})
    assert refusal.status_code == 400 and cause in refusal.json()["error"]
    assert User.objects.count() == 2


def test_the_last_administrator_stays(api, chief, olena):
    last = f"{API}/people/{chief.pk}/"
    api.patch(olena, {"role": "admin", "active": False})
    refusals = [api.patch(last, {"role": "analyst"}), api.patch(last, {"active": False}), api.delete(last)]
    assert [refusal.status_code for refusal in refusals] == [409] * 3
    assert get(signed_in("chief"), "session/")["user"]["role"] == "admin"
    api.patch(olena, {"active": True})
    assert api.delete(last).status_code == 204


def test_a_key_cannot_close_the_setup_without_an_administrator(api):
    assert api.post(f"{API}/people/", {"username": "taras", "password": PASSWORD}).status_code == 409
    assert get(api, "session/")["needs_setup"]


def test_changing_ones_password_ends_the_other_sessions(api, olena):
    here, elsewhere = signed_in("Олена"), signed_in("Олена")
    form = {"current_password": PASSWORD, "password": OTHER_PASSWORD}
    assert here.post(f"{API}/session/password/", {**form, "current_password": "a guess"}).status_code == 400
    assert here.post(f"{API}/session/password/", {**form, "password": "12345678901"}).status_code == 400
    assert api.post(f"{API}/session/password/", form).status_code == 409
    assert here.post(f"{API}/session/password/", form).status_code == 204
    assert is_let_in(here) and not is_let_in(elsewhere) and is_let_in(signed_in("Олена", OTHER_PASSWORD))


def test_wrong_passwords_are_limited_by_pair_by_address_and_by_name(chief, monkeypatch):
    for limit, tries in {"PAIR": 2, "ADDRESS": 3, "NAME": 4}.items():
        monkeypatch.setattr(passwords, f"TRIES_OF_{limit}", tries)
    assert [try_password("chief", "wrong") for _ in range(3)] == [400, 400, 429]
    assert [try_password(name, "wrong") for name in ("ann", "bob")] == [400, 429]
    assert try_password("chief", PASSWORD, "127.0.0.2") == 200
    assert [try_password("chief", "wrong", f"127.0.0.{n}") for n in (3, 4, 5)] == [400, 400, 429]
    PasswordTry.objects.update(at=timezone.now() - timedelta(minutes=6))
    assert try_password("chief", PASSWORD) == 200


def test_a_key_is_shown_once_has_its_rights_expires_and_is_revoked(api):
    car_park, tomorrow = Source.objects.create(name="Car park"), timezone.now() + timedelta(days=1)
    form = {"name": "recorder", "role": "viewer", "sources": [car_park.pk], "expires_at": tomorrow}
    key = api.post(f"{API}/keys/", form).json()
    holder, path = APIClient(headers={"Authorization": f"Bearer {key['secret']}"}), f"keys/{key['id']}/"
    assert key["last_used_at"] is None
    assert [source["id"] for source in listed(holder, "sources/")] == [car_park.pk]
    assert get(api, path)["last_used_at"]
    assert key["secret"] not in str([listed(api, "keys/"), get(api, path), list(ApiKey.objects.values())])

    assert api.patch(f"{API}/{path}", {"expires_at": "2020-01-01T00:00"}).status_code == 400
    ApiKey.objects.filter(pk=key["id"]).update(expires_at=timezone.now())
    assert not is_let_in(holder)
    api.patch(f"{API}/{path}", {"expires_at": None})
    assert is_let_in(holder)
    api.delete(f"{API}/{path}")
    assert not is_let_in(holder)


BEHIND_TLS = """
import django
from django.core.management import call_command
from django.test import Client

django.setup()
call_command("check", "--deploy", "--fail-level", "WARNING")
client = Client(headers={"Host": "mien.example.org"})
assert client.get("/api/v1/sources/")["Location"] == "https://mien.example.org/api/v1/sources/"
assert client.get("/healthz").status_code == 200
assert "max-age" in client.get("/api/v1/sources/", headers={"X-Forwarded-Proto": "https"})["Strict-Transport-Security"]
"""


def test_the_deployment_checks_pass_behind_tls(tmp_path):
    environment = {**os.environ, "MIEN_DATA_DIR": str(tmp_path), "MIEN_PUBLIC_URL": "https://mien.example.org"}
    del environment["DJANGO_ALLOW_ASYNC_UNSAFE"]
    done = subprocess.run([sys.executable, "-c", BEHIND_TLS], cwd=ROOT, env=environment, capture_output=True, text=True)
    assert done.returncode == 0 and "no issues" in done.stdout, done.stderr


def test_a_form_that_leaves_out_the_switches_gets_their_defaults(api, chief):
    form = {"username": "guard", "password": "a long enough phrase", "role": "viewer"}
    person = api.post(f"{API}/people/", form, format="multipart").json()
    assert (person["active"], person["every_source"]) == (True, True)
