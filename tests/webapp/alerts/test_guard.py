"""The check is given addresses as text. Only the tests' own receiver is ever connected to."""

from ipaddress import ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.webapp.calls import API
from webapp.notifications.guard import is_allowed

PRIVATE = [
    *("0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.168.0.0/16"),
    *("224.0.0.0/4", "240.0.0.0/4", "::/96", "fc00::/7", "fe80::/10", "fec0::/10", "ff00::/8", "64:ff9b:1::/48"),
]
private = st.one_of(st.ip_addresses(network=ip_network(network)) for network in PRIVATE)


@given(private)
def test_a_private_address_is_refused_however_it_is_written(address):
    forms = [str(address)]
    if address.version == 4:
        high, low = divmod(int(address), 2**16)
        forms += [f"::ffff:{address}", f"64:ff9b::{address}", f"2002:{high:x}:{low:x}::1"]
    else:
        forms.append(f"{address}%eth0")
    assert not any(is_allowed("hooks.example.org", form, 443, ["other.example.org", "*", "["]) for form in forms)


@pytest.mark.parametrize("address", ["11.0.0.1", "172.32.0.1", "2600::1", "::ffff:11.0.0.1", "64:ff9b::11.0.0.1"])
def test_a_public_address_is_allowed(address):
    assert is_allowed("hooks.example.org", address, 443, [])


@pytest.mark.parametrize(
    ("entry", "allowed"),
    [
        *((entry, True) for entry in ("10.1.2.3", "10.1.0.0/16", "desk.example", "DESK.example.", "desk.example:8080")),
        *((entry, True) for entry in ("10.1.2.3:8080", "http://desk.example:8080/hook")),
        *((entry, False) for entry in ("10.1.2.4", "10.2.0.0/16", "example", "desk.example:80", "::/0")),
    ],
)
def test_the_list_allows_what_it_names(entry, allowed):
    assert is_allowed("desk.example", "10.1.2.3", 8080, [entry]) == allowed


def test_a_private_webhook_is_refused_when_it_is_added(api, receiver, settings):
    settings.WEBHOOK_ALLOWED_HOSTS = []
    response = api.post(f"{API}/webhooks/", {"url": receiver.url})
    assert response.status_code == 400
    assert "MIEN_WEBHOOK_ALLOWED_HOSTS" in response.json()["error"]


@pytest.mark.parametrize("scheme", ["http", "json"])
def test_the_address_is_checked_again_at_each_connection(api, add_webhook, receiver, settings, scheme):
    webhook = add_webhook(url=receiver.url.replace("http", scheme))
    settings.WEBHOOK_ALLOWED_HOSTS = []
    trial = api.post(f"{API}/webhooks/{webhook['id']}/test/").json()
    assert trial["attempts"][0]["error"].startswith("127.0.0.1 is a private address.")
    assert not receiver.requests
