"""`signoff serve` as a process of its own."""

import http.client
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks import workload


@dataclass(frozen=True)
class Host:
    port: int
    data: Path
    pid: int

    def connect(self) -> workload.Api:
        connection = http.client.HTTPConnection("127.0.0.1", self.port)

        def send(method: str, path: str, headers: dict[str, str], body: bytes) -> tuple[int, Any, bytes]:
            connection.request(method, path, body, headers)
            reply = connection.getresponse()
            return reply.status, reply.headers, reply.read()

        return workload.Api(send, (self.data / "admin-token").read_text().strip())


@contextmanager
def served(data: Path, *options: str, **settings: str) -> Iterator[Host]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [
        str(Path(sys.executable).with_name("signoff")),
        "serve",
        "--port",
        str(port),
        "--data",
        str(data),
        *options,
    ]
    with subprocess.Popen(
        command, env=os.environ | settings, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as server:
        try:
            assert server.stdout
            server.stdout.readline()
            # Whatever it logs from now on must not fill the pipe.
            threading.Thread(target=server.stdout.read, daemon=True).start()
            yield Host(port, data, server.pid)
        finally:
            server.terminate()
