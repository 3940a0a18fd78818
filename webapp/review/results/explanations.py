"""Why a face was read as it was."""

from typing import Any

from emotions.events.drawing import ADDED_COLOUR, COLOURS
from emotions.expressions import AFFECT, EXPRESSIONS, NEGATIVE, UNREADABLE
from emotions.faces.outline import LANDMARKS, STEPS_PER_BOX, STROKES, outline_in_pixels
from emotions.features.shapes import SHAPES, describe
from emotions.inference import SAMPLE_RATE
from emotions.readings import OBSTACLES
from webapp.analysis import chunks
from webapp.footage.recordings.models import Recording
from webapp.review import corrections
from webapp.review.results.pictures import around_face
from webapp.review.results.routes import route_of
from webapp.review.results.windows import rounded
from webapp.review.serializers import CorrectionSerializer

PATH_SECONDS = 10


def vocabulary() -> dict[str, Any]:
    return {
        "expressions": EXPRESSIONS,
        "negative": NEGATIVE,
        "colours": COLOURS,
        "added_colour": ADDED_COLOUR,
        "affect": dict(zip(EXPRESSIONS, rounded(AFFECT, 3), strict=True)),
        "sample_rate": SAMPLE_RATE,
        "landmarks": LANDMARKS,
        "steps_per_box": STEPS_PER_BOX,
        "strokes": STROKES,
        "shapes": [{"name": shape.name, "lines": shape.lines} for shape in SHAPES],
    }


def explain(recording: Recording, track: int, t: float) -> dict[str, Any]:
    reading = corrections.reading_of(recording, track, t)
    correction = corrections.by_row(recording, reading).get(0)
    contributions = rounded(reading.contributions[0], 4)
    valence, arousal = rounded(reading.affect[0], 3)
    box = rounded(reading.box[0], 1)
    return {
        "t": rounded(reading.t[0], 3),
        "track": track,
        "box": box,
        "picture_box": around_face(box),
        "points": rounded(outline_in_pixels(reading.outline, reading.box)[0], 2),
        "expression": reading.names()[0],
        "obstacle": OBSTACLES[reading.obstacle[0]] or None,
        "correction": CorrectionSerializer(correction).data if correction else None,
        "description": describe(reading.shapes[0]),
        "pose": dict(zip(("yaw", "pitch", "roll"), rounded(reading.pose[0], 1), strict=True)),
        "quality": rounded(reading.quality[0], 2),
        "probabilities": dict(zip(reading.labels, rounded(reading.probabilities[0], 4), strict=True)),
        "most_probable": reading.labels[reading.probabilities[0].argmax()],
        "score": round(sum(contributions), 4),
        "contributions": [{"part": p, "value": value} for p, value in zip(reading.parts, contributions, strict=True)],
        "route": route_of(recording.analysis_id, reading),
        "shapes": [
            {"name": shape.name, "value": value, "usual": shape.usual, "span": shape.span}
            for shape, value in zip(SHAPES, rounded(reading.shapes[0], 4), strict=True)
        ],
        "disagreement": rounded(reading.disagreement[0], 3),
        "valence": valence,
        "arousal": arousal,
        "path": path_of(recording, track, float(reading.t[0])),
    }


def path_of(recording: Recording, track: int, t: float) -> list[dict[str, Any]]:
    around = chunks.between(recording.current, t - PATH_SECONDS, t + PATH_SECONDS)
    if around is None:
        return []
    own = around[(around.track == track) & (around.expression != UNREADABLE)]
    return [
        {"t": t, "valence": valence, "arousal": arousal, "expression": name}
        for t, (valence, arousal), name in zip(rounded(own.t, 3), rounded(own.affect, 3), own.names(), strict=True)
    ]
