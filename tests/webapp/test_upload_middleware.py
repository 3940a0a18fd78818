"""What the real server does before it has read a request's body."""

import json
import time
from contextlib import closing
from http.client import HTTPConnection

import pytest

from tests.server import running_server, wait_for
from tests.webapp.calls import PIECE, TUS, tus_headers


def begin_request(server, method, path, length, headers):
    """Sends the headers and none of the body."""
    connection = HTTPConnection("127.0.0.1", server.port, timeout=120)
    connection.request(method, path, headers={**headers, "Content-Length": str(length)})
    return closing(connection)


@pytest.mark.parametrize(
    ("role", "path", "length", "code"),
    [
        (None, "recordings/", 10**8, "not_authenticated"),
        ("viewer", "recordings/", 10**8, "permission_denied"),
        ("reviewer", "recordings/", 10**9, "too_large"),
        (None, "session/", 10**7, "too_large"),
    ],
)
def test_a_refusal_does_not_wait_for_the_body(server, role, path, length, code):
    headers = {"Authorization": f"Bearer {server.key('gate', role)}"} if role else {}
    with begin_request(server, "POST", f"/api/v1/{path}", length, headers) as connection:
        assert json.load(connection.getresponse())["code"] == code


def test_a_body_of_unstated_length_is_counted(server):
    assert server.api.post("sources/", content=(b" " * 1000 for _ in range(1001))).status_code == 413


def test_a_lost_connection_keeps_the_bytes_that_arrived(server, photo):
    content = photo.read_bytes() + bytes(3_000_000)
    location = server.api.post("uploads/", headers=tus_headers(len(content))).headers["Location"]
    headers = {**TUS, "Content-Type": PIECE, "Authorization": server.api.headers["Authorization"]}
    with begin_request(server, "PATCH", location, len(content), {**headers, "Upload-Offset": "0"}) as connection:
        connection.send(content[:-5000])

    offset = wait_for(lambda: server.get(server.url + location)["offset"], "the bytes to be stored")
    server.api.patch(server.url + location, content=content[offset:], headers={**headers, "Upload-Offset": str(offset)})
    assert server.api.get(f"recordings/{server.get(server.url + location)['recording']}/original").content == content


def test_a_tus_client_may_name_its_method_in_a_header_and_gets_its_metadata_back(server):
    creation = tus_headers(10, filename="gate.mp4", own="anything")
    location = server.url + server.api.post("uploads/", headers=creation).headers["Location"]
    piece = {**TUS, "Content-Type": PIECE, "Upload-Offset": "0", "X-HTTP-Method-Override": "PATCH"}
    assert server.api.post(location, content=b"12345", headers=piece).status_code == 204
    state = server.api.head(location, headers=TUS).headers
    assert (state["Upload-Offset"], state["Upload-Metadata"]) == ("5", creation["Upload-Metadata"])
    assert server.api.post("sources/1/", headers={"X-HTTP-Method-Override": "DELETE"}).status_code == 405


def test_a_change_is_finished_and_recorded_although_its_caller_has_gone():
    """Hashing the password takes long enough for the connection to be closed meanwhile."""
    form = json.dumps({"username": "impatient", "password": "a long enough phrase", "role": "admin"}).encode()
    with running_server() as server:  # a first person would spend the shared server's set-up link
        headers = {"Content-Type": "application/json", "Authorization": server.api.headers["Authorization"]}
        with begin_request(server, "POST", "/api/v1/people/", len(form), headers) as connection:
            connection.send(form)
            wait_for(lambda: server.get("audit/", search="people")["results"] or added(server), "the change to begin")
        wait_for(lambda: added(server), "its entry")
        assert not server.get("audit/", action="began", search="people")["results"]


def added(server):
    return server.get("audit/", action="added", search="impatient")["results"]


def test_an_idle_connection_outlasts_the_five_seconds_for_which_clients_keep_one(server):
    with begin_request(server, "GET", "/healthz", 0, {}) as connection:
        connection.getresponse().read()
        time.sleep(6)
        connection.request("GET", "/healthz")
        assert connection.getresponse().status == 200
