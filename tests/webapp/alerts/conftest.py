import pytest

from tests.receiver import receiving
from tests.webapp.calls import API


@pytest.fixture
def receiver(settings):
    settings.WEBHOOK_ALLOWED_HOSTS = ["127.0.0.1"]
    with receiving() as receiver:
        yield receiver


@pytest.fixture
def add_webhook(api, receiver):
    """Adds a webhook for the receiver, with the given rules."""

    def add(*rules, **fields):
        response = api.post(f"{API}/webhooks/", {"url": receiver.url, "rules": rules, **fields})
        assert response.status_code == 201, response.content
        receiver.secret = response.json()["secret"]
        return response.json()

    return add


@pytest.fixture
def send_all(db):
    from tests.webapp.workers import send_all

    return send_all
