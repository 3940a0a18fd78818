"""E-mail and chat, sent by the real Apprise to servers on loopback."""

import email
import email.policy
import json
import socket
from contextlib import closing

import pytest
from aiosmtpd.controller import Controller

from tests.webapp.calls import API, listed
from tests.webapp.crowd import FRIGHT, store_crowd
from webapp.footage.sources.models import Source


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@pytest.fixture
def mailbox():
    with closing(socket.create_server(("127.0.0.1", 0))) as spare:
        port = spare.getsockname()[1]
    mailbox = Mailbox()
    mailbox.url = f"mailto://127.0.0.1:{port}?from=mien@example.org&to=desk@example.org"
    server = Controller(mailbox, "127.0.0.1", port, server_hostname="localhost", ready_timeout=60)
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
