"""Made-up recordings in a running server's data folder, for tests and benchmarks."""

import os
import random
import sys

from tests.server import Server


def seed_hour(server: Server, seconds: int = 3600, faces: int = 40) -> int:
    """A finished recording in which faces keep changing and a group turns every three minutes. Returns its id."""
    return int(server.run(sys.executable, "-m", __name__, "hour", str(seconds), str(faces)))


def seed_library(server: Server, count: int = 10_000) -> None:
    """Finished recordings, each with two alerts and no readings."""
    server.run(sys.executable, "-m", __name__, "library", str(count))


def store_hour(seconds: int, faces: int) -> None:
    from tests.webapp.crowd import Turn, store_crowd

    chance = random.Random(0)
    turns = []
    for person in range(faces):
        for start in range(chance.randrange(40), seconds, 40):
            [expression] = chance.choices(["joy", "surprise", "sadness", "anger"], [30, 10, 1, 1])
            turns.append(Turn((person,), expression, start, start + chance.uniform(2, 12)))
    for start in range(20, seconds, 180):
        first = chance.randrange(max(faces // 10, 1)) * 10 + chance.randrange(6)
        turns.append(Turn(tuple(range(first, first + 4)), chance.choice(["fear", "anger"]), start, start + 8))
    print(store_crowd(seconds, faces, turns, "concourse.mp4").pk)


def store_library(count: int) -> None:
    from django.db import transaction

    from tests.webapp.crowd import store_crowd

    recording = store_crowd()
    analysis, flags, chance = recording.current, list(recording.flags.all()), random.Random(0)
    with transaction.atomic():
        for number in range(1, count):
            recording.pk = recording.analysis = None
            recording.name, recording.sha256 = f"camera {number % 50} clip {number}.mp4", f"{number:064x}"
            recording.save()
            analysis.pk, analysis.recording = None, recording
            analysis.save()
            recording.analysis = analysis
            recording.save()
            for flag in flags:
                flag.pk, flag.recording, flag.strength = None, recording, round(chance.random(), 3)
                flag.save()


if __name__ == "__main__":
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    django.setup()
    if sys.argv[1] == "hour":
        store_hour(*map(int, sys.argv[2:]))
    else:
        store_library(int(sys.argv[2]))
