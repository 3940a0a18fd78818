"""Short forms of the lab's calls, and examples to use them on."""

import io
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.labelled_faces import labelled_faces
from tests.webapp.calls import API, get
from tests.webapp.workers import run_jobs
from webapp.footage.sources.models import Source
from webapp.lab.examples import example_of
from webapp.lab.models import Example


def first_source():
    return Source.objects.earliest("pk")


def post(client, path, form=None, status=200, **options):
    response = client.post(f"{API}/lab/{path}", form or {}, **options)
    assert response.status_code == status, response.content
    return response.json()


def work(client, path, form=None, **options):
    """Start a task, do it as a worker would, and return it."""
    task = post(client, path, form, 202, **options)
    run_jobs()
    return get(client, f"lab/tasks/{task['id']}/")


def made(client, path, form=None):
    """The map, comparison or trial that a task makes."""
    task = work(client, path, form)
    assert task["status"] == "done", task["message"]
    return {"id": task["id"], "notes": task["notes"], **get(client, f"lab/{path}{task['id']}/")}


def zip_of(files, compression=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def as_file(content, name="faces.zip"):
    return {"file": SimpleUploadedFile(name, content)}


def store_examples(each=12, labels=("neutral", "joy", "fear"), source=None, seed=0, **facts):
    faces, names = labelled_faces(each, labels, seed)
    facts = {"source": source or first_source(), "guess": "joy", **facts}
    return Example.objects.bulk_create(
        example_of(faces[row : row + 1], label=name, certainty=1 - row / len(names), **facts)
        for row, name in enumerate(names.tolist())
    )


def suggested_lines(client, map_id, count):
    lines = []
    for _ in range(count):
        lines.append(post(client, f"maps/{map_id}/suggestion/", {"lines": lines}))
    return lines


def save_drawing(client, map_id=0, lines=4, name="Gate"):
    return post(client, f"maps/{map_id}/model/", {"name": name, "lines": suggested_lines(client, map_id, lines)}, 201)


def save_trained(client, method="kriging", name="Gate"):
    entry = made(client, "comparisons/", {"methods": [{"method": method}]})["entries"][1]
    return post(client, "models/", {"name": name, "draft": entry["model"]}, 201)


def assign(client, model, source=None, confirmed=True):
    path = f"{API}/lab/sources/{(source or first_source()).pk}/model/"
    return client.put(path, {"model": model and model["id"], "confirmed": confirmed})
