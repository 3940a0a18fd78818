"""A webhook receiver on loopback, for tests and benchmarks."""

import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook


@dataclass
class Received:
    path: str
    headers: dict
    body: bytes
    at: float
    message: dict | None = None


class Receiver:
    """
    secret: set it to the webhook's, and `messages()` checks every signature
    status, headers: what it answers
    refused: it answers 400 to a request that holds these bytes
    answering: clear it, and replies wait until it is set again
    """

    def __init__(self):
        self.requests, self.secret, self.status, self.port = [], None, 204, 0
        self.headers, self.refused = {}, None
        self.answering = threading.Event()
        self.answering.set()

    def start(self):
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                receiver.requests.append(Received(self.path, dict(self.headers), body, time.time()))
                receiver.answering.wait()
                with suppress(OSError):
                    self.send_response(400 if receiver.refused and receiver.refused in body else receiver.status)
                    self.send_header("Location", f"{receiver.url}/elsewhere")
                    for name, value in receiver.headers.items():
                        self.send_header(name, value)
                    self.end_headers()

            do_GET = do_POST

            def log_message(self, *arguments):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", self.port), Handler)
        self.port = self.server.server_port
        self.url = f"http://127.0.0.1:{self.port}/hook"
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()

    def stop(self):
        self.answering.set()
        self.server.shutdown()
        self.server.server_close()

    def messages(self):
        """Each is checked when it is first asked for, which must be within the five minutes that a signature lasts."""
        requests = self.requests.copy()
        for request in requests:
            request.message = request.message or Webhook(self.secret).verify(request.body, request.headers)
        return [request.message for request in requests]

    def ids(self):
        return [request.headers["webhook-id"] for request in self.requests.copy()]


@contextmanager
def receiving():
    receiver = Receiver()
    receiver.start()
    try:
        yield receiver
    finally:
        receiver.stop()
