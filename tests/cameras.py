"""Cameras on loopback that play a clip in real time, over RTSP through mediamtx or as Motion JPEG."""

import base64
import itertools
import json
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote

import av
import cv2

from tests.server import wait_for

USER, PASSWORD = "guard", "s3cret@Gate!"
LOGIN = f"{USER}:{PASSWORD}@"  # as a person would type it
HOW_TO_GET_MEDIAMTX = "needs mediamtx on PATH; conda-forge has it"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Camera:
    """
    It plays its clip over and over from `start()`, and refuses connections after `stop()`.

    url: its address, with the password
    started_at: the time.time() of the clip's first frame
    """

    def __init__(self, clip):
        self.clip, self.port = Path(clip), free_port()
        self.stopped = threading.Event()
        self.stopped.set()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def wait_until(self, t):
        """Returns whether it is still playing."""
        return not self.stopped.wait(self.started_at + t - time.time())


@cache
def jpegs_of(clip):
    with av.open(str(clip)) as file:
        pictures = (frame.to_ndarray(format="bgr24") for frame in file.decode(video=0))
        jpegs = [cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, 90))[1].tobytes() for picture in pictures]
        return jpegs, float(file.streams.video[0].average_rate)


class MjpegCamera(Camera):
    """While `frozen` is set, it keeps its connections open and sends nothing. `tls` is a server's SSLContext."""

    frozen, tls = False, None

    @property
    def url(self):
        return f"http{'s' * bool(self.tls)}://{LOGIN}127.0.0.1:{self.port}/video"

    def start(self):
        camera, (jpegs, rate) = self, jpegs_of(self.clip)

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                if self.headers["Authorization"] != f"Basic {base64.b64encode(LOGIN[:-1].encode()).decode()}":
                    self.answer(401, {"WWW-Authenticate": 'Basic realm="camera"', "Content-Length": 0})
                elif self.path == "/video":
                    self.answer(200, {"Content-Type": "multipart/x-mixed-replace; boundary=frame"})
                    with suppress(OSError):
                        self.play()
                elif page := {"/": b"<html>Welcome</html>", "/photo": jpegs[0], **camera.pages}.get(self.path):
                    self.answer(200, {"Content-Length": len(page)})
                    self.wfile.write(page)
                else:
                    self.answer(404, {"Content-Length": 0})

            def answer(self, status, headers):
                camera.requested.append(self.path)
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()

            def play(self):
                for number in itertools.count(int((time.time() - camera.started_at) * rate)):
                    if not camera.wait_until(number / rate):
                        return
                    jpeg = jpegs[number % len(jpegs)]
                    head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
                    self.wfile.write(b"" if camera.frozen else head + jpeg + b"\r\n")

            def log_message(self, *_):
                pass

        self.pages, self.requested = {}, []
        self.started_at, self.stopped = time.time(), threading.Event()
        self.server = ThreadingHTTPServer(("127.0.0.1", self.port), Handler)
        if self.tls:
            self.server.socket = self.tls.wrap_socket(self.server.socket, server_side=True)
        threading.Thread(target=self.server.serve_forever, args=(0.05,), daemon=True).start()

    def stop(self):
        if not self.stopped.is_set():
            self.stopped.set()
            self.server.shutdown()
            self.server.server_close()


class RtspCamera(Camera):
    transport = "tcp"

    @property
    def url(self):
        return f"rtsp://{LOGIN}127.0.0.1:{self.port}/gate"

    def start(self):
        rights = [{"action": "publish"}, {"action": "read"}]
        settings = {
            **dict.fromkeys(("rtmp", "hls", "webrtc", "srt"), False),
            "rtspAddress": f"127.0.0.1:{self.port}",
            "rtspTransports": [self.transport],
            "rtpAddress": f"127.0.0.1:{self.port & ~1}",
            "rtcpAddress": f"127.0.0.1:{self.port | 1}",
            "authInternalUsers": [{"user": USER, "pass": PASSWORD, "permissions": rights}],
            "paths": {"gate": {}},
            "logLevel": "error",
        }
        self.folder = tempfile.TemporaryDirectory()
        Path(self.folder.name, "mediamtx.yml").write_text(json.dumps(settings))
        self.process = subprocess.Popen([shutil.which("mediamtx")], cwd=self.folder.name)
        self.stopped, publishing = threading.Event(), threading.Event()
        wait_for(self.listens, "mediamtx")
        self.publisher = threading.Thread(target=self.publish, args=(publishing,), daemon=True)
        self.publisher.start()
        assert publishing.wait(120)

    def listens(self):
        assert self.process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def publish(self, publishing):
        url = self.url.replace(PASSWORD, quote(PASSWORD))
        with av.open(url, "w", format="rtsp", container_options={"rtsp_transport": self.transport}) as server:
            for lap in itertools.count():
                with av.open(str(self.clip)) as file:
                    video = file.streams.video[0]
                    if not lap:
                        stream = server.add_stream_from_template(video)
                        server.start_encoding()
                        self.started_at = time.time()
                        publishing.set()
                    for packet in filter(lambda packet: packet.size, file.demux(video)):
                        packet.pts, packet.dts = packet.pts + lap * video.duration, packet.dts + lap * video.duration
                        # A camera cannot send a frame before it has seen it, whatever the order of decoding.
                        if not self.wait_until(float(packet.pts * packet.time_base)):
                            return
                        packet.stream = stream
                        server.mux(packet)

    def stop(self):
        if not self.stopped.is_set():
            self.stopped.set()
            self.publisher.join()
            self.process.kill()
            self.process.wait()
            self.folder.cleanup()
