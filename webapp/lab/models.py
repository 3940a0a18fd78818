import numpy as np
from django.db import models
from django.utils import timezone

from emotions.faces.crops import FACE
from webapp.footage.recordings.models import Recording, Status
from webapp.footage.sources.models import Source

FACE_VERSION = b"\x01"


def pack_face(face: np.ndarray) -> bytes:
    return FACE_VERSION + face.tobytes()


def unpack_faces(packed: list[bytes]) -> np.ndarray:
    return np.frombuffer(b"".join(face[len(FACE_VERSION) :] for face in packed), FACE)


class Example(models.Model):
    """A face to learn from or to test on. Its pixels are in the row, so they go when the row does."""

    SOURCE_PATH = "source"

    source = models.ForeignKey(Source, models.CASCADE, related_name="examples")
    label = models.CharField(max_length=16, null=True)
    guess = models.CharField(max_length=16, help_text="What the default model reads.")
    certainty = models.FloatField(help_text="The probability of the guess.")
    group = models.CharField(max_length=64, db_index=True, help_text="Its track, which is never split.")
    held_out = models.BooleanField(null=True, help_text="Settled for good when it is first used.")
    name = models.CharField(max_length=255, blank=True, help_text="Its path in an imported zip.")
    recording = models.ForeignKey(Recording, models.CASCADE, null=True, related_name="examples")
    t = models.FloatField(null=True)
    track = models.PositiveIntegerField(null=True)
    box = models.JSONField(null=True)
    correction = models.BigIntegerField(null=True, help_text="The last correction that was taken into its label.")
    digest = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now)
    face = models.BinaryField()  # last, so that SQLite need not pass over it to reach the rest

    source_id: int
    recording_id: int | None

    class Meta:
        indexes = [models.Index(fields=["source", "digest"]), models.Index(fields=["source", "label", "certainty"])]


class Placement(models.Model):
    """The side that a deleted example had, should its face come back: models that learned from it may live on.

    It holds a checksum of the face, and nothing that shows it. It goes when no model is left in service.
    """

    digest = models.CharField(max_length=64)
    group = models.CharField(max_length=64, db_index=True)
    held_out = models.BooleanField()
    recording = models.ForeignKey(Recording, models.SET_NULL, null=True, related_name="+")
    t = models.FloatField(null=True)
    box = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["digest", "group", "held_out"], name="one_placement")]


class Work(models.TextChoices):
    IMPORT = "import"
    COLLECTION = "collection"
    MAP = "map"
    COMPARISON = "comparison"
    TRIAL = "trial"


class Task(models.Model):
    """Work that the lab gave to a worker, and what came of it. With no source it spans them all."""

    SOURCE_PATH = "source"

    work = models.CharField(max_length=16, choices=Work)
    source = models.ForeignKey(Source, models.CASCADE, null=True, related_name="+")
    recording = models.ForeignKey(Recording, models.CASCADE, null=True, related_name="+")
    arguments = models.JSONField()
    status = models.CharField(max_length=16, choices=Status, default=Status.QUEUED)
    progress = models.FloatField(default=0, help_text="0 to 1.")
    message = models.TextField(blank=True, help_text="What it is doing, what it did, or why it failed.")
    notes = models.JSONField(default=list)
    fingerprint = models.CharField(max_length=64, blank=True, help_text="Of the labelled examples that it used.")
    by = models.CharField(max_length=150)
    created_at = models.DateTimeField(default=timezone.now)
    result = models.JSONField(null=True)
    arrays = models.BinaryField(null=True)

    source_id: int | None
