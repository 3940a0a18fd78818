import io
import zipfile

import numpy as np
import pytest
from django.core.files.storage import default_storage
from PIL import Image

from tests.footage import write_clip
from tests.labelled_faces import cutout
from tests.webapp.calls import API, get, listed, picture, upload
from tests.webapp.lab_calls import as_file, made, post, save_drawing, store_examples, work, zip_of
from webapp.lab import archives, examples
from webapp.lab.models import Example, Placement, Task
from webapp.lab.study import study_of


def png(rgb, size=None):
    content, image = io.BytesIO(), Image.fromarray(rgb)
    image.resize(size or image.size).save(content, "PNG")
    return content.getvalue()


def imported(api, files):
    return work(api, "imports/", as_file(zip_of(files)), format="multipart")


@pytest.fixture
def clip(api, run_jobs, tmp_path):
    recording = upload(api, write_clip(tmp_path / "three.mp4"))["id"]
    run_jobs()
    return recording


def test_a_zip_is_read_as_people_make_it(api, portrait, django_capture_on_commit_callbacks):
    files = {
        "Smiles/train/01 Happy/photo.png": png(portrait),
        "Smiles/train/01 Happy/copy.png": png(portrait),
        "Smiles\\test\\neutral\\small.png": png(cutout(), (48, 48)),
        "Smiles/test/neutral/wall.png": png(np.full((200, 200, 3), 90, np.uint8)),
        "Smiles/test/neutral/notes.txt": "Taken on Monday",
        "Smiles/test/contempt/1.png": png(cutout()),
        "Smiles/loose.png": png(cutout()),
        "Smiles/test/neutral/.DS_Store": "x",
        "__MACOSX/Smiles/test/neutral/._small.png": "x",
    }
    with django_capture_on_commit_callbacks(execute=True):
        task = imported(api, files)
    assert (task["status"], task["message"]) == ("done", "Added 3 examples; 1 already here; 2 left out.")
    folder, wall, notes = task["notes"]
    assert '"contempt"' in folder
    assert wall.endswith("wall.png: No face was found.") and "text file" in notes
    counts = get(api, "lab/examples/counts/")
    assert (counts["labels"], counts["unlabelled"]) == ({"joy": 1, "neutral": 1}, 1)
    assert not default_storage.exists(Task.objects.get().arguments["stored_as"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zip_of({"joy/../../1.png": "x"}), "outside its folder"),
        (zip_of({"/joy/1.png": "x"}), "outside its folder"),
        (zip_of({"C:\\joy\\1.png": "x"}), "outside its folder"),
        (zip_of({"joy/1.png": "x"}, zipfile.ZIP_BZIP2), "unusual compression"),
        (zip_of({"joy/1.png": bytes(600_000), "joy/2.png": bytes(600_000)}), "unpacks to more than"),
        (zip_of({f"joy/{number}.png": "" for number in range(11)}), "split it"),
        (zip_of({"joy/" + "n" * 60_000 + str(number): "" for number in range(2)}), "split it"),
        (zip_of({"joy/": ""}), "no images"),
        (zip_of({"joy/1.png": "x"})[:-30], "not a zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_zip_is_refused_at_once(api, monkeypatch, content, cause):
    for name, limit in {"MOST_BYTES": 10**6, "MOST_EXAMPLES": 10, "MOST_INDEX_BYTES": 10**5}.items():
        monkeypatch.setattr(archives, name, limit)
    assert cause in post(api, "imports/", as_file(content), 422, format="multipart")["error"]
    assert not Task.objects.exists()


def test_a_member_is_not_unpacked_past_the_size_that_it_claims(api):
    content = zip_of({"joy/1.png": bytes(10**6)}).replace((10**6).to_bytes(4, "little"), (10).to_bytes(4, "little"))
    task = work(api, "imports/", as_file(content), format="multipart")
    assert task["status"] == "failed" and "damaged inside the zip" in task["message"]


def test_a_full_source_takes_no_more(api, monkeypatch):
    monkeypatch.setattr(examples, "MOST_EXAMPLES", 3)
    store_examples(each=1)
    assert "holds at most 3 examples" in imported(api, {"joy/1.png": png(cutout())})["message"]
    assert Example.objects.count() == 3


def test_the_least_certain_come_first_and_take_labels(api):
    stored = store_examples(each=2)
    assert [example["id"] for example in listed(api, "lab/examples/")] == [each.pk for each in reversed(stored)]
    assert post(api, "examples/label/", {"ids": [stored[0].pk, stored[1].pk], "label": None}) == {"examples": 2}
    assert len(listed(api, "lab/examples/", show="unlabelled")) == 2
    assert {example["label"] for example in listed(api, "lab/examples/", show="disputed")} == {"fear"}
    assert post(api, "examples/delete/", {"ids": None, "show": "joy", "dry_run": True})["examples"] == 2
    assert (Example.objects.count(), listed(api, "audit/", action="deleted")) == (6, [])
    post(api, "examples/delete/", {"ids": None, "show": "joy"})
    assert len(listed(api, "audit/", action="deleted")) == 1
    assert get(api, "lab/examples/counts/") == {"labels": {"fear": 2}, "unlabelled": 2, "disputed": 2}


def test_an_anonymous_picture_does_not_depend_on_the_pixels(api):
    example = store_examples(each=1)[0]
    path = f"lab/examples/{example.pk}/face.jpg"
    plain, drawn = picture(api, path), picture(api, path, anonymous=True)
    face = bytes(example.face)
    Example.objects.filter(pk=example.pk).update(face=face[:1] + bytes(48 * 48) + face[1 + 48 * 48 :])
    assert plain.std() > 20 and picture(api, path).max() == 0
    assert drawn.std() > 20 and (picture(api, path, anonymous=True) == drawn).all()


def test_faces_come_from_spans_samples_and_corrections(api, clip):
    span = {"recording": clip, "track": 2, "start": 1, "end": 2.6, "label": "joy"}
    assert work(api, "stretches/", span)["message"] == "Added 5 examples."
    assert {(each.track, each.guess) for each in Example.objects.all()} == {(2, "joy")}
    assert work(api, "stretches/", {**span, "label": "fear"})["message"] == "Added 0 examples; 5 already here."
    assert work(api, "stretches/", {"recording": clip})["message"] == "Added 6 examples."
    assert "no readable face" in work(api, "stretches/", {**span, "track": 99})["message"]

    for t, expression in ((0.6, "anger"), (0.8, "unreadable")):
        api.post(f"{API}/recordings/{clip}/corrections/", {"track": 1, "t": t, "expression": expression})
    assert work(api, "corrections/")["message"] == "Added 1 example."
    assert "no new corrections" in work(api, "corrections/")["message"]
    counts = get(api, "lab/examples/counts/")
    assert (counts["labels"], counts["unlabelled"]) == ({"fear": 5, "anger": 1}, 6)


def test_a_track_stays_on_one_side_across_analyses_and_new_examples(api, clip, run_jobs):
    store_examples(each=4)
    for track in (1, 2, 3):
        work(api, "stretches/", {"recording": clip, "track": track, "end": 1, "label": "joy"})
    study_of(None)
    before = dict(Example.objects.values_list("pk", "held_out"))
    api.post(f"{API}/recordings/{clip}/retry/")
    run_jobs()
    work(api, "stretches/", {"recording": clip, "start": 2, "label": "neutral"})
    store_examples(each=9, seed=1)
    study_of(None)
    assert dict(Example.objects.filter(pk__in=before).values_list("pk", "held_out")) == before
    from_clip = Example.objects.filter(recording=clip)
    assert from_clip.filter(label="neutral").count() == 3
    assert len(set(from_clip.values_list("track", "group", "held_out"))) == 3


def sides():
    study_of(None)
    return set(Example.objects.values_list("digest", "held_out"))


def test_a_face_that_is_deleted_and_imported_again_returns_to_its_side(api):
    store_examples(each=4, seed=1)
    sides()
    store_examples()
    before, model = sides(), save_drawing(api, made(api, "maps/")["id"], lines=1)
    for _ in range(2):
        post(api, "examples/delete/", {"ids": None})
        store_examples()
        store_examples(each=4, seed=1)
        assert sides() == before
    api.delete(f"{API}/lab/models/{model['id']}/")
    assert not Placement.objects.exists()


def test_a_picture_that_two_tracks_share_is_never_on_both_sides(api):
    for copy in range(2):
        for example in store_examples():
            Example.objects.filter(pk=example.pk).update(group=f"{copy}:{example.pk}")
    assert len(sides()) == 36


def test_a_track_keeps_its_side_when_its_examples_are_deleted(api, clip, run_jobs):
    def collect(**span):
        work(api, "stretches/", {"recording": clip, "label": "joy", "track": 2, **span})
        study_of(None)
        return set(Example.objects.filter(recording=clip).values_list("held_out", flat=True))

    store_examples(each=3, labels=("neutral", "fear"))
    assert collect(end=1) == {False}
    save_drawing(api, lines=1)
    post(api, "examples/delete/", {"ids": None, "show": "joy"})
    api.post(f"{API}/recordings/{clip}/retry/")
    run_jobs()
    Example.objects.filter(pk__in=[each.pk for each in store_examples(labels=("joy",), seed=1)]).update(held_out=False)
    assert collect(start=2) == {False}

    assert api.delete(f"{API}/recordings/{clip}/").status_code == 204
    assert set(Placement.objects.values_list("recording", "t", "box")) == {(None, None, None)}
