"""An installation, called through its real handlers with no socket."""

from itertools import count
from typing import Any, NamedTuple

from signoff.host.clock import SettableClock
from signoff.host.installation import Installation
from signoff_core.adapters.embedded import embedded_runtime
from signoff_core.adapters.embedded.messaging import MemoryBus
from signoff_core.model import exact
from signoff_core.model.people import Permission
from signoff_core.services.auth import namespaces
from tests.support import company
from tests.support.graphs import Graph

_keys = count()


class Answer(NamedTuple):
    status: int
    headers: dict
    content: bytes

    @property
    def json(self) -> Any:
        return exact.loads(self.content)

    @property
    def data(self) -> Any:
        """The payload of a success. Anything else fails the test, showing the reply."""
        assert self.status < 300, (self.status, self.content.decode())
        return self.json["data"]

    @property
    def error(self) -> dict:
        assert self.status >= 400, (self.status, self.content.decode())
        return self.json.get("error") or self.json

    @property
    def refusal(self) -> tuple:
        return self.status, self.error["code"]


class Caller:
    def __init__(self, host, token, user=None):
        self.host, self.token, self.user = host, token, user

    def request(self, method, path, body=None, *, key=None, headers=None):
        """`body` is JSON, or bytes to send as they are. A header given as None is left out."""
        sent = {"Authorization": self.token and f"Bearer {self.token}", "Act-As-User": self.user}
        if method == "POST":
            sent["Idempotency-Key"] = key or f"key-{next(_keys)}"
        if body is not None:
            sent["Content-Type"] = "application/json"
        sent = {name: value for name, value in (sent | (headers or {})).items() if value is not None}
        content = b"" if body is None else body if isinstance(body, bytes) else exact.dumps(body)
        return Answer(*self.host.request(method, path, sent, content))

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.request("POST", path, body, **options)

    def put(self, path, body=None, **options):
        return self.request("PUT", path, body, **options)

    def patch(self, path, body=None, **options):
        return self.request("PATCH", path, body, **options)

    def delete(self, path, **options):
        return self.request("DELETE", path, **options)

    def items(self, path):
        """Every page of a list."""
        found, cursor = [], ""
        while cursor is not None:
            page = self.get(f"{path}{'&' if '?' in path else '?'}cursor={cursor}").data
            found, cursor = found + page["items"], page["next_cursor"]
        return found


class Site(Caller):
    """Calls as a credential with every permission and no user. `site.by("ann")` acts as a person."""

    def __init__(self, host, namespace="test", token=None):
        super().__init__(host, token or namespaces.bootstrap(host.runtime, namespace, Permission))
        self.runtime = host.runtime
        self.clock = host.runtime.clock
        self.namespace = namespaces.find(host.runtime, namespace).id

    @classmethod
    def open(cls, directory, config=None, **adapters):
        return cls(Installation(embedded_runtime(directory, config, SettableClock(), bus=MemoryBus(), **adapters)))

    def neighbour(self, namespace="other"):
        return Site(self.host, namespace)

    def by(self, user):
        return Caller(self.host, self.token, user)

    def credential(self, *permissions, **fields):
        made = self.post("/v1/credentials", {"name": "test", "permissions": permissions, **fields})
        return Caller(self.host, made.data["token"])

    def hire(self, users=company.USERS, departments=company.DEPARTMENTS):
        assert self.post("/v1/directory/import", {"users": users, "departments": departments}).data
        return self

    def publish(self, source, name="flow", version="v1", **keys):
        """A graph or a specification, creating the definition if need be."""
        specification = source.specification(**keys) if isinstance(source, Graph) else source
        if self.get(f"/v1/workflow-definitions/{name}").status == 404:
            assert self.post("/v1/workflow-definitions", {"name": name}).data
        body = {"version": version, "reason": "test", "specification": specification}
        return self.post(f"/v1/workflow-definitions/{name}/versions", body).data["version"]

    def start(self, data=None, definition="flow", starter="stu", **fields):
        body = {"definition": definition, "input": {} if data is None else data, **fields}
        return self.by(starter).post("/v1/instances", body).data["instance"]["id"]

    def instance(self, instance_id):
        return self.get(f"/v1/instances/{instance_id}").data

    def history(self, instance_id, kind=None):
        return [event for event in self.items(f"/v1/instances/{instance_id}/history") if kind in (None, event["type"])]

    def open_tasks(self, instance_id):
        tasks = self.instance(instance_id)["tasks"]
        return sorted(f"{task['node_id']}:{task['assignee']}" for task in tasks if task["state"] == "open")

    def task_id(self, instance_id, user):
        tasks = [task for task in self.instance(instance_id)["tasks"] if task["assignee"] == user]
        assert tasks, f"{user} has no task"
        return min(tasks, key=lambda task: task["state"])["id"]

    def act(self, instance_id, user, action, /, **body):
        return self.by(user).post(f"/v1/tasks/{self.task_id(instance_id, user)}/{action}", body)

    def approve(self, instance_id, *users, **body):
        """Gives the request as the last approver saw it."""
        return [self.act(instance_id, user, "approve", **body).data["instance"] for user in users][-1]

    def settle(self):
        self.host.settle()

    def pass_minutes(self, minutes):
        self.clock.advance(int(minutes * 60_000))
        self.settle()
