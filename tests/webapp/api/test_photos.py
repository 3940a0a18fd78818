import json

import numpy as np
from PIL import Image

from tests.footage import write_clip
from tests.webapp.calls import API, download, listed, upload
from webapp.footage.sources.models import Source


def analyse(client, path, **fields):
    with path.open("rb") as file:
        return client.post(f"{API}/analyze/", {"file": file, **fields}, format="multipart")


def test_the_answer_is_what_an_upload_gives_and_nothing_is_stored(api, photo, run_jobs):
    document = analyse(api, photo).json()
    assert [track["samples"][0]["expression"] for track in document["tracks"]] == ["joy"]
    assert listed(api, "recordings/") == []

    recording = upload(api, photo)["id"]
    run_jobs()
    exported = json.loads(download(api, f"recordings/{recording}/export.json"))
    for name in ("file", "model", "media", "tracks", "flags"):
        assert document[name] == exported[name]


def test_a_video_and_a_text_are_refused_with_the_cause(api, tmp_path):
    (tmp_path / "notes.jpg").write_text("<html>")
    for path, cause in ((write_clip(tmp_path / "clip.mp4"), "a video"), (tmp_path / "notes.jpg", "a web page")):
        response = analyse(api, path)
        assert (response.status_code, response.json()["code"]) == (422, "unreadable")
        assert response.json()["error"].startswith(f"This is {cause}")


def test_it_takes_only_the_callers_sources(client_of, photo):
    first, other = Source.objects.get(), Source.objects.create(name="Yard")
    assert analyse(client_of("reviewer", sources=[other]), photo, source=first.pk).status_code == 400


def test_a_photo_of_several_megabytes_passes_the_gate(server, tmp_path):
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (900, 900, 3), np.uint8)).save(tmp_path / "noise.png")
    document = server.api.post("analyze/", files={"file": (tmp_path / "noise.png").read_bytes()}).raise_for_status()
    assert (document.json()["media"]["width"], document.json()["tracks"]) == (900, [])
