from hypothesis import given
from hypothesis import strategies as st

from tests.webapp.calls import API
from webapp.accounts import limits


def test_a_caller_past_the_limit_is_told_how_long_to_wait(client_of, settings, monkeypatch):
    monkeypatch.setattr(limits, "allowances", limits.Allowances())
    settings.REQUESTS_A_MINUTE = 1
    busy, other = client_of("viewer", "busy"), client_of("viewer", "other")
    allowed, refused = busy.get(f"{API}/sources/"), busy.get(f"{API}/sources/")
    assert (allowed.status_code, refused.status_code, refused.json()["code"]) == (200, 429, "throttled")
    assert 0 < int(refused["Retry-After"]) <= 60
    assert other.get(f"{API}/sources/").status_code == 200


@given(st.integers(1, 2000), st.floats(0, 1e7))
def test_the_whole_allowance_can_be_spent_at_once_and_waiting_is_enough(a_minute, now):
    allowances = limits.Allowances()
    assert not any(allowances.spend("key", a_minute, now) for _ in range(a_minute))
    assert (wait := allowances.spend("key", a_minute, now))
    assert not allowances.spend("key", a_minute, now + wait)
    assert allowances.spend("key", a_minute, now + wait)
