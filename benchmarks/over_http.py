"""The embedded host over HTTP, beside DBOS with no HTTP."""

import http.client
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks import workload
from benchmarks.figures import Figure, in_turns, timed


def measure(directory: Path) -> Iterator[Figure]:
    submitted = workload.data()
    with _served(directory) as api:
        own, peer = in_turns(
            lambda: 100 / timed(lambda: ([api.run(submitted) for _ in range(100)], _drain(api))),
            lambda: float(subprocess.check_output([sys.executable, "-m", "benchmarks.dbos_peer", str(directory)])),
            rounds=5,
        )
    name = "Reference requests per second over HTTP, one caller"
    yield Figure(name, f"{own:.0f}", f"DBOS {peer:.1f}", f"{own / peer:.1f}x", "at least 5x", own >= 5 * peer)


def _drain(api: workload.Api) -> None:
    """The time includes delivering every event."""
    api.call("POST", "/_dev/clock", {"advance_ms": 0})


@contextmanager
def _served(directory: Path) -> Iterator[workload.Api]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    program, data = Path(sys.executable).with_name("signoff"), directory / "served"
    command = [str(program), "serve", "--port", str(port), "--data", str(data), "--test-clock"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            if server.stdout:
                server.stdout.readline()
            connection = http.client.HTTPConnection("127.0.0.1", port)

            def send(method: str, path: str, headers: dict[str, str], body: bytes) -> tuple[int, Any, bytes]:
                connection.request(method, path, body, headers)
                reply = connection.getresponse()
                return reply.status, reply.headers, reply.read()

            yield workload.Api(send, (data / "admin-token").read_text().strip()).set_up()
        finally:
            server.terminate()
