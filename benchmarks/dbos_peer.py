"""Prints DBOS's rate and times. It has a process of its own, so that its polling slows nothing else."""

import json
import sqlite3
import sys
from typing import Any

from dbos import DBOS
from sqlalchemy import Engine, event

from benchmarks import workload
from benchmarks.callers import run_round

_REQUESTS = 64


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
    print(json.dumps(run_round([lambda: run(data)] * int(sys.argv[2]), _REQUESTS)))
    DBOS.destroy()
