"""What Mien says that a browser plays is held against Chromium."""

import base64
from contextlib import closing

import av
import pytest
from playwright.sync_api import sync_playwright

from emotions.media.files import open_media
from tests.browser.chromium import HOW_TO_GET_ONE, find_chromium, launch
from tests.footage import picture, three_people, write_tracks
from tests.needs import need

SCENE = picture(three_people(0))
PLAY = """source => new Promise(answer => {
    const video = Object.assign(document.createElement("video"), {src: source, muted: true, playbackRate: 2})
    video.onended = () => answer(true)
    video.onerror = () => answer(false)
    setTimeout(() => answer("neither ended nor failed"), 60000)
    video.play().catch(() => {})
})"""


@pytest.fixture(scope="module")
def chromium_plays():
    with sync_playwright() as playwright:
        need(program := find_chromium(playwright), HOW_TO_GET_ONE)
        with closing(launch(playwright, program)) as browser:
            page = browser.new_page()
            yield lambda path: page.evaluate(
                PLAY, f"data:video/mp4;base64,{base64.b64encode(path.read_bytes()).decode()}"
            )


@pytest.mark.parametrize(
    ("container", "sound"),
    [
        ("mp4", None),
        ("mp4", "aac"),
        ("mp4", "mp2"),
        ("mp4", "mp3"),
        ("mp4", "ac3"),
        ("mov", "pcm_alaw"),
    ],
)
def test_kinds_of_sound(tmp_path, chromium_plays, container, sound):
    media = open_media(path := write_tracks(tmp_path / "clip", [SCENE], container, sound))
    assert media.info.plays_in_browser == media.plays_through() == chromium_plays(path)


@pytest.mark.parametrize("kind", ["video", "audio"])
@pytest.mark.parametrize("number", [9, 10, 11])
@pytest.mark.parametrize("spared", [0, 8])
def test_damage_that_only_decoding_shows(tmp_path, chromium_plays, kind, number, spared):
    path = write_tracks(tmp_path / "clip", [SCENE], sound="aac")
    with av.open(str(path)) as file:
        packet = list(file.demux(**{kind: 0}))[number]
    content = bytearray(path.read_bytes())
    content[packet.pos + spared : packet.pos + packet.size] = bytes(packet.size - spared)
    path.write_bytes(content)
    assert open_media(path).plays_through() == chromium_plays(path)


def test_a_file_with_two_pictures_needs_a_copy(tmp_path):
    assert not open_media(write_tracks(tmp_path / "clip", [SCENE, SCENE])).info.plays_in_browser
