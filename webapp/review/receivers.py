"""How storyboards follow an analysis."""

from typing import Any

import numpy as np

from webapp.core.jobs.running import Claim
from webapp.footage.recordings.models import Analysis, Recording


def renew_storyboard(claim: Claim, recording: Recording, seconds: np.ndarray, **_: Any) -> None:
    from webapp.review import storyboards  # it imports the engine, for which `mien key` should not wait

    proposed = storyboards.propose(recording, seconds)
    with claim.writing():
        storyboards.replace(recording, proposed)


def drop_unedited_scenes(analysis: Analysis, **_: Any) -> None:
    analysis.recording.scenes.filter(edited=False).delete()
