"""E-mail and chat, sent by the real Apprise to servers on loopback."""

import email
import email.policy
import json
import socket
from collections import defaultdict
from contextlib import closing

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.utils import timezone

from tests.webapp.calls import API, listed
from tests.webapp.crowd import FRIGHT, store_crowd
from webapp.footage.sources.models import Source
from webapp.notifications.camera_messages import camera_back, camera_silent


class Mailbox(list):
    def __init__(self):
        self.refused, self.subjects = set(), defaultdict(list)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refused:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        for address in envelope.rcpt_tos:
            self.subjects[address.partition("@")[0]].append(self[-1]["Subject"])
        return "250 OK"


@pytest.fixture
def mailbox():
    with closing(socket.create_server(("127.0.0.1", 0))) as spare:
        port = spare.getsockname()[1]
    mailbox = Mailbox()
    mailbox.url = f"mailto://127.0.0.1:{port}?from=mien@example.org&to=desk@example.org"
    refusing = {"authenticator": lambda *_: AuthResult(success=False, handled=False), "auth_require_tls": False}
    server = Controller(mailbox, "127.0.0.1", port, server_hostname="localhost", ready_timeout=60, **refusing)
    server.start()
    yield mailbox
    server.stop()


def test_an_email_has_the_sentence_the_place_the_time_the_link_and_the_picture(add_webhook, mailbox, send_all):
    Source.objects.update(name="Вхід <b>\r\nBcc: x")
    assert add_webhook({"picture": "anonymous"}, url=mailbox.url)["kind"] == "apprise"
    recording = store_crowd(turns=[FRIGHT])
    send_all()

    [letter], flag = mailbox, recording.flags.get(alert=True)
    text = letter.get_body(["plain"]).get_content()
    assert (letter["Subject"], letter["Bcc"]) == (f"Вхід <b> Bcc: x: {flag.sentence}", None)
    assert text.startswith(flag.sentence)
    assert "Place: Вхід" in text and "into gate.mp4" in text and f"/recordings/{recording.pk}?t=" in text
    assert not (page := letter.get_body(["html"])) or "<b>" not in page.get_content()
    assert [part.get_content_type() for part in letter.iter_attachments()] == ["image/jpeg"]


def test_a_chat_message_that_fails_is_kept_and_its_token_is_hidden(api, add_webhook, receiver, send_all):
    target = add_webhook(url=f"gotify://127.0.0.1:{receiver.port}/a-secret-token")
    store_crowd(turns=[FRIGHT])
    receiver.status = 500
    send_all()
    [delivery] = listed(api, "deliveries/", status="waiting")
    assert "500" in delivery["attempts"][0]["error"]
    assert (target["name"], "secret-token" in str([target, delivery])) == ("Gotify", False)

    receiver.status = 200
    api.post(f"{API}/deliveries/{delivery['id']}/resend/")
    send_all()
    assert listed(api, "deliveries/")[0]["status"] == "delivered"
    assert delivery["sentence"] in json.loads(receiver.requests[-1].body)["message"]


@pytest.mark.parametrize("url", ["nothing://127.0.0.1", "syslog://", "json://127.0.0.1?template=notes.txt"])
def test_an_address_that_apprise_should_not_use_is_refused(api, url):
    assert api.post(f"{API}/webhooks/", {"url": url}).status_code == 400


@pytest.mark.parametrize("more", [",gone@example.org,night@example.org", "&cc=gone@example.org&bcc=night@example.org"])
def test_a_refused_address_is_named_and_the_others_get_the_letter_once(api, add_webhook, mailbox, retry_all, more):
    add_webhook(url=mailbox.url + more)
    mailbox.refused = {"gone@example.org"}
    store_crowd(turns=[FRIGHT])
    retry_all()
    retry_all()
    [delivery] = listed(api, "deliveries/", status="waiting")
    assert delivery["attempts"][-1]["error"] == "The mail server refused gone@example.org (550 No such user)."
    mailbox.refused = set()
    retry_all()
    assert {name: len(got) for name, got in mailbox.subjects.items()} == {"desk": 1, "gone": 1, "night": 1}

    assert api.post(f"{API}/deliveries/{delivery['id']}/resend/").status_code == 200
    retry_all()
    assert len(mailbox.subjects["desk"]) == 2


def test_a_refused_recipient_of_a_chat_is_named_and_the_others_get_it_once(api, add_webhook, receiver, retry_all):
    add_webhook(url=f"ntfy://127.0.0.1:{receiver.port}/desk/closed?mode=private")
    receiver.status, receiver.refused = 200, b'"closed"'
    store_crowd(turns=[FRIGHT])
    retry_all()
    retry_all()
    topics = [json.loads(request.body)["topic"] for request in receiver.requests]
    assert (topics.count("desk"), topics.count("closed") > 1) == (1, True)
    assert listed(api, "deliveries/")[0]["attempts"][-1]["error"].endswith("It did not reach closed.")


def test_each_recipient_gets_its_messages_in_order_and_waits_for_no_other(api, add_webhook, mailbox, retry_all):
    add_webhook(url=f"{mailbox.url},night@example.org")
    mailbox.refused = {"night@example.org"}
    camera_silent(Source.objects.get(), timezone.now())
    camera_back(Source.objects.get())
    retry_all()
    assert ["no picture" in subject for subject in mailbox.subjects["desk"]] == [True, False]
    mailbox.refused = set()
    retry_all()
    assert mailbox.subjects["night"] == mailbox.subjects["desk"]
    assert (len(mailbox), listed(api, "deliveries/", status="waiting")) == (4, [])


def test_a_wrong_password_is_called_that_and_the_settings_are_shown_without_it(api, add_webhook, mailbox):
    target = add_webhook(url=f"{mailbox.url}&user=mien&pass=s3cret")
    assert "?from=mien@example.org" in target["url"] and "desk" in target["url"]
    trial = api.post(f"{API}/webhooks/{target['id']}/test/").json()
    assert trial["attempts"][0]["error"].startswith("The mail server refused the user name or password (535")
    assert "s3cret" not in str([target, trial])


def test_a_server_on_a_private_host_is_refused_when_it_is_saved(api, mailbox, receiver, settings):
    settings.WEBHOOK_ALLOWED_HOSTS = []
    for url in (mailbox.url, *(f"{scheme}://127.0.0.1:{receiver.port}/token" for scheme in ("gotify", "ntfy", "mqtt"))):
        assert "MIEN_WEBHOOK_ALLOWED_HOSTS" in api.post(f"{API}/webhooks/", {"url": url}).json()["error"]
