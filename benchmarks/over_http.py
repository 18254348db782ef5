"""The embedded host over HTTP, beside DBOS with no HTTP."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks import workload
from benchmarks.figures import Figure, in_turns, timed
from benchmarks.serving import served


def measure(directory: Path) -> Iterator[Figure]:
    submitted = workload.data()
    with served(directory / "served", "--test-clock") as host:
        api = host.connect().set_up()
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
