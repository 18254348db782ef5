"""The embedded host over HTTP, beside DBOS with no HTTP, with one caller and with many."""

import json
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks import workload
from benchmarks.callers import Round, run_round
from benchmarks.figures import Figure, ms
from benchmarks.serving import Host, served

_BUDGETS = {1: 4, 8: None, 32: 6}
"""By the number of callers, the least ratio."""
_REQUESTS = 256
_ROUNDS = 9


def measure(directory: Path) -> Iterator[Figure]:
    with served(directory / "served", "--test-clock") as host:
        host.connect().set_up()
        for callers, least in _BUDGETS.items():
            rounds = [(_ours(host, callers), _dbos(directory, callers)) for _ in range(_ROUNDS + 1)][1:]
            own, peer = (Round(*map(median, zip(*side, strict=True))) for side in zip(*rounds, strict=True))
            name, ratio = f"Reference requests a second over HTTP, {callers} at a time", own.rate / peer.rate
            budget = (f"at least {least}x", ratio >= least) if least else ("", None)
            yield Figure(name, f"{own.rate:.0f}", f"DBOS {peer.rate:.1f}", f"{ratio:.1f}x", *budget)
            yield Figure("Their time each, median and 99th percentile", _times(own), f"DBOS {_times(peer)}")


def _times(measured: Round) -> str:
    return f"{ms(measured.median)} and {ms(measured.p99)}"


def _ours(host: Host, callers: int) -> Round:
    """The rate includes relaying every outbox entry."""
    apis, submitted = [host.connect() for _ in range(callers)], workload.data()
    drain = partial(apis[0].call, "POST", "/_dev/clock", {"advance_ms": 0})
    return run_round([partial(api.run, submitted) for api in apis], _REQUESTS, drain)


def _dbos(directory: Path, callers: int) -> Round:
    command = [sys.executable, "-m", "benchmarks.dbos_peer", str(directory), str(callers)]
    return Round(*json.loads(subprocess.check_output(command).splitlines()[-1]))
