"""Every route, file and socket, as each role, as someone with another source's rights, and as a stranger."""

import json
import re
import socket
import stat
from contextlib import suppress

import pytest
from django.db import transaction
from django.urls import URLResolver, get_resolver
from rest_framework.test import APIClient
from websockets.exceptions import ConnectionClosed

from tests.webapp.calls import API, PIECE, TUS, begin_upload, get, listed
from tests.webapp.lab_calls import assign, made, post, store_examples, suggested_lines
from tests.webapp.test_sockets import close_code, read_until
from webapp.accounts.models import Role
from webapp.cameras.models import Camera
from webapp.footage.sources.models import Source
from webapp.ops.server import asgi
from webapp.review import corrections

OPEN = {"GET session/", "POST session/", "DELETE session/", "POST setup/"}
OPEN |= {"api/v1/session/oidc/", "api/v1/session/oidc/callback/"}
OUTSIDE_THE_API = {"healthz", "readyz", "^(?!api/|static/)"}  # the last is the front end, which holds no data
LEAST_ROLE = {
    "viewer": """
        GET schema/, GET docs/, GET docs/{name}, GET vocabulary/, POST session/password/,
        GET snoozes/,
        GET sources/, GET sources/{pk}/, GET sources/{pk}/privacy/, GET sources/{pk}/coverage/, GET cameras/{pk}/,
        GET recordings/, GET recordings/{pk}/, GET recordings/{pk}/keeping/,
        GET recordings/{pk}/timeline/, GET recordings/{pk}/readings/, GET recordings/{pk}/reading/,
        GET recordings/{pk}/corrections/, GET recordings/{pk}/storyboard/, GET recordings/{pk}/video,
        GET recordings/{pk}/thumbnail.jpg, GET recordings/{pk}/frame.jpg, GET recordings/{pk}/export.json,
        GET recordings/{pk}/readings.csv, GET recordings/{pk}/flags.csv, GET recordings/{pk}/report.pdf,
        GET recordings/{pk}/storyboard.png, GET recordings/{pk}/original, GET flags/, GET flags/{pk}/,
        GET flags/{pk}/before.jpg, GET flags/{pk}/after.jpg, GET flags/{pk}/clip.mp4, GET uploads/{pk}/,
        GET site/, GET site/timeline/, GET site/alerts/, GET site/recordings/, GET site/find/, GET site/cameras/,
        GET site/trends/, GET site/trends.csv,
        GET flags/{pk}/clip/, POST recordings/{pk}/clip-preview/, POST recordings/{pk}/clips/, GET clips/{pk}/,
        GET clips/{pk}/clip.mp4, GET marks/, GET marks/{pk}/, GET incidents/, GET incidents/{pk}/,
        GET incidents/{pk}/suggestions/, GET incidents/{pk}/parts/{part}/clip/, GET incidents/{pk}/package/,
        GET incidents/{pk}/parts/{part}/frame.jpg, GET incidents/{pk}/export.zip, GET storyboard/
    """,
    "reviewer": """
        POST analyze/, POST recordings/, POST recordings/bulk/, POST recordings/sequence/,
        POST recordings/deletion-preview/, PATCH recordings/{pk}/, DELETE recordings/{pk}/,
        POST recordings/{pk}/cancel/, POST recordings/{pk}/retry/, POST recordings/{pk}/hold/,
        POST recordings/{pk}/corrections/, DELETE recordings/{pk}/corrections/{correction}/,
        POST recordings/{pk}/storyboard/, POST recordings/{pk}/storyboard/reset/,
        PATCH recordings/{pk}/storyboard/{scene}/, DELETE recordings/{pk}/storyboard/{scene}/,
        POST flags/{pk}/comments/, POST flags/bulk/, POST flags/{pk}/responder/, DELETE flags/{pk}/responder/,
        POST sources/{pk}/snooze/, DELETE sources/{pk}/snooze/, POST filing/preview/, POST filing/choices/,
        POST marks/, DELETE marks/{pk}/, POST incidents/, PATCH incidents/{pk}/, DELETE incidents/{pk}/,
        POST incidents/{pk}/comments/, POST incidents/{pk}/parts/, DELETE incidents/{pk}/parts/{part}/,
        PUT incidents/{pk}/parts/{part}/clip/, POST recordings/sample/,
        POST flags/{pk}/verdict/, DELETE flags/{pk}/verdict/, POST uploads/, PATCH uploads/{pk}/, DELETE uploads/{pk}/
    """,
    "analyst": """
        PATCH sources/{pk}/, GET lab/methods/, POST lab/imports/, POST lab/corrections/, POST lab/stretches/,
        POST sources/{pk}/preview/,
        GET lab/examples/, GET lab/examples/counts/, GET lab/examples/{pk}/face.jpg, POST lab/examples/label/,
        POST lab/examples/delete/, GET lab/tasks/, GET lab/tasks/{pk}/, DELETE lab/tasks/{pk}/,
        POST lab/maps/, GET lab/maps/{pk}/, POST lab/maps/{pk}/drawing/, POST lab/maps/{pk}/suggestion/,
        POST lab/maps/{pk}/model/, POST lab/comparisons/, GET lab/comparisons/{pk}/, POST lab/trials/,
        GET lab/trials/{pk}/, GET lab/models/, POST lab/models/, POST lab/models/import/, GET lab/models/{pk}/,
        DELETE lab/models/{pk}/, GET lab/models/{pk}/model.mien, GET lab/sources/{pk}/difference/,
        GET lab/sources/{pk}/model/, PUT lab/sources/{pk}/model/, DELETE lab/sources/{pk}/model/
    """,
    "admin": """
        POST sources/, DELETE sources/{pk}/, PATCH sources/{pk}/privacy/, GET sources/{pk}/expiry-preview/,
        POST sources/bulk/, POST sources/bulk/recorder/, POST sources/bulk/table/,
        DELETE recordings/{pk}/hold/, POST cameras/test/, GET audit/, GET audit.csv, GET system/, GET metrics,
        GET people/, POST people/, GET people/{pk}/, PATCH people/{pk}/, DELETE people/{pk}/,
        GET keys/, POST keys/, GET keys/{pk}/, PATCH keys/{pk}/, DELETE keys/{pk}/,
        GET webhooks/, POST webhooks/, GET webhooks/{pk}/, PATCH webhooks/{pk}/, DELETE webhooks/{pk}/,
        POST webhooks/{pk}/test/, POST webhooks/{pk}/secret/, GET deliveries/, POST deliveries/{pk}/resend/
    """,
}
ROUTES = {route.strip(): role for role, routes in LEAST_ROLE.items() for route in routes.split(",")}
# Each socket's least role, and whether its address names something of one source.
SOCKETS = {
    "socket/": ("viewer", False),
    "recordings/{pk}/socket/": ("viewer", True),
    "cameras/socket/": ("viewer", False),
    "webcam/socket/": ("viewer", False),
    "webcam/socket/?source={source}": ("reviewer", True),
}
NO_UPLOAD = "00000000-0000-0000-0000-000000000000"


def is_above(least, role):
    return Role.values.index(least) > Role.values.index(role)


def in_short(pattern):
    return re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", pattern).removeprefix("api/v1/")


def served(patterns, prefix=""):
    for pattern in patterns:
        path = f"{prefix}{pattern.pattern}"
        if isinstance(pattern, URLResolver):
            yield from served(pattern.url_patterns, path)
        elif view := getattr(pattern.callback, "cls", None):
            yield from (f"{method} {in_short(path)}" for method in set(view().allowed_methods) - {"HEAD", "OPTIONS"})
        else:
            yield path


def call(client, route, ids):
    """Returns the status, and undoes what the call did. Rows that `ids` does not name are missing."""
    method, path = route.split()
    kind = path.removeprefix("lab/").split("/")[0]
    path = path.format(**{"scene": 0, "part": 0, "correction": 0, "name": "none", **ids}, pk=ids.get(kind, 10**6))
    with transaction.atomic():
        response = client.generic(
            method,
            f"{API}/{path}?track=1&t=1&anonymous=true",
            "{}",
            PIECE if kind == "uploads" else "application/json",
            headers={**TUS, "Upload-Offset": "0"},
        )
        transaction.set_rollback(True)
    return response.status_code


def statuses(client, routes, **ids):
    return {route: call(client, route, {"uploads": NO_UPLOAD, **ids}) for route in routes}


def test_the_tables_hold_every_route_and_socket():
    assert set(served(get_resolver().url_patterns)) == OPEN | OUTSIDE_THE_API | set(ROUTES)
    sockets = {in_short(str(route.pattern)) for route in asgi.sockets} - {""}
    assert sockets == {path.partition("?")[0] for path in SOCKETS}


def test_a_stranger_gets_nothing(db):
    for stranger in (APIClient(), APIClient(headers={"Authorization": "Bearer mien_made_up"})):
        assert statuses(stranger, ROUTES) == dict.fromkeys(ROUTES, 401)


@pytest.mark.parametrize("role", Role.values)
def test_a_role_is_refused_exactly_what_is_above_it(client_of, role):
    # HEAD runs the same code as GET.
    routes = ROUTES | {route.replace("GET", "HEAD"): least for route, least in ROUTES.items()}
    refused = {route for route, status in statuses(client_of(role), routes).items() if status == 403}
    assert refused == {route for route, least in routes.items() if is_above(least, role)}


def test_another_sources_rights_find_nothing(api, client_of, recording, alert):
    source, other = recording.source, Source.objects.create(name="Car park")
    insider, outsider = client_of("analyst", sources=[source]), client_of("analyst", sources=[other])
    Camera.objects.create(source=source, url="")  # with no job, so that nothing connects
    example, scope = store_examples(each=4)[0], {"source": source.pk}
    laid_out = made(api, "maps/", scope)["id"]
    model = post(api, f"maps/{laid_out}/model/", {"name": "Gate", "lines": suggested_lines(api, laid_out, 1)}, 201)
    assign(api, model)
    incident = api.post(f"{API}/incidents/", {"name": "Gate", "flags": [alert.pk]}).json()
    span = {"recording": recording.pk, "start": 1, "end": 2}
    ids = {
        **{"sources": source.pk, "cameras": source.pk, "recordings": recording.pk, "flags": alert.pk},
        **{"examples": example.pk, "tasks": laid_out, "maps": laid_out, "models": model["id"]},
        "comparisons": made(api, "comparisons/", {**scope, "methods": [{"method": "kriging"}]})["id"],
        "trials": made(api, "trials/", {"model": model["id"], "recording": recording.pk})["id"],
        "uploads": begin_upload(insider, 10, filename="gate.mp4").split("/")[-2],
        **{"incidents": incident["id"], "part": incident["parts"][0]["id"]},
        "marks": api.post(f"{API}/marks/", span).json()["id"],
        "clips": api.post(f"{API}/recordings/{recording.pk}/clips/", span).json()["id"],
        "scene": recording.scenes.first().pk,
        "correction": corrections.correct(recording, "tests", 1, 0, "joy").pk,
    }
    on_one_thing = [route for route, least in ROUTES.items() if "{pk}" in route and least != "admin"]

    assert statuses(outsider, on_one_thing, **ids) == dict.fromkeys(on_one_thing, 404)
    assert [route for route, status in statuses(insider, on_one_thing, **ids).items() if status == 404] == []
    for path in ("recordings/", "flags/", "marks/", "incidents/", "lab/examples/", "lab/tasks/", "lab/models/"):
        assert listed(insider, path) and not listed(outsider, path), path
    assert [source["id"] for source in listed(outsider, "sources/")] == [other.pk]
    chosen = {"action": "delete", "ids": [recording.pk]}
    assert outsider.post(f"{API}/recordings/deletion-preview/", chosen).json()["recordings"] == 0
    assert outsider.post(f"{API}/recordings/bulk/", chosen).json()["changed"] == []
    assert insider.patch(f"{API}/recordings/{recording.pk}/", {"source": other.pk}).status_code == 400
    assert get(api, f"recordings/{recording.pk}/")["source"] == source.pk


@pytest.fixture
def places(server, tmp_path):
    """Two sources, each with a recording and a camera that refuses every connection."""
    (tmp_path / "empty.mp4").touch()
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        camera = {"name": "Gate", "stream_url": f"http://127.0.0.1:{deaf.getsockname()[1]}/"}
        forms = [camera | {"name": f"{tmp_path.name} {number}"} for number in range(2)]
        sources = [server.api.post("sources/", json=form).raise_for_status().json()["id"] for form in forms]
        places = [{"source": source, "pk": server.upload(tmp_path / "empty.mp4", source=source)} for source in sources]
        yield places
        for place in places:
            server.api.delete(f"recordings/{place['pk']}/").raise_for_status()
            server.api.delete(f"sources/{place['source']}/").raise_for_status()


def new_key(server, role="viewer", **rights):
    key = server.api.post("keys/", json={"name": role, "role": role, **rights}).raise_for_status().json()
    return f"keys/{key['id']}/", {"Authorization": f"Bearer {key['secret']}"}


def refusal(server, path, headers):
    """The code with which a socket is closed before it says anything, or None if the caller is let in."""
    with server.socket(path, headers) as connection:
        with suppress(ConnectionClosed):
            connection.send(b"not a picture")
        try:
            connection.recv(120)
        except ConnectionClosed as closed:
            return None if closed.rcvd.code == 4400 else closed.rcvd.code  # the webcam's has read what was sent
    return None


def test_sockets_let_in_only_those_with_the_right(server, places):
    here, elsewhere = places
    callers = {role: new_key(server, role)[1] for role in Role.values}
    outsider = new_key(server, "analyst", sources=[elsewhere["source"]])[1]
    for path, (least, of_one_source) in SOCKETS.items():
        path = path.format(**here)
        assert refusal(server, path, {}) == 4401, path
        assert refusal(server, path, {**callers["admin"], "Origin": "http://elsewhere.invalid"}) == 4403, path
        assert refusal(server, path, outsider) == (4404 if of_one_source else None), path
        for role, headers in callers.items():
            assert refusal(server, path, headers) == (4403 if is_above(least, role) else None), (path, role)


def test_sockets_for_all_sources_speak_only_of_the_callers(server, places):
    here, elsewhere = places
    outsider = new_key(server, sources=[elsewhere["source"]])[1]
    with server.socket("socket/", outsider) as workspace, server.socket("cameras/socket/", outsider) as wall:
        workspace.recv(120)
        for place, name in ((here, "hidden"), (elsewhere, "shown")):
            server.api.patch(f"recordings/{place['pk']}/", json={"name": name}).raise_for_status()
        heard = read_until(workspace, lambda message: message.get("recording", {}).get("name") == "shown")
        assert {it["recording"]["id"] for it in heard if it["type"] == "recording"} == {elsewhere["pk"]}
        assert {json.loads(wall.recv(120))["source"] for _ in range(2)} == {elsewhere["source"]}
    watched = server.get("audit/", action="viewed", search="viewer source")["results"]
    assert watched[0]["subject_id"] == str(elsewhere["source"])


def test_taking_rights_away_closes_open_sockets(server, places):
    here, elsewhere = places
    key, headers = new_key(server, "reviewer")
    with (
        server.socket("socket/", headers) as workspace,
        server.socket(f"recordings/{here['pk']}/socket/", headers) as page,
    ):
        workspace.recv(120), page.recv(120)
        server.api.patch(key, json={"sources": [elsewhere["source"]]}).raise_for_status()
        assert (close_code(workspace), close_code(page)) == (4409, 4404)
    with server.socket("socket/", headers) as workspace, server.socket("cameras/socket/", headers) as wall:
        workspace.recv(120), wall.recv(120)
        server.api.delete(key).raise_for_status()
        assert close_code(workspace) == close_code(wall) == 4401


def test_only_its_owner_can_read_the_data_folder(server, places):
    paths = [server.data_dir, *server.data_dir.rglob("*")]
    assert {path for path in paths if path.exists() and stat.S_IMODE(path.stat().st_mode) & 0o077} == set()
