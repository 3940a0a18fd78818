"""A certificate for loopback, and a TLS proxy such as an administrator puts in front of Mien."""

import itertools
import socket
import ssl
import subprocess
import threading
from contextlib import suppress
from http.client import parse_headers
from socketserver import StreamRequestHandler, ThreadingTCPServer

from tests.services import HOST, program


def make_certificate(folder):
    """Returns its path and its key's."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    make = f"req -x509 -newkey rsa:2048 -nodes -subj /CN=tests -addext subjectAltName=IP:{HOST}".split()
    subprocess.run([program("openssl"), *make, "-keyout", key, "-out", certificate], check=True)
    return certificate, key


class Forwarding(StreamRequestHandler):
    """One request to a connection, or one WebSocket."""

    def handle(self):
        line, headers = self.rfile.readline(), parse_headers(self.rfile)
        headers["X-Forwarded-Proto"], headers["X-Forwarded-For"] = "https", self.client_address[0]
        if "Upgrade" not in headers:
            headers.replace_header("Connection", "close")
        head = "".join(f"{name}: {value}\r\n" for name, value in headers.items()) + "\r\n"
        with socket.create_connection((HOST, next(self.server.ports))) as web, suppress(OSError):
            web.sendall(line + head.encode() + self.rfile.read(int(headers.get("Content-Length", 0))))
            while reply := web.recv(2**16):
                self.wfile.write(reply)


class TlsProxy(ThreadingTCPServer):
    """Gives each request to the next of the ports. Of a WebSocket it passes on only what the server sends."""

    daemon_threads = True

    def __init__(self, ports, certificate, key):
        super().__init__((HOST, 0), Forwarding)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(certificate, key)
        self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.ports, self.url = itertools.cycle(ports), f"https://{HOST}:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
