"""SpiffWorkflow, loaded from SQLite before each step and saved after it, with the same durability as ours.

With `same_work` it also keeps what we keep, as bare rows in the same transaction: history, an inbox and receipts.
"""

import sqlite3
import time
from itertools import pairwise
from pathlib import Path
from uuid import uuid4

from SpiffWorkflow import TaskState
from SpiffWorkflow.bpmn import BpmnWorkflow
from SpiffWorkflow.bpmn.parser import BpmnParser
from SpiffWorkflow.bpmn.serializer import BpmnWorkflowSerializer

from benchmarks.workload import approver
from signoff_core.model.exact import JsonObject

_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
CREATE TABLE workflows (id TEXT PRIMARY KEY, body);
CREATE TABLE history (workflow, step, PRIMARY KEY (workflow, step));
CREATE TABLE tasks (assignee, workflow, step, state, PRIMARY KEY (assignee, state, workflow, step));
CREATE TABLE receipts (key TEXT PRIMARY KEY, workflow, step);
"""


class Spiff:
    def __init__(self, directory: Path, steps: int, *, same_work: bool) -> None:
        self._same_work = same_work
        parser = BpmnParser()
        parser.add_bpmn_str(_bpmn(steps))
        self._spec, self._serializer = parser.get_spec("reference"), BpmnWorkflowSerializer()
        self._database = sqlite3.connect(directory / f"spiff-{steps}-{same_work}.db", isolation_level=None)
        self._database.executescript(_SCHEMA)

    def run(self, submitted: JsonObject) -> float:
        """Take one request to its end, and give the seconds that its approvals took."""
        workflow_id, workflow = uuid4().hex, BpmnWorkflow(self._spec)
        workflow.get_next_task(state=TaskState.READY).set_data(**submitted)
        self._advance(workflow_id, workflow, step := 0)
        began = time.perf_counter()
        while not workflow.completed:
            (body,) = self._database.execute("SELECT body FROM workflows WHERE id = ?", (workflow_id,)).fetchone()
            workflow = self._serializer.deserialize_json(body)
            workflow.get_next_task(state=TaskState.READY, manual=True).run()
            self._advance(workflow_id, workflow, step := step + 1)
        return time.perf_counter() - began

    def _advance(self, workflow_id: str, workflow: BpmnWorkflow, step: int) -> None:
        workflow.do_engine_steps()
        body, execute = self._serializer.serialize_json(workflow), self._database.execute
        execute("BEGIN IMMEDIATE")
        execute("INSERT OR REPLACE INTO workflows VALUES (?, ?)", (workflow_id, body))
        if self._same_work:
            execute("INSERT INTO history VALUES (?, ?)", (workflow_id, step))
            execute("INSERT INTO receipts VALUES (?, ?, ?)", (uuid4().hex, workflow_id, step))
            done = "UPDATE tasks SET state = 'done' WHERE (assignee, state, workflow, step) = (?, 'open', ?, ?)"
            execute(done, (approver(step - 1), workflow_id, step - 1))
            if not workflow.completed:
                execute("INSERT INTO tasks VALUES (?, ?, ?, 'open')", (approver(step), workflow_id, step))
        execute("COMMIT")


def _bpmn(steps: int) -> str:
    ids = ["start", *(f"step{n}" for n in range(steps)), "end"]
    tasks = "".join(f'<userTask id="{task}"/>' for task in ids[1:-1])
    flows = "".join(f'<sequenceFlow id="{a}-{b}" sourceRef="{a}" targetRef="{b}"/>' for a, b in pairwise(ids))
    return (
        '<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="reference" isExecutable="true">'
        f'<startEvent id="start"/>{tasks}<endEvent id="end"/>{flows}</process></definitions>'
    )
