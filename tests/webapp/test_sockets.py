import json

import pytest
from websockets.exceptions import ConnectionClosed

from tests.seeding import seed_hour
from tests.server import ADMIN, wait_for
from tests.webapp.clips import one_person


def read_until(socket, condition):
    messages = []
    while not messages or not condition(messages[-1]):
        messages.append(json.loads(socket.recv(120)))
    return messages


def is_done(message):
    return message["type"] == "recording" and message["recording"]["status"] == "done"


def close_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        read_until(socket, lambda message: False)
    return closed.value.rcvd.code


def times_in(messages):
    return [t for message in messages if message["type"] == "readings" for t in message["readings"]["t"]]


@pytest.fixture(scope="module")
def cookies(server):
    return server.create_admin()


@pytest.fixture
def signed_in(server, cookies):
    return {"Cookie": f"mien_session={cookies['mien_session']}", "Origin": server.url}


def test_results_stream_and_a_new_socket_resumes_without_loss(server, tmp_path):
    recording = server.upload(one_person(tmp_path / "portrait.mp4", 20))
    with server.socket(f"recordings/{recording}/socket/?after=0") as socket:
        before = read_until(socket, lambda message: message["type"] == "readings")
    server.wait(recording)
    last = server.get(f"recordings/{recording}/")["sequence"]
    with server.socket(f"recordings/{recording}/socket/?after={before[-1]['seq']}") as socket:
        after = read_until(socket, lambda message: message["seq"] == last)
    assert times_in(before) + times_in(after) == server.get(f"recordings/{recording}/readings/")["t"]
    assert len(times_in(before + after)) == 100
    assert "storyboard" in {message["type"] for message in after}
    assert is_done(after[-1])


def test_the_workspace_hears_of_alerts_verdicts_and_deletions(server, signed_in):
    with server.socket("socket/", signed_in) as socket:
        read_until(socket, lambda message: message["type"] == "ready")
        recording = seed_hour(server, seconds=30, faces=10)
        flag = read_until(socket, lambda message: message["type"] == "flag")[-1]["flag"]
        assert (flag["recording"], flag["alert"]) == (recording, True)
        server.api.post(f"flags/{flag['id']}/verdict/", json={"status": "confirmed"})
        read_until(socket, lambda message: message["type"] == "flag" and message["flag"]["status"] == "confirmed")
        with server.socket(f"recordings/{recording}/socket/") as page:
            read_until(page, lambda message: message["type"] == "ready")
            server.api.delete(f"recordings/{recording}/")
            assert close_code(page) == 4404
        assert read_until(socket, lambda message: message["type"] == "recording.deleted")[-1]["id"] == recording


def test_the_workspace_socket_resumes_with_what_was_missed(server):
    with server.socket("socket/") as socket:
        [ready] = read_until(socket, lambda message: message["type"] == "ready")
    source = server.api.post("sources/", json={"name": "Added meanwhile"}).json()["id"]
    with server.socket(f"socket/?after={ready['seq']}") as socket:
        missed = read_until(socket, lambda message: (message["type"], message.get("id")) == ("source", source))
    assert all(message["seq"] >= ready["seq"] for message in missed)


def test_strangers_and_other_sites_are_sent_away(server, signed_in):
    for headers, code in [({}, 4401), ({**signed_in, "Origin": "http://elsewhere.invalid"}, 4403)]:
        with server.socket("socket/", headers) as socket, pytest.raises(ConnectionClosed) as closed:
            socket.recv(120)
        assert closed.value.rcvd.code == code


def test_signing_out_closes_the_socket(server, cookies):
    with server.client() as browser:
        browser.get("session/")
        browser.post("session/", json=ADMIN, headers={"X-CSRFToken": browser.cookies["csrftoken"]})
        with server.socket("socket/", {"Cookie": f"mien_session={browser.cookies['mien_session']}"}) as socket:
            read_until(socket, lambda message: message["type"] == "ready")
            browser.delete("session/", headers={"X-CSRFToken": browser.cookies["csrftoken"]})
            assert close_code(socket) == 4401


def test_a_quiet_socket_gives_a_heartbeat_to_those_who_ask(server):
    with server.socket("socket/?heartbeat=1") as socket:
        wait_for(lambda: json.loads(socket.recv(60))["type"] == "heartbeat", "a heartbeat")
