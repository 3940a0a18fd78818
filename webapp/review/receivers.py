"""How storyboards follow an analysis, and flags their recording's clock."""

from typing import Any

import numpy as np

from webapp.analysis.models import Flag
from webapp.core.jobs.claims import Claim
from webapp.footage import announce
from webapp.footage.recordings.models import Analysis, Recording
from webapp.review import storyboards


def renew_storyboard(claim: Claim, recording: Recording, seconds: np.ndarray, **_: Any) -> None:
    proposed = storyboards.propose(recording, seconds)
    with claim.writing():
        storyboards.replace(recording, proposed)


def drop_unedited_scenes(analysis: Analysis, **_: Any) -> None:
    analysis.recording.scenes.filter(edited=False).delete()


def follow_start(instance: Recording, created: bool, update_fields: frozenset[str] | None, **_: Any) -> None:
    if not created and (update_fields is None or "started_at" in update_fields):
        announce.flags_replaced(instance)  # first, since it waits for a worker that is storing more of them
        Flag.objects.set_clocks(instance.pk, Flag.objects.filter(recording=instance).only("start", "happened_at"))
