"""102 people at rest and smiling: who is read rightly, and whether smiles of the same size count the same."""

import csv
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from benchmarks.crowd import SHARED
from emotions.classifiers.base import Model
from emotions.classifiers.files import load_model
from emotions.expressions import EXPRESSIONS, NEGATIVE
from emotions.faces.follower import Effort
from emotions.faces.pose import face_front
from emotions.inference import SAMPLE_RATE, follow, read_faces
from emotions.media.files import read_photo
from emotions.readings import FrameReadings, Readings
from emotions.temporal import TemporalReader

PORTRAITS = SHARED / "data/portraits"
CORNERS, LIPS = [61, 291], [13, 14]
REST_SECONDS, SMILE_SECONDS = 10, 2


def read(person: str, pose: str, model: Model) -> tuple[FrameReadings, np.ndarray]:
    """The reading, and the mouth's width, opening and lift, in distances between the eyes' outer corners."""
    frame = read_photo(PORTRAITS / pose / f"{person}.jpg")
    (seen,) = follow([frame], model, Effort())
    corners, lips = (face_front(seen.meshes)[0, points] for points in (CORNERS, LIPS))
    mouth = [*(np.linalg.norm(a - b) for a, b in (corners, lips)), (lips - corners)[:, 1].mean()]
    return read_faces([seen], model, (frame.rgb.shape[1], frame.rgb.shape[0])), np.array(mouth)


def played(rest: FrameReadings, smile: FrameReadings, model: Model) -> Readings:
    """The last moment of each, when one follows the other as in a video."""
    counts = [round(seconds * SAMPLE_RATE) for seconds in (REST_SECONDS, SMILE_SECONDS)]
    frames = FrameReadings.join([rest, smile])[np.repeat([0, 1], counts)]
    readings = TemporalReader(model).update(replace(frames, t=np.arange(len(frames)) / SAMPLE_RATE))
    return readings[np.cumsum(counts) - 1]


def report_gap(name: str, smiles: Readings, mouths: np.ndarray, men: np.ndarray) -> None:
    odds = smiles.probabilities[:, EXPRESSIONS.index("joy")] / smiles.probabilities[:, 0]
    lead = np.log(odds)
    for what, columns in (("in all", []), ("for the same movement of the mouth", [mouths])):
        X = np.column_stack([men, np.ones(len(men)), *columns])
        fitted = np.linalg.lstsq(X, lead)[0]
        error = np.sqrt(np.linalg.inv(X.T @ X)[0, 0] * np.var(lead - X @ fitted, ddof=X.shape[1]))
        print(f"{name}, men's log odds of joy differ by {fitted[0]:.1f} ± {1.96 * error:.1f} {what}")


def main() -> None:
    model = load_model()
    with (PORTRAITS / "people.csv").open() as file:
        people = list(csv.DictReader(file))
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    stills, clips, moved = [], [], []
    for person in people:
        (rest, closed), (smile, widened) = (read(person["face_id"], pose, model) for pose in ("neutral", "smiling"))
        clip = played(rest, smile, model)
        stills.append(smile)
        clips.append(clip[1:])
        moved.append(widened - closed)
        hits = {
            "number": True,
            "photo at rest: neutral": rest.names() == ["neutral"],
            "photo smiling: joy": smile.names() == ["joy"],
            "video at rest: negative": clip.names()[0] in NEGATIVE,
            "video smiling: joy": clip.names()[1] == "joy",
        }
        for group in ("all", f"gender: {person['face_gender']}", f"ethnicity: {person['face_eth']}"):
            counts[group].update(hits)
    print("| people |", " | ".join(hits), "|\n" + "|---" * (len(hits) + 1) + "|")
    for group in sorted(counts):
        print(f"| {group} |", " | ".join(str(int(counts[group][column])) for column in hits), "|")

    mouths, men = np.array(moved), np.array([person["face_gender"] == "male" for person in people])
    print(f"The mouth widens by {mouths[men, 0].mean():.3f} in men, and by {mouths[~men, 0].mean():.3f} in women")
    report_gap("In photos", Readings.join(list(stills)), mouths, men)
    report_gap("In video", Readings.join(clips), mouths, men)


if __name__ == "__main__":
    main()
