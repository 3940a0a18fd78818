"""The engine's storyboard, with people's edits laid over it."""

import dataclasses
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import QuerySet
from rest_framework.exceptions import ValidationError

from emotions.events import storyboard as engine
from emotions.events.shots import SEARCHED_SECONDS, Shot, Shots
from webapp.analysis import chunks, flagging
from webapp.core.api.errors import conflict
from webapp.footage import announce
from webapp.footage.recordings.models import Recording
from webapp.review.models import Scene

MOST_SCENES = 100


def scenes_of(recording: Recording | int) -> QuerySet[Scene]:
    return Scene.objects.filter(recording=recording, dropped=False).order_by("t", "pk")


def shot_near(recording: Recording, t: float) -> Shot:
    shots = Shots(recording.media_info(), recording.source.flag_settings().ignored_zones)
    for chunk in chunks.overlapping(recording.current, t - SEARCHED_SECONDS, t + SEARCHED_SECONDS):
        shots.add(chunks.readings_of(chunk), chunks.samples_of(chunk))
    return shots.near(t)


def propose(recording: Recording, seconds: np.ndarray) -> list[Scene]:
    """Unsaved scenes for the footage that has been analysed."""
    analysis = recording.current
    info = dataclasses.replace(recording.media_info(), duration=analysis.analysed_until)
    flags = {flag.number: flag for flag in recording.flags.filter(current=True).order_by("number")}
    raised = [flagging.for_engine(flag) for flag in flags.values()]
    scenes = engine.make_storyboard(info, tuple(analysis.labels), seconds, raised, partial(shot_near, recording))
    return [
        Scene(
            recording=recording,
            t=scene.t,
            caption=scene.caption,
            flag=None if scene.flag is None else flags[scene.flag],
            box=list(scene.box) if scene.box else None,
        )
        for scene in scenes
    ]


def replace(recording: Recording, proposed: Sequence[Scene]) -> None:
    """Scenes that stay keep their ids, so that a page can edit them while the analysis runs."""

    def content(scene: Scene) -> tuple:
        return scene.t, scene.caption, scene.flag_id, tuple(scene.box or ())

    present = list(recording.scenes.all())
    edited = {(scene.t, scene.flag_id) for scene in present if scene.edited}
    # Footage of very few frames shows one several times.
    unmatched, new = defaultdict[tuple, list[int]](list), []
    for scene in present:
        if not scene.edited:
            unmatched[content(scene)].append(scene.pk)
    for scene in proposed:
        if (scene.t, scene.flag_id) in edited:
            continue
        if alike := unmatched[content(scene)]:
            alike.pop(0)
        else:
            new.append(scene)
    stale = [pk for alike in unmatched.values() for pk in alike]
    if new or stale:
        Scene.objects.filter(pk__in=stale, edited=False).delete()
        Scene.objects.bulk_create(new)
        announce.storyboard_changed(recording)


@transaction.atomic
def add(recording: Recording, t: float, caption: str = "") -> Scene:
    if not recording.kind or t > max(recording.duration, recording.current.analysed_until):
        raise ValidationError({"t": "The recording has no frame at this time."})
    if scenes_of(recording).count() >= MOST_SCENES:
        raise conflict(f"A storyboard holds at most {MOST_SCENES} frames.")
    announce.storyboard_changed(recording)
    return recording.scenes.create(t=t, caption=caption, edited=True)


def edit(scene: Scene, **changes: Any) -> Scene:
    Scene.objects.filter(pk=scene.pk).update(edited=True, **changes)
    announce.storyboard_changed(scene.recording)
    scene.refresh_from_db()
    return scene


@transaction.atomic
def reset(recording: Recording) -> None:
    recording.scenes.all().delete()
    if recording.current.chunks.exists():
        Scene.objects.bulk_create(propose(recording, chunks.summaries(recording.current)))
    announce.storyboard_changed(recording)
