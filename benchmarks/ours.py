"""Signoff on SQLite, called at the service layer or through its handlers."""

import time
from itertools import count
from pathlib import Path

from benchmarks import workload
from benchmarks.counting import CountingTable
from signoff.host.installation import Installation
from signoff_core.adapters.embedded import embedded_runtime
from signoff_core.adapters.embedded.messaging import MemoryBus
from signoff_core.model import exact
from signoff_core.model.exact import JsonObject
from signoff_core.model.people import Permission
from signoff_core.ports.table import Table
from signoff_core.services.auth import namespaces
from signoff_core.services.auth.bearer import authenticate
from signoff_core.services.common.call import Call, Idempotency
from signoff_core.services.common.runner import fingerprint
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances.commands import acting, starting
from signoff_core.store.ids import new_id
from signoff_core.wire.instances import Instance, StartRequest
from signoff_core.wire.tasks import ActionRequest


class Signoff:
    """Each command checks its credential, and commits state, history, inbox rows, receipt and outbox entry."""

    def __init__(self, directory: Path, table: Table | None = None) -> None:
        self.directory = directory
        # A table that counts stands for DynamoDB, so it is written to as on AWS.
        as_on_aws = isinstance(table, CountingTable)
        runtime = embedded_runtime(
            directory, table=table, bus=MemoryBus() if as_on_aws else None, defers_rows=as_on_aws
        )
        self.host = Installation(runtime)
        token = namespaces.bootstrap(self.host.runtime, "bench", Permission)
        self.api = workload.Api(self.host.request, token).set_up()
        self._keys = count()

    def start(self, submitted: JsonObject, definition: str = "reference") -> Instance:
        call = self._call(workload.STARTER, {"definition": definition, "input": submitted})
        return self._replied(starting.start(call, StartRequest(definition=definition, input=submitted)).instance)

    def approve(self, instance: Instance) -> Instance:
        task = next(task for task in instance.tasks if task.state == "open")
        call = self._call(task.assignee, {}, task.id)
        return self._replied(acting.act(call, task.id, "approve", ActionRequest()).instance)

    def run(self, submitted: JsonObject, definition: str = "reference") -> float:
        """Take one request to its end, and give the seconds that its approvals took."""
        instance = self.start(submitted, definition)
        began = time.perf_counter()
        while instance.tasks:
            instance = self.approve(instance)
        if instance.status != "approved":
            raise RuntimeError(f"The request ended as {instance.status}")
        return time.perf_counter() - began

    def _call(self, user: str, body: JsonObject, task_id: str = "") -> Call:
        headers = {"authorization": f"Bearer {self.api.token}", "act-as-user": user}
        session, caller = authenticate(
            self.host.runtime, headers, lambda s: instances.prefetch(s, task_id) if task_id else None
        )
        return Call(session, caller, new_id(), Idempotency(f"service-{next(self._keys)}", fingerprint(body)))

    @staticmethod
    def _replied(instance: Instance) -> Instance:
        exact.dumps(instance)
        return instance
