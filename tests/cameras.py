"""Cameras on loopback that play a clip in real time, over RTSP through mediamtx or as Motion JPEG."""

import base64
import hashlib
import itertools
import json
import re
import shutil
import socket
import socketserver
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote
from urllib.request import parse_http_list, parse_keqv_list

import av
import cv2

from tests.server import wait_for

USER, PASSWORD = "guard", "s3cret@Gate!"
LOGIN = f"{USER}:{PASSWORD}@"  # as a person would type it
HOW_TO_GET_MEDIAMTX = "needs mediamtx on PATH; conda-forge has it"
BASIC = f"Basic {base64.b64encode(LOGIN[:-1].encode()).decode()}"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Lock:
    """A camera's check of the password, which counts its `failures`. It offers Basic, NTLM or Digest's algorithms."""

    def __init__(self, *offers):
        self.offers, self.failures = offers, 0

    def challenges(self):
        digest = 'Digest realm="camera", nonce="5eed", qop="auth", algorithm='
        return [f'{offer} realm="camera"' if offer in ("Basic", "NTLM") else digest + offer for offer in self.offers]

    def admits(self, method, authorization):
        if not authorization:
            return False
        admitted = authorization == BASIC if authorization.startswith("Basic") else self.proves(method, authorization)
        self.failures += not admitted
        return admitted

    def proves(self, method, authorization):
        said = parse_keqv_list(parse_http_list(authorization.removeprefix("Digest ")))
        algorithm = said.get("algorithm", "MD5")

        def hashed(*parts):
            name = {"MD5": "md5", "SHA-256": "sha256", "SHA-512-256": "sha512_256"}[algorithm]
            return hashlib.new(name, ":".join(parts).encode()).hexdigest()

        request = "5eed", said["nc"], said["cnonce"], "auth", hashed(method, said["uri"])
        return algorithm in self.offers and said["response"] == hashed(hashed(USER, "camera", PASSWORD), *request)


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
    """
    While `frozen` is set, it keeps its connections open and sends nothing. `tls` is a server's SSLContext.

    framing: what it sends for each frame, with the picture's length and the picture filled in
    """

    frozen, tls, lock, chunked = False, None, Lock("Basic"), False
    content_type = "multipart/x-mixed-replace; boundary=frame"
    framing = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %(length)d\r\n\r\n%(jpeg)b\r\n"

    @property
    def url(self):
        return f"http{'s' * bool(self.tls)}://{LOGIN}127.0.0.1:{self.port}/video"

    def start(self):
        camera, (jpegs, rate) = self, jpegs_of(self.clip)

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                if not camera.lock.admits("GET", self.headers["Authorization"]):
                    self.answer(401, {"Content-Length": 0}, camera.lock.challenges())
                elif self.path == "/video":
                    coding = {"Transfer-Encoding": "chunked"} if camera.chunked else {}
                    self.answer(200, {"Content-Type": camera.content_type, **coding})
                    with suppress(OSError):
                        self.play()
                elif page := {"/": b"<html>Welcome</html>", "/photo": jpegs[0], **camera.pages}.get(self.path):
                    self.answer(200, {"Content-Length": len(page)})
                    self.wfile.write(page)
                else:
                    self.answer(404, {"Content-Length": 0})

            def answer(self, status, headers, challenges=()):
                camera.requested.append(self.path)
                self.send_response(status)
                for name, value in [*headers.items(), *(("WWW-Authenticate", text) for text in challenges)]:
                    self.send_header(name, value)
                self.end_headers()

            def play(self):
                for number in itertools.count(int((time.time() - camera.started_at) * rate)):
                    if not camera.wait_until(number / rate):
                        return
                    jpeg = jpegs[number % len(jpegs)]
                    part = camera.framing % {b"length": len(jpeg), b"jpeg": jpeg}
                    if not camera.frozen:
                        self.wfile.write(b"%x\r\n%b\r\n" % (len(part), part) if camera.chunked else part)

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
    transport, path = "tcp", "gate"

    @property
    def url(self):
        return f"rtsp://{LOGIN}127.0.0.1:{self.port}/{self.path}"

    def start(self):
        rights = [{"action": "publish"}, {"action": "read"}]
        settings = {
            **dict.fromkeys(("rtmp", "hls", "webrtc", "srt"), False),
            "rtspAddress": f"127.0.0.1:{self.port}",
            "rtspTransports": [self.transport],
            "rtpAddress": f"127.0.0.1:{self.port & ~1}",
            "rtcpAddress": f"127.0.0.1:{self.port | 1}",
            "authInternalUsers": [{"user": USER, "pass": PASSWORD, "permissions": rights}],
            "paths": {self.path: {}},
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


class FrontedRtspCamera(RtspCamera):
    """Behind a relay that has a `lock` of its own, and that passes nothing on while `frozen` is set."""

    frozen, lock = False, Lock("Basic")

    @property
    def url(self):
        port = self.relay.server_address[1] if self.relay else self.port
        return f"rtsp://{LOGIN}127.0.0.1:{port}/{self.path}"

    def start(self):
        camera, self.relay = self, None
        super().start()

        class Handler(socketserver.StreamRequestHandler):
            def handle(self):
                with socket.create_connection(("127.0.0.1", camera.port)) as behind, suppress(OSError):
                    threading.Thread(target=self.pass_back, args=(behind,), daemon=True).start()
                    while first := self.rfile.read(1):
                        if first == b"$":  # a report on the packets, which is no request
                            self.rfile.read(int.from_bytes(self.rfile.read(3)[1:]))
                        else:
                            self.pass_on(first + b"".join(iter(self.line, b"")), behind)
                    behind.shutdown(socket.SHUT_RDWR)

            def line(self):
                return line if (line := self.rfile.readline()).strip() else b""

            def pass_on(self, request, behind):
                request = request.decode()
                headers = dict(re.findall(r"(?m)^([\w-]+): (.*)\r$", request))
                if camera.lock.admits(request.split()[0], headers.get("Authorization")):
                    behind.sendall(f"{request.replace(headers['Authorization'], BASIC)}\r\n".encode())
                else:
                    challenges = "".join(f"WWW-Authenticate: {text}\r\n" for text in camera.lock.challenges())
                    self.wfile.write(f"RTSP/1.0 401 No\r\nCSeq: {headers['CSeq']}\r\n{challenges}\r\n".encode())

            def pass_back(self, behind):
                with suppress(OSError, ValueError):
                    while data := behind.recv(1 << 16):
                        self.wfile.write(b"" if camera.frozen else data)

        self.relay = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)
        self.relay.daemon_threads = True
        threading.Thread(target=self.relay.serve_forever, args=(0.05,), daemon=True).start()

    def stop(self):
        if not self.stopped.is_set():
            self.relay.shutdown()
            self.relay.server_close()
        super().stop()
