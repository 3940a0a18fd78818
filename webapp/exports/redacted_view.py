"""A storyboard's pictures, redacted as the clips of its alerts are."""

import numpy as np

from emotions.readings import Readings
from webapp.analysis.models import FlagStatus
from webapp.footage.recordings.models import Recording
from webapp.review.clips.clip import Clip, members_of, span_around
from webapp.review.clips.rendering import Renderer
from webapp.review.results.pictures import Box, View


def people_in_alerts_at(recording: Recording, t: float) -> list[dict[str, float]]:
    """Those in a dismissed alert are bystanders too."""
    alerts = recording.flags.filter(alert=True, current=True).exclude(status=FlagStatus.DISMISSED)
    spans = ((alert, *span_around(alert)) for alert in alerts.defer("evidence"))
    return [person for alert, start, end in spans if start <= t <= end for person in members_of(alert)]


class RedactedView(View):
    """Of the whole picture. Only the faces that are clear get a label."""

    def draw_footage(self, rgb: np.ndarray, t: float, faces: Readings | None, flag_box: Box | None) -> np.ndarray:
        redactor = Renderer(self.recording, Clip(t, t, people_in_alerts_at(self.recording, t))).redactor
        clear = faces and faces[np.isin(faces.track, list(redactor.windows(t)))]
        return self.draw(redactor.draw(self.cut(rgb), t), clear or None, flag_box)
