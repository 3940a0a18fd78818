"""What the report and the sheet both show."""

from collections.abc import Iterator

from webapp.exports.redacted_view import RedactedView
from webapp.footage.recordings.models import Recording
from webapp.review import corrections, storyboards, verdicts, wording
from webapp.review.models import Scene
from webapp.review.results import pictures
from webapp.review.results.decoding import OutOfReach
from webapp.review.typesetting import Panel
from webapp.review.wording import in_words, signed, time_in

REDACTION = "Redacted: everything is blurred except the faces in an open or confirmed alert"


def facts(recording: Recording, anonymous: bool, redacted: bool) -> dict[str, str]:
    return wording.facts(recording, anonymous) | ({"View": REDACTION} if redacted and not anonymous else {})


def remarks_on(recording: Recording, scene: Scene) -> Iterator[str]:
    if scene.flag and (verdict := verdicts.in_force(scene.flag)):
        yield in_words(verdict)
    for correction in corrections.shown_at(recording, scene.t):
        deed = f"The model read {correction.read_as}; corrected to {correction.expression}"
        yield signed(deed, correction.by, correction.at)


def panels(recording: Recording, width: int, anonymous: bool, redacted: bool) -> list[Panel]:
    """The storyboard, with pictures that fit into a square of this width."""
    scenes = list(storyboards.scenes_of(recording).prefetch_related("flag__verdicts"))
    kind = RedactedView if redacted else pictures.View
    view = kind.of(recording, width=width * recording.width // max(recording.width, recording.height))
    shots, excuse = [(scene.t, scene.box) for scene in scenes], []
    try:
        drawn = list(pictures.draw_all(view, shots, annotated=True, anonymous=anonymous))
    except OutOfReach:
        drawn = list(pictures.draw_all(view, shots, annotated=True, anonymous=True))
        excuse = ["A drawing, since this recording's pictures need a playback copy, and there is none yet."]
    return [
        Panel(
            picture,
            time_in(recording, scene.t),
            " ".join(scene.caption.split()),
            "\n".join([*remarks_on(recording, scene), *excuse]),
        )
        for scene, picture in zip(scenes, drawn, strict=True)
    ]
