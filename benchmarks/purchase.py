"""The controlled purchase: a table, a chain of two managers, a total, a number and search rows."""

from collections import Counter
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from benchmarks import cost, workload
from benchmarks.callers import run_round
from benchmarks.counting import CountingTable
from benchmarks.figures import Figure, in_turns, timed
from benchmarks.ours import Signoff
from benchmarks.serving import served
from signoff_core.adapters.embedded.table import SqliteTable
from signoff_core.model.exact import JsonObject

_REQUESTS = 100
_AUTHORITY = "$approver.attributes.limit >= amount"
_NUMBERS = count()


def _set_up(api: workload.Api) -> None:
    line = {"starter": "ann", "ann": "bob"}
    limits = {"ann": 1000, "bob": 10_000}
    users = [
        {**each, "manager": line.get(each["id"]), "attributes": {"limit": limits.get(each["id"], 0)}}
        for each in workload.PEOPLE
    ]
    api.call("POST", "/v1/directory/import", {"users": users})
    rows = [{"when": [test], "then": [["user:cat"]]} for test in ("< 1000", ">= 1000")]
    table = {"inputs": [{"field": "amount", "type": "number"}], "outputs": [{"name": "approvers", "type": "people"}]}
    api.call("PUT", "/v1/tables/doa", table | {"rows": rows})
    api.call("PUT", "/v1/totals/spend", {"by": ["cost_centre"], "period": "quarter"})
    settings = {
        "number_format": "PR-{year}-{seq:6}",
        "title_template": "Purchase from {supplier}",
        "summary_fields": ["amount", "supplier"],
        "totals": {"spend": "amount"},
        "policies": [{"name": "Within a signing limit", "authority": _AUTHORITY}],
    }
    steps = workload.line({"assigneeRule": f"starter-managers-until:{_AUTHORITY}"}, {"assigneeRule": "table:doa"})
    api.publish("purchase", steps | {"settings": settings})


def _data() -> JsonObject:
    return workload.data(960) | {"cost_centre": "Sales", "supplier": f"Supplier {next(_NUMBERS) % 50}"}


def measure(directory: Path) -> Iterator[Figure]:
    ours, submitted = Signoff(directory / "timed"), workload.data()
    _set_up(ours.api)
    own, reference = in_turns(
        lambda: _REQUESTS / timed(lambda: [ours.run(_data(), "purchase") for _ in range(_REQUESTS)]),
        lambda: _REQUESTS / timed(lambda: [ours.run(submitted) for _ in range(_REQUESTS)]),
        rounds=5,
    )
    name = "Controlled purchases a second, service layer"
    yield Figure(name, f"{own:.0f}", f"reference requests {reference:.0f}", f"{own / reference:.2f}x")
    counts = _counted(directory)
    yield Figure("Write units per controlled purchase", str(counts["write_units"]))
    yield Figure("List price per million controlled purchases, on paper", f"${cost.price(counts):.2f}")
    with served(directory / "served") as host:
        _set_up(host.connect().set_up())
        apis = [host.connect() for _ in range(32)]
        starts = run_round([lambda api=api: api.start(_data(), "purchase") for api in apis], 320)
    yield Figure("Starts a second that share one counter and one total, 32 at a time over HTTP", f"{starts.rate:.0f}")
    yield Figure("The most such starts a second on AWS, on paper", f"{1 / cost.CONTENDED_SECONDS:.0f}")


def _counted(directory: Path) -> Counter[str]:
    table = CountingTable(SqliteTable(directory / "counted.db"))
    ours = Signoff(directory, table)
    _set_up(ours.api)
    ours.api.run(_data(), "purchase")
    return cost.of_request(ours, table, _data(), "purchase")
