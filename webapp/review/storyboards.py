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
from emotions.events.shots import NEAR_SECONDS, SEARCHED_SECONDS, Shot, Shots
from webapp.analysis import chunks, flagging
from webapp.core.api.errors import conflict
from webapp.footage import announce
from webapp.footage.recordings.models import Recording
from webapp.review import corrections
from webapp.review.models import Scene

MOST_SCENES = 100
MOST_SHIFT = 3.0  # seconds by which new settings may move a flag's frame


def scenes_of(recording: Recording | int) -> QuerySet[Scene]:
    return Scene.objects.filter(recording=recording, dropped=False).order_by("t", "pk")


def shot_near(recording: Recording, t: float) -> Shot:
    shots = Shots(recording.media_info(), recording.source.flag_settings().ignored_zones)
    for chunk in chunks.overlapping(recording.current, t - SEARCHED_SECONDS, t + SEARCHED_SECONDS):
        shots.add(corrections.applied(recording, chunks.readings_of(chunk))[0], chunks.samples_of(chunk))
    return shots.near(t)


def propose(recording: Recording, seconds: np.ndarray) -> list[Scene]:
    """Unsaved scenes for the footage that has been analysed."""
    analysis = recording.current
    info = dataclasses.replace(recording.media_info(), duration=analysis.analysed_until)
    flags = {flag.number: flag for flag in recording.flags.filter(current=True).order_by("number")}
    raised = [flagging.for_engine(flag) for flag in flags.values()]
    scenes = engine.make_storyboard(info, tuple(analysis.labels), seconds, raised, partial(shot_near, recording))

    def caption_of(scene: engine.Scene) -> str:
        counts_faces = scene.flag is None or scene.caption != flags[scene.flag].sentence
        corrected = len(corrections.shown_at(recording, scene.t)) if counts_faces else 0
        return f"{scene.caption} ({corrected} corrected by a person)" if corrected else scene.caption

    return [
        Scene(
            recording=recording,
            t=scene.t,
            caption=caption_of(scene),
            flag=None if scene.flag is None else flags[scene.flag],
            box=list(scene.box) if scene.box else None,
        )
        for scene in scenes
    ]


def remove_original_of(edited: Scene, proposed: list[Scene]) -> None:
    reach = MOST_SHIFT if edited.flag_id else 0
    alike = [scene for scene in proposed if scene.flag_id == edited.flag_id and abs(scene.t - edited.t) <= reach]
    if alike:
        proposed.remove(min(alike, key=lambda scene: abs(scene.t - edited.t)))


def replace(recording: Recording, proposed: Sequence[Scene]) -> None:
    """Scenes that stay keep their ids, so that a page can edit them while the analysis runs."""

    def content(scene: Scene) -> tuple:
        return scene.t, scene.caption, scene.flag_id, tuple(scene.box or ())

    present = list(recording.scenes.all())
    proposed = list(proposed)
    for edited in (scene for scene in present if scene.edited):
        remove_original_of(edited, proposed)
    # Footage of very few frames shows one several times.
    unmatched, new = defaultdict[tuple, list[int]](list), []
    for scene in present:
        if not scene.edited:
            unmatched[content(scene)].append(scene.pk)
    for scene in proposed:
        if alike := unmatched[content(scene)]:
            alike.pop(0)
        else:
            new.append(scene)
    stale = [pk for alike in unmatched.values() for pk in alike]
    if new or stale:
        Scene.objects.filter(pk__in=stale, edited=False).delete()
        Scene.objects.bulk_create(new)
        announce.storyboard_changed(recording)


def recount(recording: Recording, t: float) -> None:
    """Renew the captions that count the faces at this time, after a label there has changed."""
    if near := recording.scenes.filter(edited=False, t__range=(t - NEAR_SECONDS, t + NEAR_SECONDS)):
        for scene in propose(recording, chunks.summaries(recording.current)):
            near.filter(t=scene.t, flag=scene.flag_id).update(caption=scene.caption)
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
