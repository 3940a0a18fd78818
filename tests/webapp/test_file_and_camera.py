"""One clip, as a file and as a camera, through the real models."""

import time

import numpy as np
import pytest

from emotions.analysis import analyse
from emotions.inference import SAMPLE_RATE
from emotions.media.files import open_media
from emotions.media.streams import LiveFrame
from emotions.readings import Readings
from webapp.cameras.cameras import origin_of
from webapp.cameras.watch import Watch
from webapp.footage.sources.models import Source


def test_a_file_and_a_camera_give_the_same_labels_and_flags(shared, api):
    media, origin = open_media(shared / "data/scenes/alarm.mp4"), origin_of(Source.objects.get(), "camera")
    pieces = []
    from_file = analyse(media, origin.model, lambda readings, until: pieces.append(readings), origin.settings)

    watch, labels, flags = None, [], {}
    for frame in media.frames(SAMPLE_RATE):
        arrived = LiveFrame(frame.t, frame.rgb, time.monotonic() + 60, [])
        watch = watch or Watch(origin, arrived, None)
        watch.take(arrived)
        assert not watch.turn_needed()
        labels += [face["expression"] for face in watch.scene()["faces"]]
        flags |= {flag.number: flag for flag in watch._pipeline.flags}
    watch.close()

    assert labels == Readings.join(pieces).names()
    assert [flag.expression for flag in flags.values() if flag.is_alert] == ["fear", "anger"]
    assert [(flag.start, flag.raised_at, flag.end, flag.sentence, flag.tracks) for flag in flags.values()] == [
        (flag.start, flag.raised_at, flag.end, flag.sentence, flag.tracks) for flag in from_file.flags
    ]


@pytest.mark.parametrize("quarters", [1, 3])
def test_a_group_on_its_side_asks_for_the_turn_that_sets_it_upright(shared, api, quarters):
    watch, turns = None, []
    for frame in open_media(shared / "data/scenes/alarm.mp4").frames(SAMPLE_RATE, 0, 3):
        arrived = LiveFrame(frame.t, np.rot90(frame.rgb, quarters).copy(), time.monotonic() + 60, [])
        watch = watch or Watch(origin_of(Source.objects.get(), "camera"), arrived, None)
        watch.take(arrived)
        turns.append(watch.turn_needed())
    assert (turns[0], turns[-1]) == (0, 90 * quarters)
