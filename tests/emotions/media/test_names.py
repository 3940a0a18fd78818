import csv
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from emotions.media.names import in_zone, read_name, telling_part

SITE = ZoneInfo("Asia/Tokyo")


def moment(text):
    return in_zone(datetime.fromisoformat(text), SITE) if text else None


def test_the_listed_recorders(shared):
    rows = list(csv.DictReader((shared / "data/recorder-names.csv").read_text().splitlines()))
    found = {row["path"]: read_name(row["path"], SITE) for row in rows}
    assert {path: (naming.camera, naming.started_at) for path, naming in found.items()} == {
        row["path"]: (row["camera"] or None, moment(row["started_at"])) for row in rows
    }


@pytest.mark.parametrize(
    ("path", "camera", "clock", "seconds"),
    [
        ("XVR_ch12_main_20250623081500_20250623083000.dav", "ch12", "", 900),
        ("2025-06-23/002/dav/08/08.15.00-08.20.00[R][0@0][0].dav", "002", "", 300),
        ("2025-06-23/001/jpg/08/15/00[M][0@0][0].jpg", "001", "", None),
        ("Porch/P250623_081500_081517.264", "Porch", "", 17),
        ("Main Gate 23.06.2025 08.15.00.avi", "Main Gate", "", None),
        ("Dock - 6-23-2025, 8.15.00am - 6-23-2025, 8.16.00am.mp4", "Dock", "", 60),
        ("Dock Jun 23, 2025 8.15 AM.mp4", "Dock", "", None),
        ("Вхід_23-Jun-2025_08h15m00s.mkv", "Вхід", "", None),
        ("2025-06-23 08-15-00 - Lobby.mkv", "Lobby", "", None),
        ("Cam1.20250623_081500Z.mp4", "Cam1", "Z", None),
        ("Yard 2025-06-23T08-15-00-05-00.mp4", "Yard", "-05:00", None),
        ("Yard_20250623-081500-0001.mp4", "Yard", "", None),
        ("yard-1750666500.0-a1b2c3.mp4", "yard", "Z", None),
        ("Till/2025/06/23/081500.mp4", "Till", "", None),
        ("Till/record/20250623/08/15.mp4", "Till", "", None),
        ("Till/2025-06-23_08-15-00/video.mp4", "Till", "", None),
        ("Holiday/WhatsApp Video 2025-06-23 at 08.15.00.mp4", None, "", None),
        ("Downloads/export_20250623081500.mp4", None, "", None),
    ],
)
def test_other_makes(path, camera, clock, seconds):
    naming = read_name(path, SITE)
    assert (naming.camera, naming.started_at, naming.seconds) == (camera, moment(f"2025-06-23T08:15{clock}"), seconds)


@pytest.mark.parametrize(
    "path",
    [
        *("gate.mp4", "Holiday/party.mp4", "IMG_4412.jpg", "clip_1920x1080_30.mp4", "00010000123000000.mp4"),
        *(
            "5551234567.mp4",
            "20251399_250000.mp4",
            "2025-06-23/0001.mp4",
            "2025-06-23/000001.mp4",
            "VID-20250623-WA0001.mp4",
        ),
        *("a1750666500f.mp4", "20000101_000000.mp4", "report 2025-06-23.mp4", "20250623_0001.mp4", ""),
    ],
)
def test_names_that_say_nothing(path):
    naming = read_name(path, SITE)
    assert (naming.camera, naming.starts) == (None, {})


def test_day_and_month_are_never_guessed():
    name = "Yard - 03-04-2026, 21.42.00.mp4"
    assert read_name(name, SITE).is_ambiguous
    assert read_name(name, SITE).starts == {"dmy": moment("2026-04-03T21:42"), "mdy": moment("2026-03-04T21:42")}
    assert read_name(name, SITE, "mdy").started_at == moment("2026-03-04T21:42")
    assert read_name(name.replace("03", "13"), SITE, "mdy").started_at == moment("2026-04-13T21:42")


@given(
    st.datetimes(datetime(2015, 1, 1), datetime(2035, 1, 1)),
    st.sampled_from(["%Y%m%d%H%M%S", "%Y-%m-%d_%H-%M-%S", "%Y%m%dT%H%M%S", "%d %b %Y %I.%M.%S %p"]),
    st.integers(1, 7200),
)
def test_a_written_span_is_read_back(start, form, seconds):
    start = start.replace(microsecond=0, tzinfo=UTC)
    naming = read_name(f"Gate_2_{start:{form}}_{start + timedelta(seconds=seconds):{form}}.mp4", UTC)
    assert (naming.camera, naming.started_at, naming.seconds) == ("Gate_2", start, seconds)


@given(st.text("0123456789-_./ TZ+apm", max_size=40))
def test_any_name_is_taken(rest):
    assert all(start.tzinfo for start in read_name(f"2025{rest}", SITE).starts.values())


def test_folders_above_the_given_one_count_only_if_a_recorder_made_them():
    assert telling_part("/home/ann/in/Hall/1.mp4", "/home/ann/in") == "Hall/1.mp4"
    assert telling_part("/home/ann/1.mp4", "/home/ann/1.mp4") == "1.mp4"
    assert telling_part("/a/Hall/2025-06-23/1.mp4", "/a/Hall/2025-06-23/") == "Hall/2025-06-23/1.mp4"
