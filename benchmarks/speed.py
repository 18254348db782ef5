"""The service layer beside SpiffWorkflow."""

import sqlite3
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import harmonic_mean, mean

from benchmarks import workload
from benchmarks.figures import Figure, in_turns, ms, timed
from benchmarks.ours import Signoff
from benchmarks.spiff import Spiff

# Turns are short, so that the machine's changes of speed fall on every side alike. Only some turns fold the journal
# or checkpoint the log, so a figure comes from the total time, where a median would leave that work out.
_TURNS = 60
_REQUESTS = 40
_APPROVALS = 200


def measure(directory: Path) -> Iterator[Figure]:
    ours, submitted = Signoff(directory), workload.data()
    spiff, long_spiff = Spiff(directory, 3, same_work=True), Spiff(directory, 30, same_work=True)
    for steps in (3, 30, 200):
        ours.api.publish(f"steps{steps}", workload.specification(steps))

    def rate(engine: Signoff | Spiff) -> float:
        return _REQUESTS / timed(lambda: [engine.run(submitted) for _ in range(_REQUESTS)])

    bare_spiff = Spiff(directory, 3, same_work=False)
    floor_database = sqlite3.connect(directory / "floor.db", isolation_level=None)
    floor_database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE t (n)")
    own, peer, bare, floor = in_turns(
        *(partial(rate, engine) for engine in (ours, spiff, bare_spiff)),
        partial(_commits_alone, floor_database),
        rounds=_TURNS,
        average=harmonic_mean,
    )
    floor_database.close()
    name = "Reference requests per second, service layer"
    yield Figure(
        name, f"{own:.0f}", f"SpiffWorkflow {peer:.0f}", f"{own / peer:.2f}x", "at least 1.6x", own >= 1.6 * peer
    )
    yield Figure(
        "The same, with the peer saving only its JSON", f"{own:.0f}", f"SpiffWorkflow {bare:.0f}", f"{own / bare:.2f}x"
    )
    yield Figure("The same, for four empty durable commits", "", f"SQLite {floor:.0f}", f"{floor / peer:.2f}x the peer")

    def approval(steps: int) -> float:
        return mean(ours.run(submitted, f"steps{steps}") for _ in range(_APPROVALS // steps)) / steps

    at_3, at_30, at_200, peer = in_turns(
        *(partial(approval, steps) for steps in (3, 30, 200)),
        lambda: long_spiff.run(submitted) / 30,
        rounds=_TURNS,
        average=mean,
    )
    name = "One approval in a 30-step process"
    yield Figure(name, ms(at_30), f"SpiffWorkflow {ms(peer)}", f"{peer / at_30:.1f}x", "at least 4x", peer >= 4 * at_30)
    name, growth = "One approval in a 200-step process", at_200 / at_3
    yield Figure(name, ms(at_200), f"ours at 3 steps {ms(at_3)}", f"{growth:.2f}x", "at most 1.3x", growth <= 1.3)


def _commits_alone(database: sqlite3.Connection) -> float:
    """The rate of an engine that did nothing but sync the disk once for each command."""
    return _REQUESTS / timed(lambda: [database.execute("INSERT INTO t VALUES (1)") for _ in range(4 * _REQUESTS)])
