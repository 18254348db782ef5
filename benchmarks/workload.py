"""The reference request: one start with 1 KB of data, and three single approvals in a row by `user:` rules."""

import random
import string
import uuid
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from signoff_core.model import exact
from signoff_core.model.exact import Json, JsonObject

STARTER = "starter"
APPROVERS = ("ann", "bob", "cat")
PEOPLE = [{"id": user, "name": user.title()} for user in (STARTER, *APPROVERS)]

Send = Callable[[str, str, dict[str, str], bytes], tuple[int, Any, bytes]]


def data(size: int = 1024) -> JsonObject:
    """Random letters and digits, which compress about as badly as text can."""
    fields = {"amount": 5000, "note": ""}
    letters = random.Random(1).choices(string.ascii_letters + string.digits, k=size - len(exact.dumps(fields)))
    return fields | {"note": "".join(letters)}


def approver(step: int) -> str:
    return APPROVERS[step % len(APPROVERS)]


def line(*approvals: JsonObject) -> JsonObject:
    nodes = [
        {"id": "start", "shape": "wf-start"},
        *({"id": f"step{n}", "shape": "wf-approval", "data": settings} for n, settings in enumerate(approvals)),
        {"id": "end", "shape": "wf-end"},
    ]
    edges = [{"id": f"edge{n}", "source": a["id"], "target": b["id"]} for n, (a, b) in enumerate(pairwise(nodes))]
    return {"schema_version": 1, "input_type": {"kind": "OBJECT"}, "body": {"graph": {"nodes": nodes, "edges": edges}}}


def edit_large_table(api: "Api", edits: int = 120) -> str:
    """Start a request with a table of 115 KB, change one cell at each of its steps, and return its id."""
    step = {"assigneeRule": "user:ann", "fieldPermissions": {"rows": "write"}}
    api.publish("edited", line(*[step] * edits) | {"settings": {"material_fields": []}})
    rows = [{"item": f"Part {number}", "cost": number} for number in range(3500)]
    instance = api.start({"rows": rows}, "edited")
    for number in range(edits):
        rows[number]["cost"] = -1
        path = f"/v1/tasks/{instance['tasks'][0]['id']}/approve"
        instance = api.call("POST", path, {"data": {"rows": rows}}, "ann")["instance"]
    return str(instance["id"])


def specification(steps: int = 3) -> JsonObject:
    return line(*({"assigneeRule": f"user:{approver(step)}"} for step in range(steps)))


class Api:
    """The routes, over any transport."""

    def __init__(self, send: Send, token: str) -> None:
        self.send, self.token = send, token

    def headers(self, user: str | None = None) -> dict[str, str]:
        common = {"authorization": f"Bearer {self.token}", "content-type": "application/json"}
        return common | {"idempotency-key": uuid.uuid4().hex} | ({"act-as-user": user} if user else {})

    def call(self, method: str, path: str, body: Json = None, user: str | None = None) -> Json:
        status, _, content = self.send(method, path, self.headers(user), b"" if body is None else exact.dumps(body))
        if status >= 300:
            raise RuntimeError(f"{method} {path} gave {status}: {content[:500]!r}")
        return exact.loads(content)["data"]

    def publish(self, name: str, document: JsonObject) -> None:
        self.call("POST", "/v1/workflow-definitions", {"name": name})
        body = {"version": "1", "reason": "benchmark", "specification": document}
        self.call("POST", f"/v1/workflow-definitions/{name}/versions", body)

    def set_up(self) -> "Api":
        self.call("POST", "/v1/directory/import", {"users": PEOPLE})
        self.publish("reference", specification())
        return self

    def start(self, submitted: JsonObject, definition: str = "reference") -> JsonObject:
        return self.call("POST", "/v1/instances", {"definition": definition, "input": submitted}, STARTER)["instance"]

    def approve(self, instance: JsonObject) -> JsonObject:
        task = instance["tasks"][0]
        return self.call("POST", f"/v1/tasks/{task['id']}/approve", {}, task["assignee"])["instance"]

    def run(self, submitted: JsonObject, definition: str = "reference") -> JsonObject:
        instance = self.start(submitted, definition)
        while instance["tasks"]:
            instance = self.approve(instance)
        if instance["status"] != "approved":
            raise RuntimeError(f"The reference request ended as {instance['status']}")
        return instance
