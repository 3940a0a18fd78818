"""Kills the workers, the web server or everything at seeded moments, and compares each result with a clean run's."""

import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from tests.main_job import PHASES, MainJob
from tests.server import Server, wait_for

VICTIMS = ("web", "workers", "everything")


@dataclass
class Trial:
    victim: str
    struck: str  # the phase, which on a busy machine may not be the one that was aimed at
    same: bool
    seconds: float  # from the kill to the end of the exports


def moments(count: int, seed: int) -> list[tuple[str, str, float]]:
    """A victim, a phase, and how far into it. Each three cover all victims and phases, and each nine all pairs."""
    chance = random.Random(seed)
    return [(VICTIMS[n % 3], PHASES[(n + n // 3) % 3], chance.uniform(0, 0.9)) for n in range(count)]


def kill(server: Server, victim: str) -> None:
    if victim == "everything":
        server.kill()
        server.start()
        return
    web = server.children("web")
    for process in web if victim == "web" else set(server.children()) - set(web):
        with suppress(psutil.NoSuchProcess):
            process.kill()


def finish(job: MainJob) -> bool:
    """Delete the recording, and say whether it was the only one."""
    alone = len(job.get("recordings/").json()["results"]) == 1
    job.server.api.delete(f"recordings/{job.recording}/").raise_for_status()
    return alone


def trial(server: Server, clip: Path, victim: str, phase: str, delay: float, expected: dict[str, Any]) -> Trial:
    job = MainJob(server, clip)
    with ThreadPoolExecutor(1) as client:
        running = client.submit(job.run)
        wait_for(lambda: phase in job.began or running.done(), phase)
        time.sleep(max(0, job.began.get(phase, 0) + delay - time.monotonic()))
        struck, killed_at = job.phase, time.monotonic()
        kill(server, victim)
        same = running.result() == expected
    return Trial(victim, struck, finish(job) and same, max(0, job.began["end"] - killed_at))


def trials(server: Server, clip: Path, count: int, seed: int) -> Iterator[Trial]:
    clean = MainJob(server, clip)
    expected = clean.run()
    finish(clean)
    assert expected["flags"], "The clip raises no flag, so there is nothing to compare."
    times = list(clean.began.values())
    for victim, phase, share in moments(count, seed):
        lasts = times[PHASES.index(phase) + 1] - times[PHASES.index(phase)]
        yield trial(server, clip, victim, phase, share * lasts, expected)
