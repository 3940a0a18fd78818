"""Cameras in bulk, and groups. No worker runs here, so nothing is connected to."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from tests.webapp.calls import API, listed
from tests.webapp.crowd import store_crowd
from webapp.cameras.models import Camera
from webapp.cameras.sources.proposals import channels_in
from webapp.footage.sources.models import Source

A, B = "rtsp://guard:s3cret@127.0.0.1:9/a", "rtsp://guard:s3cret@127.0.0.1:9/b"
RECORDER = {"make": "hikvision", "address": "127.0.0.1:9", "user": "guard", "password": "s3/c%41t@", "channels": "1-40"}
LOGIN = "rtsp://guard:s3%2Fc%2541t%40@127.0.0.1"


def of_recorder(api, **changes):
    return api.post(f"{API}/sources/bulk/recorder/", RECORDER | changes)


def of_table(api, content):
    file = SimpleUploadedFile("cameras.csv", content if isinstance(content, bytes) else content.encode())
    return api.post(f"{API}/sources/bulk/table/", {"file": file}, format="multipart")


def add(api, cameras):
    return api.post(f"{API}/sources/bulk/", {"cameras": cameras}, format="json")


def test_a_recorders_forty_channels_are_previewed_added_and_audited(api):
    proposed = of_recorder(api, name="Hall", group="North").json()
    assert proposed[11]["shown_url"] == "rtsp://guard:***@127.0.0.1:9/Streaming/Channels/1201"
    assert not Camera.objects.exists()
    reply = add(api, proposed)
    assert [(source["name"], source["group"]) for source in reply.json()] == [
        (f"Hall {n + 1}", "North") for n in range(40)
    ]
    assert Camera.objects.get(source__name="Hall 2").url == f"{LOGIN}:9/Streaming/Channels/201"
    log = api.get(f"{API}/audit/?limit=100").text
    assert all(f'"Hall {n + 1}"' in log for n in range(40))
    assert "c%25" not in log + reply.text
    more = of_recorder(api, name="Hall", channels="40-41").json()
    assert [camera["clash"] for camera in more] == ["This address is watched already, as “Hall 40”.", None]


@pytest.mark.parametrize(
    ("changes", "end"),
    [
        ({"stream": "sub"}, ":9/Streaming/Channels/302"),
        ({"make": "dahua"}, ":9/cam/realmonitor?channel=3&subtype=0"),
        ({"make": "dahua", "stream": "sub", "address": "RTSP://127.0.0.1/"}, "/cam/realmonitor?channel=3&subtype=1"),
        ({"address": "http://127.0.0.1:8080/doc/page/login.asp"}, "/Streaming/Channels/301"),
    ],
)
def test_each_make_has_its_paths(api, changes, end):
    assert [camera["stream_url"] for camera in of_recorder(api, channels="3", **changes).json()] == [LOGIN + end]


@given(st.lists(st.tuples(st.integers(1, 300), st.integers(0, 30)), min_size=1), st.sampled_from(["-", " – ", " to "]))
def test_channels_are_numbers_and_ranges(ranges, dash):
    text = ", ".join(f"{first}{dash}{first + more}" if more else str(first) for first, more in ranges)
    assert channels_in(text) == sorted({first + n for first, more in ranges for n in range(more + 1)})


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        *(({"channels": text}, "as in 1-16") for text in ("0", "8-1", "all", "1-")),
        ({"channels": "1-9999"}, "At most 500"),
        ({"address": "guard:s3cret@127.0.0.1"}, "host alone"),
        ({"address": "127.0.0.1:99999"}, "needs a host"),
    ],
)
def test_a_bad_recorder_gets_its_cause(api, changes, words):
    assert words in of_recorder(api, **changes).json()["error"]


@pytest.mark.parametrize(
    "content",
    [
        f"name,address,group\nEntrée,{A},North\nYard,{B},\nYard,{B},\n",
        f"Our cameras;;\r\n;;\r\nArea;Camera name;RTSP URL\r\nNorth;Entrée;{A}\r\n;Yard;{B}\r\n;;\r\n".encode("cp1252"),
        f"Name\tAddress\tGroup\r\nEntrée\t{A}\tNorth\r\nYard\t{B}\r\n".encode("utf-16"),
        f"Entrée\t{A}\tNorth\nYard\t{B}\t\n",
        f"{A};Entrée;North\n{B};Yard\n",
        "\ufeffNo,Camera,URL,User name,Password,Group\n"
        "1,Entrée,rtsp://127.0.0.1:9/a,guard,s3cret,North\n2,Yard,rtsp://127.0.0.1:9/b,guard,s3cret,\n",
    ],
)
def test_a_table_is_read_as_spreadsheets_save_it(api, content):
    found = [(camera["name"], camera["stream_url"], camera["group"]) for camera in of_table(api, content).json()]
    assert found == [("Entrée", A, "North"), ("Yard", B, "")]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "not a CSV with a column headed name and one headed address"),
        (f"{A}\n{B}\n", "not a CSV with a column headed name"),
        (f"Gate,{A},guard,s3cret\n", "not a CSV with a column headed name"),
        (b"PK\x03\x04", "save the workbook as CSV"),
        ("name,address\n", "lists no cameras"),
        (f"name,address\nGate,{A}\n,{B}\n", "no name on line 3 of cameras.csv"),
        (f"name,address\nGate,{A}\nGATE,{B}\n", "name on line 3 of cameras.csv is also"),
        (f"name,address\nGate,{A}\nYard,{A}\n", "address on line 3 of cameras.csv is also"),
        ("name,address\nGate,guard:s3cret@127.0.0.1\n", "line 2 of cameras.csv cannot be used: a camera's address"),
        ("name,address\nGate,rtsp://guard:***@127.0.0.1:9/a\n", "type the password again"),
        (f"name,address,user\nGate,{A},guard\n", "only once"),
        (f"name,address\n{'x' * 201},{A}\n", "longer than 200"),
        (f"name,main url,sub url\nGate,{A},{B}\n", "Several columns on line 1"),
        pytest.param("name,address\n" + f"Gate,{A}\n" * 501, "At most 500", id="501 rows"),
    ],
)
def test_a_bad_table_gets_its_cause_and_no_password_back(api, content, words):
    reply = of_table(api, content)
    assert (reply.status_code, words in reply.json()["error"], "s3cret" in reply.text) == (422, True, False), reply.text


@pytest.mark.parametrize(
    "second", [{"name": "uploads"}, {"name": "gate"}, {"stream_url": A}, {"stream_url": B.replace("s3cret", "***")}]
)
def test_one_camera_that_cannot_be_added_keeps_all_out(api, second):
    reply = add(api, [{"name": "Gate", "stream_url": A}, {"name": "Yard", "stream_url": B} | second])
    assert (reply.status_code in (400, 409), Source.objects.count()) == (True, 1)


def test_sources_flags_and_recordings_are_filtered_by_group(api, client_of, recording):
    gate, yard = (
        api.post(f"{API}/sources/", {"name": name, "group": group}).json()["id"]
        for name, group in (("Gate", "North wing"), ("Yard", "north  WING"))
    )
    north = store_crowd(source=Source.objects.get(pk=gate)).pk
    assert [source["id"] for source in listed(api, "sources/", group="North wing")] == [gate, yard]
    assert [row["id"] for row in listed(api, "recordings/", group="North wing")] == [north]
    assert {flag["recording"] for flag in listed(api, "flags/", group="North wing")} == {north}
    assert listed(client_of("viewer", sources=[yard]), "flags/", group="North wing") == []
