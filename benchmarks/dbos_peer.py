"""Prints DBOS's reference requests per second. It has a process of its own, so that its polling slows nothing else."""

import sqlite3
import sys
from typing import Any

from dbos import DBOS
from sqlalchemy import Engine, event

from benchmarks import workload
from benchmarks.figures import timed

_REQUESTS = 30


@event.listens_for(Engine, "connect")
def same_durability(connection: sqlite3.Connection, _: object) -> None:
    connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")


@DBOS.workflow()
def request(submitted: dict[str, Any]) -> list[str]:
    return [DBOS.recv(approver) for approver in workload.APPROVERS]


def run(submitted: dict[str, Any]) -> None:
    handle = DBOS.start_workflow(request, submitted)
    for approver in workload.APPROVERS:
        DBOS.send(handle.workflow_id, "approved", approver)
    if handle.get_result() != ["approved"] * len(workload.APPROVERS):
        raise RuntimeError("The DBOS workflow lost an approval")


if __name__ == "__main__":
    # Its default poll of one second would decide the figure alone.
    polling = {"notification_listener_polling_interval_sec": 0.001}
    database, data = f"sqlite:///{sys.argv[1]}/dbos.db", workload.data()
    DBOS(config={"name": "bench", "system_database_url": database, "log_level": "ERROR", **polling})
    DBOS.launch()
    run(data)
    print(_REQUESTS / timed(lambda: [run(data) for _ in range(_REQUESTS)]))
    DBOS.destroy()
