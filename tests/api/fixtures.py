"""An installation with one of everything. Whatever is named has OURS in its name."""

from types import SimpleNamespace

from signoff_core.adapters.embedded.table import SqliteTable
from signoff_core.model.messages import msg
from signoff_core.ports.runtime import Config
from signoff_core.services.jobs import running
from signoff_core.store.session import Session
from tests.api import transfers
from tests.support.graphs import Graph, one_step

OURS = "acme"
CONFIG = Config(allow_private_webhooks=True, mail_from="signoff@example.com")
SCHEMA = {"type": "object", "properties": {"amount": {"type": "number"}, "note": {"type": "string"}}}
DATA = {"amount": 12, "note": "acme note"}
LATER = "2999-01-01T00:00:00Z"
TABLE = {
    "inputs": [{"field": "amount", "type": "number"}],
    "outputs": [{"name": "rate", "type": "number"}],
    "rows": [{"when": ["-"], "then": [1]}],
}
GRANTS = [{"right": "START", "subject": "user:stu"}, {"right": "MANAGE", "subject": "user:ceo"}]


class RewindingTable(SqliteTable):
    def __init__(self):
        super().__init__(":memory:")

    def mark(self):
        self.fold_journal()
        self._marked = self._database.serialize()

    def rewind(self):
        self._database.deserialize(self._marked)
        self._items.invalidate()

    def rows_of(self, namespace):
        return {item.key: item for item in self.every_item() if item.key.pk.startswith(f"{namespace}|")}


def flow(**settings):
    graph = Graph().approval("A", "ann", fieldPermissions={"amount": "write"}, **settings)
    graph.node("route", "condition").approval("B", "role:finance", approvalMode="countersign")
    graph.chain("start", "A", "route").edge("route", "B", condition="amount != null && amount > 10", order=1)
    return graph.edge("route", "end").edge("B", "end").specification(schema=SCHEMA)


def furnish(site):
    """Gives the ids that were generated."""
    ids = SimpleNamespace(namespace=site.namespace)
    site.hire()
    for step in (_settings, _definitions, _packages, _requests, _work, _jobs):
        step(site, ids)
    ids.delivery = site.items(f"/v1/webhooks/{ids.webhook}/deliveries")[0]["id"]
    site.publish(one_step("bob"), "four-eyes")
    assert site.put("/v1/totals/reviewed", {"period": "year"}).data
    assert site.put("/v1/reviews/total/reviewed", {"process": "four-eyes"}).data
    ids.change = site.put("/v1/totals/reviewed", {"period": "month"}).data["change"]["id"]
    assert site.put("/v1/chat/teams", {"url": "http://127.0.0.1:1/acme"}).data
    return ids


def _settings(site, ids):
    ids.credential = site.post("/v1/credentials", {"name": "acme-key", "permissions": []}).data["credential"]["id"]
    hook = {"url": "https://acme.invalid/hook", "types": ["instance.approved"]}
    ids.webhook = site.post("/v1/webhooks", hook).data["webhook"]["id"]
    away = {"user": "dan", "deputy": "sam", "ends_at": LATER}
    ids.delegation = site.post("/v1/delegations", away).data["delegation"]["id"]
    for path, body in [
        ("queues", {"name": "acme-queue"}),
        ("categories", {"name": "acme-category"}),
        ("expressions", {"name": "acme-expression", "expression": "amount > 1"}),
        ("forms", {"name": "acme-form", "schema": SCHEMA}),
        ("forms", {"name": "acme-unused", "schema": SCHEMA}),
        ("collections", {"name": "acme-collection", "form": "acme-form"}),
        ("collections/acme-collection/records", {"id": "acme-record", "data": DATA}),
    ]:
        assert site.post(f"/v1/{path}", body).data
    assert site.put("/v1/tables/doa", TABLE).data
    assert site.put("/v1/calendars/office", {"timezone": "UTC", "hours": {"tue": ["09:00-17:00"]}}).data
    assert site.put("/v1/totals/spend", {"period": "month"}).data


def _definitions(site, ids):
    ids.definition = site.publish(flow(), "acme-flow")["definition_id"]
    site.publish(flow(title="acme step"), "acme-flow", "v2")
    site.publish(one_step("role:nobody"), "acme-stuck")
    site.publish(Graph().node("W", "task", queue="acme-queue", outputField="result").line(), "acme-work")
    site.publish(one_step("starter-choice"), "acme-chosen")
    site.publish(one_step(), "acme-reopened")
    assert site.post("/workflow-definitions/acme-reopened/draft").data
    draft = {"name": "acme draft", "code": "acme-draft", "definitionJson": one_step().drawing()}
    assert site.post("/workflow-definitions", draft).data
    for name in ("flow", "stuck", "work", "chosen", "reopened", "draft"):
        assert site.put(f"/v1/workflow-definitions/acme-{name}/grants", {"grants": GRANTS}).data


def _packages(site, ids):
    ids.package = site.get("/api/workflows/acme-stuck/package").content
    ids.inspection, used = (transfers.inspect(site, ids.package)["id"] for _ in range(2))
    ids.package_import = transfers.apply(site, used, "keep_existing")["id"]


def _requests(site, ids):
    def start(definition="acme-flow", **fields):
        return site.start(DATA, definition, title="acme request", **fields)

    ids.archived = start()
    site.approve(ids.archived, "ann", "fay", "fred")
    ids.job = site.post("/v1/jobs", {"kind": "archive", "retention_days": 0}).data["job"]["id"]
    site.settle()
    ids.finished, ids.request = start(), start(version="v1", business_key="acme-1")
    site.approve(ids.finished, "ann", "fay", "fred", comment="acme comment")
    ids.attachment = transfers.attach(site, "stu", ids.request, "acme.txt", b"acme file")
    ids.upload = transfers.upload(site, "stu", ids.request, "acme-2.txt", b"acme file")
    ids.task, ids.batch_task, ids.reassigned_task = (site.task_id(start(), "ann") for _ in range(3))
    ids.withdrawn, ids.cancelled = start(), start()
    ids.incident, ids.assigned_incident, ids.cancelled_incident = (
        site.instance(start("acme-stuck"))["incidents"][0]["id"] for _ in range(3)
    )


def _work(site, ids):
    for _ in range(3):
        site.start(DATA, "acme-work")
    leased = [site.post("/v1/queues/acme-queue/lease").data["work"] for _ in range(2)]
    (ids.work, ids.lease), (ids.failing_work, ids.failing_lease) = ((w["id"], w["lease_token"]) for w in leased)


def _jobs(site, ids):
    ids.session = site.post("/v1/sessions").data["id"]
    ids.export = site.post("/v1/jobs", {"kind": "export", "of": "requests"}).data["job"]["id"]
    site.settle()
    backtest = {"kind": "backtest", "definition": "acme-flow", "version": "v1"}
    ids.failed_job = site.post("/v1/jobs", backtest).data["job"]["id"]
    while site.host.triggers.relay() or site.host.triggers.step():
        pass
    with site.runtime.jobs.take(1) as (job,):
        running.give_up(Session(site.runtime, job.namespace), job, msg("job.kept_failing", error="acme outage"))
