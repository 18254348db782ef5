"""An HTTP server on loopback that keeps what it is sent."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from signoff_core.model import exact


class Received(NamedTuple):
    path: str
    headers: dict
    body: bytes


class Server(ThreadingHTTPServer):
    """A POST gets the next of `statuses`, or 200; a GET gets the JSON in `documents`."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.received, self.statuses, self.documents = [], [], {}
        self.trickles = False
        self.on_post = lambda: None
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @property
    def events(self):
        return [exact.loads(each.body) for each in self.received]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._keep()
        document = self.server.documents.get(self.path)
        self._answer(200 if document else 503, exact.dumps(document))

    def do_POST(self):
        self._keep()
        status = self.server.statuses.pop(0) if self.server.statuses else 200
        self.server.on_post()
        with suppress(OSError):
            while self.server.trickles and not self.server.closing.wait(0.02):
                self.wfile.write(b"H")
            self._answer(status, b"")

    def log_message(self, *_):
        pass

    def _keep(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.received.append(Received(self.path, dict(self.headers), body))

    def _answer(self, status, body):
        self.send_response(status)
        self.send_header("Location", f"{self.server.url}/moved")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
