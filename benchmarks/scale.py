"""Cost follows the command, not the data: the same calls on a small store and on a large one."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from urllib.parse import quote

from benchmarks import fresh_function, workload
from benchmarks.figures import Figure, in_turns, ms, timed
from benchmarks.ours import Signoff
from signoff_core.adapters.embedded import DATABASE_FILE
from signoff_core.adapters.embedded.table import SqliteTable

_CALLS = 100


class _StockedInMemory(SqliteTable):
    """Stocking is not measured, and on disk its 370,000 commits would write some 20 GB."""

    def __init__(self) -> None:
        super().__init__(":memory:")

    def move_to(self, path: Path) -> None:
        with closing(sqlite3.connect(path)) as file:
            self._database.backup(file)
        self.close()
        super().__init__(path)


def measure(directory: Path) -> Iterator[Figure]:
    small = _stocked(directory / "small", requests=1000, people=1000)
    large = _stocked(directory / "large", requests=100_000, people=50_000)
    submitted = workload.data()
    sought = {ours: _sought(ours) for ours in (small, large)}
    calls: dict[str, Callable[[Signoff], object]] = {
        "Inbox page": lambda ours: ours.api.call("GET", "/v1/tasks", user="ann"),
        "Page of running requests": lambda ours: ours.api.call("GET", "/v1/instances?status=running&limit=20"),
        "Search by number": lambda ours: _found(ours, f"q={sought[ours]}"),
        "Search by a word": lambda ours: _found(ours, "q=zinc"),
        "Search by a field": lambda ours: _found(ours, "definition=sought&where=" + quote('vendor == "Acme"')),
        "Reference request": lambda ours: ours.api.run(submitted),
        "Request for a role of five": lambda ours: ours.api.run(submitted, "by-role"),
    }
    for name, call in calls.items():
        few, many = in_turns(*(partial(_each, partial(call, ours)) for ours in (small, large)))
        most = 1.5 if name.startswith("Search") else 1.3 if name == "Inbox page" else None
        budget = (f"at most {most}x", many <= most * few) if most else ("", None)
        yield Figure(f"{name}, large store", ms(many), f"small store {ms(few)}", f"{many / few:.2f}x", *budget)
    yield from _ten_times(small)
    yield from _exports(large)


def _sought(ours: Signoff) -> str:
    """Start the request that the searches look for, and return its number."""
    ours.api.publish("sought", workload.specification() | {"settings": {"summary_fields": ["vendor"]}})
    body = {"definition": "sought", "title": "Zinc sheets", "input": {"vendor": "Acme"}}
    return str(ours.api.call("POST", "/v1/instances", body, workload.STARTER)["instance"]["number"])


def _found(ours: Signoff, query: str) -> None:
    if len(ours.api.call("GET", f"/v1/instances?{query}")["items"]) != 1:
        raise RuntimeError(f"The search for {query} did not find the one request")


def _exports(ours: Signoff) -> Iterator[Figure]:
    namespace = ours.api.call("GET", "/v1/me")["namespace_id"]
    request = {"kind": "export", "of": "requests", "format": "xlsx", "filter": {"definition": "reference"}}
    job = ours.api.call("POST", "/v1/jobs", request)["job"]
    event = {"namespace": namespace, "id": job["id"], "kind": "export", "run": 1}
    used = fresh_function.call(fresh_function.function("jobs"), event, ours.directory)
    if (rows := sum(ours.api.call("GET", f"/v1/jobs/{job['id']}")["counts"].values())) < 100_000:
        raise RuntimeError(f"The export has only {rows} rows")
    shown = f"{used.megabytes:.0f} MB, {used.seconds:.0f} s"
    yield Figure("Peak memory: exporting 100,000 requests", shown, "", "", "at most 200 MB", used.megabytes <= 200)


def _stocked(directory: Path, requests: int, people: int) -> Signoff:
    """A tenth of the requests wait in one inbox; the rest are finished."""
    table = _StockedInMemory()
    ours, submitted = Signoff(directory, table), workload.data()
    for start in range(0, people, 1000):
        users = [{"id": f"u{n}", "name": f"User {n}", "roles": [f"r{n // 5}"]} for n in range(start, start + 1000)]
        ours.api.call("POST", "/v1/directory/import", {"users": users})
    ours.api.publish("by-role", workload.line({"assigneeRule": "role:r7"}))
    for number in range(requests):
        (ours.run if number % 10 else ours.start)(submitted)
    table.move_to(directory / DATABASE_FILE)
    return ours


def _ten_times(ours: Signoff) -> Iterator[Figure]:
    api, usual, tenfold = ours.api, workload.data(), workload.data(10 * 1024)
    for count in (5, 50):
        rule = "user:" + ",".join(f"u{n}" for n in range(count))
        api.publish(f"signers{count}", workload.line({"assigneeRule": rule, "approvalMode": "countersign"}))

    def validate(steps: int) -> object:
        return api.call("POST", "/v1/validate", {"specification": workload.specification(steps)})

    def dry_import(count: int) -> object:
        users = [{"id": f"new{n}", "name": "New"} for n in range(count)]
        return api.call("POST", "/v1/directory/import", {"users": users, "dry_run": True})

    pairs = {
        "A request with 10 KB of data, and 1 KB": (partial(api.run, tenfold), partial(api.run, usual)),
        "A countersign of 50, and of 5": (partial(api.run, usual, "signers50"), partial(api.run, usual, "signers5")),
        "Checking 200 steps, and 20": (partial(validate, 200), partial(validate, 20)),
        "Checking 1,000 people for import, and 100": (partial(dry_import, 1000), partial(dry_import, 100)),
    }
    for name, pair in pairs.items():
        big, normal = in_turns(*(partial(_each, call, 5) for call in pair))
        yield Figure(name, ms(big), ms(normal), f"{big / normal:.1f}x")


def _each(call: Callable[[], object], calls: int = _CALLS) -> float:
    return timed(lambda: [call() for _ in range(calls)]) / calls
