from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.webapp.calls import API, listed, upload_resumably
from webapp.footage import library


def send(client, path, key, **fields):
    with path.open("rb") as file:
        form = {"file": file, **fields}
        return client.post(f"{API}/recordings/", form, format="multipart", headers={"Idempotency-Key": key})


def test_a_repeat_gives_the_same_recording(api, photo):
    first, again = send(api, photo, "one"), send(api, photo, "one")
    assert (first.status_code, again.status_code, again.json()) == (201, 201, first.json())
    assert ("Idempotent-Replayed" in first, again["Idempotent-Replayed"]) == (False, "true")
    assert len(listed(api, "recordings/")) == 1


def test_other_keys_and_other_callers_get_their_own(api, client_of, photo):
    uploads = [(api, "one"), (api, "two"), (client_of("reviewer"), "one"), (api, ""), (api, "")]
    assert len({send(client, photo, key).json()["id"] for client, key in uploads}) == 5


def test_a_key_is_refused_for_a_different_upload(api, photo):
    send(api, photo, "one")
    renamed = send(api, photo, "one", name="another")
    photo.write_bytes(photo.read_bytes() + b"\0")
    for refused in (renamed, send(api, photo, "one")):
        assert (refused.status_code, refused.json()["code"]) == (422, "key_reused")
    assert send(api, photo, "x" * 256).status_code == 400
    assert len(listed(api, "recordings/")) == 1


def test_an_upload_that_failed_does_not_use_up_its_key(api, photo, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(library, "link_into_storage", lambda *_: 1 / 0)
        send(api, photo, "one")
    assert "Idempotent-Replayed" not in send(api, photo, "one")
    assert len(listed(api, "recordings/")) == 1


def test_a_sequence_can_be_asked_for_again(api, photo):
    uploads = [upload_resumably(api, photo.read_bytes() + b"\0" * n, sequence=1)["id"] for n in range(2)]
    first, again = (
        api.post(f"{API}/recordings/sequence/", {"uploads": uploads}, headers={"Idempotency-Key": "one"}).json()
        for _ in range(2)
    )
    assert first["id"] == again["id"]


def test_twins_that_arrive_together_make_one_recording(server, photo):
    def post(_):
        files, headers = {"file": photo.read_bytes()}, {"Idempotency-Key": "twins"}
        return server.api.post("recordings/", files=files, headers=headers).raise_for_status().json()["id"]

    with ThreadPoolExecutor(6) as pool:
        [recording] = set(pool.map(post, range(6)))
    server.api.delete(f"recordings/{recording}/").raise_for_status()
