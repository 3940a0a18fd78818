"""An export files itself: its source and its start come from its names."""

import shutil

import pytest
from PIL import ExifTags, Image

from tests.footage import write_clip
from tests.webapp.calls import API, get, upload, upload_resumably
from webapp.footage.sources.models import Source

NAME, START = "NVR_ch3_main_20261114214200_20261114220000.dav", "2026-11-14T21:42:00+02:00"
DOUBTFUL = "Yard - 03-04-2026, 21.42.00.mp4"


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("footage") / "clip.mp4", seconds=1)


@pytest.fixture
def gate(db):
    return Source.objects.create(name="Gate").pk


@pytest.fixture
def named(clip, tmp_path):
    return lambda name: shutil.copy(clip, tmp_path / name)


def choose(api, **choice):
    return api.post(f"{API}/filing/choices/", {"choices": [choice]}).status_code


def preview(api, *paths):
    files = [path if isinstance(path, dict) else {"filename": path} for path in paths]
    return api.post(f"{API}/filing/preview/", {"files": files}).json()


def filed(recording):
    return recording["source_name"], recording["started_at"]


def test_a_camera_goes_where_it_was_chosen_to_and_no_source_is_made(api, gate, named, clip, run_jobs):
    assert filed(upload(api, named(NAME))) == ("Uploads", START)
    assert choose(api, camera="CH3", source=gate) == 204
    plain = upload(api, named(NAME), name="The fight")
    resumed = upload_resumably(api, clip.read_bytes() + b" ", filename="ch3/2026-11-14/21-42-00.mp4")
    run_jobs()
    for recording, name in ((plain["id"], "The fight"), (resumed["recording"], "ch3/2026-11-14/21-42-00.mp4")):
        found = get(api, f"recordings/{recording}/")
        assert (*filed(found), found["camera"], found["name"]) == ("Gate", START, "ch3", name)
    assert Source.objects.count() == 2


def test_what_is_stated_wins_and_gets_no_clock_offset(api, gate, named, clip, run_jobs):
    choose(api, camera="ch3", source=gate)
    Source.objects.update(clock_offset=90)
    stated = {"source": Source.objects.earliest("pk").pk, "started_at": "2020-05-01T12:00:00+03:00"}
    ids = [upload(api, named(NAME), **stated)["id"]]
    ids.append(upload_resumably(api, clip.read_bytes() + b" ", filename=NAME, **stated)["recording"])
    ids.append(upload(api, named(NAME))["id"])
    api.patch(f"{API}/recordings/{ids[-1]}/", stated)
    run_jobs()
    assert {filed(get(api, f"recordings/{pk}/")) for pk in ids} == {("Uploads", stated["started_at"])}


def test_a_clock_offset_is_for_what_arrives_later(api, named, run_jobs):
    source = Source.objects.get().pk
    api.patch(f"{API}/sources/{source}/", {"clock_offset": -90})
    path = f"recordings/{upload(api, named(NAME))['id']}/"
    run_jobs()
    api.patch(f"{API}/sources/{source}/", {"clock_offset": 3600})
    api.post(f"{API}/{path}retry/")
    run_jobs()
    assert get(api, path)["started_at"] == "2026-11-14T21:40:30+02:00"
    assert upload(api, named(NAME))["started_at"] == "2026-11-14T22:42:00+02:00"


def test_a_photo_says_which_clock_its_name_is_on(api, tmp_path, run_jobs):
    exif, tags = Image.Exif(), ExifTags.Base
    exif.get_ifd(ExifTags.IFD.Exif).update(
        {tags.DateTimeOriginal: "2026:11:14 21:42:00", tags.OffsetTimeOriginal: "-05:00"}
    )
    Image.new("RGB", (64, 48)).save(path := tmp_path / "IMG_20261114_214200.jpg", exif=exif)
    recording = upload(api, path)["id"]
    run_jobs()
    assert get(api, f"recordings/{recording}/")["started_at"] == "2026-11-15T04:42:00+02:00"


def test_choices_hold_only_within_rights(api, client_of, gate, named):
    yard = Source.objects.create(name="Yard").pk
    keeper = client_of("reviewer", sources=[yard])
    assert choose(keeper, camera="ch3", source=gate) == 400
    choose(api, camera="ch3", source=gate)
    assert upload(keeper, named(NAME))["source"] == yard
    assert preview(keeper, NAME, "Gate_20261114214200.mp4")[0]["source"] is None
    choose(keeper, camera="ch3", source=yard)
    choose(keeper, camera="ch4", source=yard)
    assert upload(api, named(NAME))["source"] == gate
    assert upload(api, named("ch4.mp4"))["source_name"] == "Uploads"


def test_a_choice_does_not_draw_the_uploads_of_somebody_with_more_sources(client_of, gate, named):
    yard = Source.objects.create(name="Yard").pk
    guard, supervisor = client_of("reviewer", sources=[yard]), client_of("reviewer", sources=[gate, yard])
    choose(supervisor, camera="ch3", source=gate)
    choose(guard, camera="ch3", source=yard)
    assert [upload(client, named(NAME))["source"] for client in (guard, supervisor)] == [yard, gate]


def test_day_and_month_are_never_guessed_and_are_asked_once(api, gate, named, run_jobs):
    path = f"recordings/{upload(api, named(DOUBTFUL), source=gate)['id']}/"
    run_jobs()
    assert get(api, path)["started_at"] is None
    assert "cannot be told apart" in get(api, path)["remarks"][0]
    [line] = preview(api, DOUBTFUL)
    assert (line["doubtful"], line["span"]) == (DOUBTFUL, None)
    assert {order: span[0][:10] for order, span in line["spans"].items()} == {"dmy": "2026-04-03", "mdy": "2026-03-04"}

    choose(api, camera="Yard", source=gate, date_order="dmy")
    assert filed(upload(api, named(DOUBTFUL))) == ("Gate", "2026-04-03T21:42:00+03:00")
    api.post(f"{API}/{path}retry/")
    run_jobs()
    assert (get(api, path)["started_at"], get(api, path)["remarks"]) == ("2026-04-03T21:42:00+03:00", [])


def test_the_preview_has_a_line_for_each_camera(api, gate):
    archive = {"filename": "export.zip", "members": ["player.exe", "ch3/20261114223000.mp4"]}
    lines = preview(api, f"usb/{NAME}", "usb/gate_20261114214200.mp4", "usb/index.xml", "948987989.mp4", archive)
    assert [(line["camera"], line["source"], line["files"]) for line in lines] == [
        ("ch3", None, [0, 4]),
        ("gate", gate, [1]),
        (None, None, [3]),
    ]
    assert lines[0]["span"] == [START, "2026-11-14T22:30:00+02:00"]
