"""An hour of H.264 in MP4, MPEG-TS and MPEG-PS: from the end of its upload until it plays and has all its pictures."""

import math
import tempfile
import time
from fractions import Fraction
from pathlib import Path

import av
import click

from tests.server import Server, running_server, wait_for


def remux(source: Path, target: Path, container: str, seconds: float = 0) -> float:
    """Its packets, repeated to last so long. Returns the seconds that this took."""
    began = time.perf_counter()
    with av.open(str(source)) as original, av.open(str(target), "w", format=container) as copy:
        video = original.streams.video[0]
        stream, length = copy.add_stream_from_template(video), video.duration or 0
        for repeat in range(max(math.ceil(seconds / (length * (video.time_base or Fraction(1)))), 1)):
            if repeat:
                original.seek(0)
            for packet in original.demux(video):
                if packet.pts is not None and packet.dts is not None:
                    packet.pts, packet.dts = packet.pts + repeat * length, packet.dts + repeat * length
                    packet.stream = stream
                    copy.mux(packet)
    return time.perf_counter() - began


def time_upload(server: Server, path: Path, seconds: int) -> str:
    [copier] = server.children("copy")
    used = sum(copier.cpu_times()[:2])
    recording = f"recordings/{server.upload(path)}/"
    uploaded = time.perf_counter()
    wait_for(lambda: server.get(recording)["playback"] in ("ready", "failed"), "it to play", 3600)
    used = sum(copier.cpu_times()[:2]) - used
    server.api.get(f"{recording}video", headers={"Range": "bytes=0-99"}).raise_for_status()
    server.api.get(f"{recording}frame.jpg", params={"t": seconds - 1}).raise_for_status()
    waited = time.perf_counter() - uploaded
    server.api.delete(recording).raise_for_status()
    wait_for(lambda: not any(lane["running"] for lane in server.get("system/")["lanes"]), "the server to be idle")
    return f"{waited:5.1f} s, of which the copy took {used:.1f} CPU s"


@click.command(help=__doc__)
@click.argument("clip", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--seconds", default=3600, show_default=True, help="CLIP, an H.264 MP4, is repeated to this length.")
def main(clip: Path, seconds: int) -> None:
    with tempfile.TemporaryDirectory() as folder, running_server(scaled=False) as server:
        files = {name: Path(folder, name) for name in ("MP4", "MPEG-TS", "MPEG-PS")}
        remux(clip, files["MP4"], "mp4", seconds)
        remux(clip, files["MPEG-TS"], "mpegts", seconds)
        remux(files["MPEG-TS"], files["MPEG-PS"], "mpeg")  # which takes H.264 only in the form that MPEG-TS has
        print(f"a bare remux from MPEG-TS to MP4: {remux(files['MPEG-TS'], Path(folder, 'bare'), 'mp4'):.1f} s")
        for name, path in files.items():
            print(f"{name:8} {path.stat().st_size / 1e6:5.0f} MB {time_upload(server, path, seconds)}")


if __name__ == "__main__":
    main()
