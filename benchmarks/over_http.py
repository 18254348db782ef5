"""The embedded host over HTTP, beside DBOS with no HTTP."""

import http.client
import socket
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dbos import DBOS
from sqlalchemy import Engine, event

from benchmarks import workload
from benchmarks.figures import Figure, in_turns, timed


def measure(directory: Path) -> Iterator[Figure]:
    submitted = workload.data()
    with _served(directory) as api, _dbos(directory) as run_dbos:
        own, peer = in_turns(
            lambda: 100 / timed(lambda: ([api.run(submitted) for _ in range(100)], _drain(api))),
            lambda: 15 / timed(lambda: [run_dbos(submitted) for _ in range(15)]),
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


@contextmanager
def _dbos(directory: Path) -> Iterator[Any]:
    @event.listens_for(Engine, "connect")
    def same_durability(connection: sqlite3.Connection, _: object) -> None:
        connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")

    database = f"sqlite:///{directory / 'dbos.db'}"
    # Its default poll of one second would decide the figure alone.
    polling = {"notification_listener_polling_interval_sec": 0.001}
    DBOS(config={"name": "bench", "system_database_url": database, "log_level": "ERROR", **polling})

    @DBOS.workflow()
    def request(submitted: dict[str, Any]) -> list[str]:
        return [DBOS.recv(approver) for approver in workload.APPROVERS]

    def run(submitted: dict[str, Any]) -> None:
        handle = DBOS.start_workflow(request, submitted)
        for approver in workload.APPROVERS:
            DBOS.send(handle.workflow_id, "approved", approver)
        if handle.get_result() != ["approved"] * len(workload.APPROVERS):
            raise RuntimeError("The DBOS workflow lost an approval")

    DBOS.launch()
    try:
        yield run
    finally:
        DBOS.destroy()
