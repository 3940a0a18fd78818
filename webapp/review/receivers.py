"""How storyboards follow an analysis."""

from typing import Any

import numpy as np

from webapp.core.jobs.claims import Claim
from webapp.footage.recordings.models import Analysis, Recording
from webapp.review import storyboards


def renew_storyboard(claim: Claim, recording: Recording, seconds: np.ndarray, **_: Any) -> None:
    proposed = storyboards.propose(recording, seconds)
    with claim.writing():
        storyboards.replace(recording, proposed)


def drop_unedited_scenes(analysis: Analysis, **_: Any) -> None:
    analysis.recording.scenes.filter(edited=False).delete()
