"""`audit:read`, a credential that is limited to some definitions, and a program's own requests."""

from signoff_core.model.people import Permission
from signoff_core.ports.runtime import Config
from tests.events.server import Server
from tests.events.subscribing import Hook
from tests.jobs.driving import run_job
from tests.search.finding import found
from tests.support.graphs import Graph, one_step
from tests.support.site import Caller, Site


def test_audit_read_opens_the_log_and_nothing_else(site):
    auditor = site.credential("audit:read")
    assert auditor.items("/v1/audit")
    assert [auditor.get(path).status for path in ("/v1/credentials", "/v1/instances")] == [403, 403]
    assert site.credential("instances:read").get("/v1/audit").status == 403


def test_entries_have_names_and_changes_and_are_found_by_them(site):
    assert site.post("/workflow-definitions", {"code": "trip", "name": "Business travel"}).data
    assert site.put("/workflow-definitions/trip", {"name": "Company travel"}).data
    assert site.patch("/v1/users/bob", {"manager": "cfo", "name": "Bob Okafor"}).data
    run_job(site, "handover", user="bob", successor="cat")
    site.credential("admin", name="Payroll robot")

    def latest(q):
        entry = site.items(f"/v1/audit?q={q}")[0]
        return entry["resource_name"], {each["field"]: (each["before"], each["after"]) for each in entry["changes"]}

    assert latest("travel")[1]["title"] == ("Business travel", "Company travel")
    assert latest("okafor+cat") == (
        None,
        {"kind": (None, "handover"), "user": (None, "Bob Okafor"), "successor": (None, "Cat")},
    )
    assert latest("okafor+update") == ("Bob Okafor", {"name": ("Bob", "Bob Okafor"), "manager": (None, "Cfo")})
    assert latest("PAYROLL")[0] == "Payroll robot"
    assert {entry["credential_name"] for entry in site.items("/v1/audit")} == {"bootstrap"}


def test_a_webhook_that_a_410_switched_off_has_an_entry(tmp_path):
    site = Site.open(tmp_path, Config(allow_private_webhooks=True)).hire()
    site.publish(one_step())
    with Server() as receiver:
        Hook(site, receiver.url)
        receiver.statuses = [410]
        site.start()
        site.settle()
    (entry,) = site.items("/v1/audit?category=webhook&action=disable")
    assert (entry["resource_name"], entry["detail"]["status"], entry["credential_id"]) == ("127.0.0.1", 410, None)


def test_a_limited_credential_works_on_its_own_definitions_only(site):
    assert site.post("/v1/queues", {"name": "pay"}).data
    for name in ("flow", "other"):
        site.publish(Graph().approval("A", "ann").node("pay", "task", queue="pay").line(), name)
    limited = site.credential(*Permission, definitions=["flow"])
    foreign = [site.start(definition="other") for _ in range(12)]
    own = limited.post("/v1/instances", {"definition": "flow", "input": {}}).data["instance"]["id"]
    as_ann = Caller(site.host, limited.token, "ann")
    assert limited.post("/v1/instances", {"definition": "other", "input": {}}).status == 404
    assert found(limited) == found(as_ann) == [task["instance_id"] for task in as_ann.items("/v1/tasks")] == [own]
    for request in [*foreign, own]:
        site.clock.advance(1)
        site.approve(request, "ann")
    assert limited.post("/v1/queues/pay/lease").data["work"]["instance_id"] == own
    assert limited.post("/v1/queues/pay/lease").data["work"] is None
    assert site.post("/v1/credentials", {"name": "x", "permissions": [], "definitions": ["nope"]}).status == 400


def test_a_program_reads_and_withdraws_what_it_started(site):
    site.publish(one_step())
    erp, another = site.credential("instances:start"), site.credential("instances:start")
    request = erp.post("/v1/instances", {"definition": "flow", "input": {"a": 1}, "starter": "stu"}).data["instance"][
        "id"
    ]
    path = f"/v1/instances/{request}"
    site.start()
    assert (erp.get(path).data["data"], found(erp), found(another)) == ({"a": 1}, [request], [])
    assert [another.get(path).status, another.post(f"{path}/withdraw").status, erp.post(f"{path}/cancel").status] == [
        404,
        404,
        403,
    ]
    assert erp.post(f"{path}/withdraw").data["instance"]["status"] == "cancelled"
