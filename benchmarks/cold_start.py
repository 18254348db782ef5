"""Importing the tasks function and answering its first approval."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks import fresh_function, workload
from benchmarks.figures import Figure, in_turns, ms
from benchmarks.ours import Signoff
from signoff.host.gateway import http_event

_EMPTY = Path(__file__).with_name("empty_handler.py")


def measure(directory: Path) -> Iterator[Figure]:
    ours = Signoff(directory)
    ours.api.publish(
        "choosing", workload.line({"assigneeRule": "user:ann"}, {"assigneeRule": "user:bob", "skipWhen": "amount < 10"})
    )

    def approval(definition: str) -> Any:
        task = ours.api.start(workload.data(), definition)["tasks"][0]
        return http_event("POST", f"/v1/tasks/{task['id']}/approve", ours.api.headers(task["assignee"]), b"{}", 0)[1]

    plain, choosing, tasks = approval("reference"), approval("choosing"), fresh_function.function("tasks")
    with fresh_function.dynamodb_reading(ours.host.runtime.table) as endpoint:
        own, with_condition, peer = in_turns(
            lambda: fresh_function.call(tasks, plain, directory, endpoint=endpoint).seconds,
            lambda: fresh_function.call(tasks, choosing, directory, endpoint=endpoint).seconds,
            lambda: fresh_function.call(_EMPTY, plain, directory, endpoint=endpoint).seconds,
            rounds=31,
        )
    beside = f"empty handler {ms(peer)}"
    name, ratio = "Cold import and first approval, with a condition", with_condition / peer
    yield Figure(name, ms(with_condition), beside, f"{ratio:.2f}x", "at most 1.3x", ratio <= 1.3)
    yield Figure("The same, with no condition", ms(own), beside, f"{own / peer:.2f}x")
