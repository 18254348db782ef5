"""Round trips and units, counted at the table port, and the bill that they make on paper."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks import workload
from benchmarks.counting import CountingTable
from benchmarks.figures import Figure
from benchmarks.ours import Signoff
from signoff_core.adapters.embedded.table import SqliteTable
from signoff_core.model.exact import JsonObject
from signoff_core.store.outbox import SHARDS

# US dollars per million, at list price.
PRICES = {
    "write_units": 0.625,
    "read_units": 0.125,
    "api_calls": 1.0,
    "invocations": 0.20,
    "gb_seconds": 13.3334,
    "bus_events": 1.0,
}
_MEMORY_GB = 0.5
# Assumed, not measured: a function's billed time is its own work plus its calls to AWS.
_OWN_SECONDS, _READ_SECONDS, _WRITE_SECONDS, _BUS_SECONDS = 0.005, 0.005, 0.015, 0.015
CONTENDED_SECONDS = 2 * _READ_SECONDS + _OWN_SECONDS + _WRITE_SECONDS
"""From reading a shared item to committing it. Only one start can win in that time."""
_SWEEPS_PER_MONTH = 30 * 24 * 12
# DynamoDB's limits, in units a second.
_PARTITION_WRITES, _PARTITION_READS, _TABLE_WRITES = 1000, 3000, 40_000


def usage(directory: Path) -> tuple[Counter[str], Counter[str], Counter[str]]:
    """Of one warm approval, of one reference request with its relaying, and of one idle sweep."""
    table = CountingTable(SqliteTable(directory / "counted.db"))
    ours, submitted = Signoff(directory, table), workload.data()
    ours.api.run(submitted)
    instance = ours.api.start(submitted)
    table.take()
    ours.api.approve(instance)
    approval = table.take()
    request = of_request(ours, table, submitted, "reference")
    ours.host.settle()
    table.take()
    ours.host.triggers.sweep()
    return approval, request, table.take() + Counter(invocations=1)


def of_request(ours: Signoff, table: CountingTable, submitted: JsonObject, definition: str) -> Counter[str]:
    """Count a start and three approvals, with their relaying."""
    ours.host.settle()
    ours.host.runtime.bus.events.clear()
    table.take()
    # At worst each outbox entry has an invocation of `relay` to itself.
    instance = ours.api.start(submitted, definition)
    while instance["tasks"]:
        ours.host.triggers.drain()
        instance = ours.api.approve(instance)
    ours.host.triggers.drain()
    commands = 1 + len(workload.APPROVERS)
    events = len(ours.host.runtime.bus.events)
    return table.take() + Counter(api_calls=commands, invocations=2 * commands, bus_calls=commands, bus_events=events)


def price(counts: Counter[str]) -> float:
    """Dollars for a million of them."""
    seconds = (
        counts["invocations"] * _OWN_SECONDS
        + counts["reads"] * _READ_SECONDS
        + counts["writes"] * _WRITE_SECONDS
        + counts["bus_calls"] * _BUS_SECONDS
    )
    billed = {**counts, "gb_seconds": seconds * _MEMORY_GB}
    return sum(each * billed.get(name, 0) for name, each in PRICES.items())


def measure(directory: Path) -> Iterator[Figure]:
    approval, request, sweep = usage(directory)
    trips = approval["reads"] + approval["writes"]
    met = trips <= 3 and approval["writes"] == 1
    yield Figure(
        "Store round trips for one approval", f"{trips}, {approval['writes']} a write", "", "", "3, 1 a write", met
    )
    units = request["write_units"]
    yield Figure("Write units per reference request", str(units), "", "", "at most 56", units <= 56)
    yield Figure(
        "Read units and bus events per reference request", f"{request['read_units']} and {request['bus_events']}"
    )
    dollars = price(request)
    name = "List price per million reference requests, on paper"
    yield Figure(name, f"${dollars:.2f}", "Step Functions $200", f"{200 / dollars:.1f}x", "at most $55", dollars <= 55)
    idle = price(sweep) * _SWEEPS_PER_MONTH / 1e6
    for requests in (0, 10_000, 10_000_000):
        yield Figure(f"Monthly usage at {requests:,} requests, on paper", f"${idle + dollars * requests / 1e6:,.2f}")
    for name, limit, units in (
        ("One person's inbox, in tasks", _PARTITION_WRITES * len(workload.APPROVERS), "write_units of inbox"),
        ("One definition's list of running requests", _PARTITION_WRITES, "write_units of running"),
        ("A namespace's outbox shards", _PARTITION_WRITES * SHARDS, "write_units of outbox"),
        ("The table's default quota of write units", _TABLE_WRITES, "write_units"),
        ("Reading one credential", _PARTITION_READS, "read_units of credentials"),
        ("A namespace's list of requests", _PARTITION_WRITES, "write_units of requests"),
    ):
        yield Figure(f"{name}: the rate a second at which it binds, on paper", f"{limit / request[units]:,.0f}")
