"""What a server costs while nothing happens: after a clip, and with cameras that are all offline."""

import socket
import sqlite3
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import click
import psutil

from tests.server import Server, running_server

CAMERAS = 40


def processes_of(server: Server) -> list[psutil.Process]:
    return [psutil.Process(server.process.pid), *server.launchers[0].children()]


def cpu_seconds(server: Server) -> Counter[str]:
    used = Counter[str]()
    for process in processes_of(server):
        used[process.name()] += sum(process.cpu_times()[:2])
    return used


def commits_in(server: Server, seconds: float) -> int:
    """SQLite tells a connection whether another has committed since it last asked."""
    with closing(sqlite3.connect(server.data_dir / "mien.sqlite3")) as database:
        versions, end = set(), time.monotonic() + seconds
        while time.monotonic() < end:
            versions.add(database.execute("PRAGMA data_version").fetchone())
            time.sleep(0.001)
    return len(versions) - 1


@click.command(context_settings={"show_default": True})
@click.argument("clip", type=click.Path(exists=True, path_type=Path))
@click.option("--seconds", default=90, help="From the clip's end to the measurement.")
def main(clip: Path, seconds: int) -> None:
    with running_server(scaled=False) as server, socket.socket() as closed:
        server.wait(server.upload(clip))
        time.sleep(seconds / 3)
        before = cpu_seconds(server)
        time.sleep(seconds * 2 / 3)
        shares = {name: used / (seconds * 2 / 3) for name, used in (cpu_seconds(server) - before).items()}
        memory = Counter[str]()
        for process in processes_of(server):
            memory[process.name()] += process.memory_full_info().pss // 10**6
        print(f"idle: {memory.total():,} MB (PSS), {sum(shares.values()):.1%} of a core")
        for name, megabytes in memory.most_common():
            print(f"  {name}: {megabytes} MB, {shares.get(name, 0):.2%}")

        closed.bind(("127.0.0.1", 0))
        for number in range(CAMERAS):
            address = f"rtsp://127.0.0.1:{closed.getsockname()[1]}/{number}"
            server.api.post("sources/", json={"name": f"Camera {number}", "stream_url": address}).raise_for_status()
        time.sleep(seconds * 5 / 6)
        print(f"{CAMERAS} offline cameras: {commits_in(server, seconds / 3) * 180 / seconds:.0f} commits a minute")


if __name__ == "__main__":
    main()
