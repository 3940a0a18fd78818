"""Whether several cameras are kept up with, with the wall open and pages being asked for, and in how much memory."""

import threading
import time
from contextlib import suppress
from pathlib import Path

import click
import numpy as np
from websockets.exceptions import ConnectionClosed

from benchmarks.live_rig import KINDS, Rig, rigged, scene_argument
from emotions.inference import SAMPLE_RATE

PAGES = ("sources/", "recordings/", "flags/?alert=true&status=open&order=serious")
PARTS = 5


def watch_wall(rig: Rig) -> None:
    with suppress(ConnectionClosed), rig.server.socket("cameras/socket/") as socket:
        for _ in socket:
            pass


def reply_seconds(rig: Rig, path: str) -> float:
    began = time.perf_counter()
    rig.server.api.get(path).raise_for_status()
    return time.perf_counter() - began


def cpu_seconds(rig: Rig) -> float:
    return sum(sum(child.cpu_times()[:2]) for child in rig.server.children())


def megabytes(rig: Rig, role: str | None) -> float:
    return sum(child.memory_info().rss for child in rig.server.children(role)) / 1e6


@click.command(help=__doc__)
@scene_argument
@click.option("--cameras", default=6, show_default=True)
@click.option("--minutes", default=20.0, show_default=True)
@click.option("--kind", type=click.Choice(list(KINDS)), default="rtsp", show_default=True)
def main(scene: Path, cameras: int, minutes: float, kind: str) -> None:
    with rigged(scene, kind, cameras) as rig:
        threading.Thread(target=watch_wall, args=(rig,), daemon=True).start()
        replies: list[float] = []
        memory, health = [], [rig.health()]
        began, cpu_before = time.monotonic(), cpu_seconds(rig)
        while (seconds := time.monotonic() - began) < 60 * minutes:
            replies.append(reply_seconds(rig, PAGES[len(replies) % len(PAGES)]))
            memory.append((megabytes(rig, "live"), megabytes(rig, None)))
            if len(replies) % 5 == 0:
                health.append(rig.health())
                rig.receiver.messages()  # before their signatures expire
            time.sleep(1)
        cores, delays = (cpu_seconds(rig) - cpu_before) / seconds, rig.describe_delays()

    dropped = np.diff([[camera["dropped"] for camera in look] for look in health], axis=0).clip(0).sum()
    rates = np.mean([[camera["rate"] for camera in look] for look in health[1:]], axis=0)
    print(f"{cameras} {kind} cameras of {scene.name} for {minutes:g} minutes; Mien used {cores:.2f} cores")
    print(f"frames read a second  {rates.mean():.2f} of {SAMPLE_RATE:g} (slowest camera {rates.min():.2f})")
    print(f"frames dropped        {dropped}")
    print(f"webhooks              {delays}")
    print("page replies          median {:.0f} ms, 95% {:.0f} ms".format(*np.percentile(replies, (50, 95)) * 1000))
    parts = np.array([np.median(part, axis=0) for part in np.array_split(memory, PARTS)])
    for name, column in zip(("camera workers", "all processes"), parts.T, strict=True):
        print(f"{name:22}{'  '.join(f'{size:.0f}' for size in column)} MB, the median in each fifth of the time")


if __name__ == "__main__":
    main()
