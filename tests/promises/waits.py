"""A request paused at every kind of wait. Each is approved in the end, once everybody has done their part."""

from functools import partial
from unittest.mock import patch

from signoff_core.services.jobs import running
from tests.api import transfers
from tests.authority import company
from tests.support.graphs import Graph, forked, one_step

SCHEMA = {"type": "object", "properties": {"amount": {"type": "number"}, "note": {"type": "string"}}}
DATA = {"amount": 12, "note": "报销"}
INVOICE = {"amount": 12, "invoice": "A-1"}
ATTACHED = b"A quote for two desks"


def begin(site, name, graph, *moves, **keys):
    """A move is a user, an action and its body."""
    site.publish(graph, name, **keys)
    request = site.start(DATA, name, business_key=name)
    for user, action, body in moves:
        assert site.act(request, user, action, **body).data
    return request


def approves(user, **body):
    return user, "approve", body


def signers(position):
    return "ann", "add-signers", {"position": position, "users": ["bob", "cat"]}


def worked(queue):
    return Graph().node("W", "task", queue=queue, maxAttempts=3, leaseSeconds=600, outputField="result").line()


def calling(child):
    return Graph().node("P", "subprocess", definitionId=child).line()


def two_steps(**second):
    return Graph().approval("A", "ann").approval("B", "bob", **second).line()


def for_people(site):
    three, editing = partial(one_step, "ann,bob,cat"), two_steps(fieldPermissions={"amount": "write"})
    controls = {"material_fields": ["amount"], "separation": {"distinct": [["A", "B"]]}}
    waits = {
        "single": [three()],
        "claimed": [three(), ("bob", "claim", {})],
        "any": [three(approvalMode="any")],
        "countersign": [three(approvalMode="countersign"), approves("ann", comment="Fine")],
        "quorum": [three(approvalMode="countersign", minApprovals=2), ("ann", "reject", {})],
        "sequential": [three(approvalMode="sequential"), approves("ann")],
        "delegated": [one_step(), ("ann", "delegate", {"user": "bob"}), ("bob", "delegate", {"user": "cat"})],
        "transferred": [one_step(), ("ann", "transfer", {"user": "bob"}), ("bob", "copy", {"users": ["eve"]})],
        "signers-before": [one_step(), signers("before"), approves("bob")],
        "signers-after": [one_step(), signers("after")],
        "signers-alongside": [one_step(approvalMode="countersign"), signers("alongside")],
        "resubmit": [two_steps(), approves("ann"), ("bob", "return", {"target": "start"})],
        "half-full-join": [forked(), approves("sam"), approves("ann")],
        "out-of-office": [one_step("dan")],
        "timeout": [one_step(timeoutMinutes=30, timeoutAction="escalate", escalateTo="user:lee")],
    }
    requests = {name: begin(site, name, *wait) for name, wait in waits.items()}
    voiding = approves("ann"), approves("bob", data={"amount": 13})
    requests["voided"] = begin(site, "voided", editing, *voiding, schema=SCHEMA, settings=controls)
    return requests


def under_rules(site):
    """Requests that hold a share of a total, a unique value, table rows, recorded authority or a deadline."""
    company.organise(site)
    assert site.put("/v1/totals/held", {"period": "year"}).data
    assert site.put("/v1/tables/matrix", company.matrix()).data
    budget = {"totals": {"held": "amount"}, "validations": [{"check": "$total.held <= 20", "message": "Over budget"}]}
    ladder = [
        {"after": "1 workday", "action": "remind"},
        {"after": "2 workdays", "action": "escalate", "to": "user:bob"},
    ]
    waits = {
        "budget": company.flow(settings=budget),
        "unique": company.flow(settings={"unique": [["invoice"]]}),
        "table": company.flow("table:matrix"),
        "ladder": company.flow(deadlines=ladder, calendar="office"),
    }
    for name, specification in waits.items():
        site.publish(specification, name)
    requests = {name: site.start(INVOICE, name) for name in waits}
    site.publish(company.flow(company.UNTIL), "manager-chain")
    requests["manager-chain"] = site.start(INVOICE | {"amount": 2000}, "manager-chain")
    site.approve(requests["manager-chain"], "ann")
    return requests


def for_machines(site):
    site.publish(one_step(), "called")
    requests = {
        "timer": begin(site, "timer", Graph().node("T", "timer", delayMinutes=90).line(), timeout_ms=10**10),
        "child": begin(site, "child", calling("called")),
        "incident": begin(site, "incident", one_step("role:nobody")),
    }
    for name in ("queued-work", "leased-work", "retried-work"):
        assert site.post("/v1/queues", {"name": name}).data
        requests[name] = begin(site, name, worked(name))
    failing = site.post("/v1/queues/retried-work/lease").data["work"]
    assert site.post(f"/v1/work/{failing['id']}/fail", {"lease_token": failing["lease_token"]}).data
    return requests


def on_a_record(site):
    assert site.post("/v1/forms", {"name": "orders", "schema": SCHEMA}).data
    assert site.post("/v1/collections", {"name": "orders", "form": "orders"}).data
    return {"record": begin(site, "record", one_step(), input_type={"kind": "OBJECT", "collection": "orders"})}


def ended(site):
    """One archived request, and one that is only finished."""
    requests = {}
    for name in ("archived", "finished"):
        request = requests[name] = begin(site, name, two_steps(fieldPermissions={"amount": "write"}), approves("ann"))
        transfers.attach(site, "stu", request, "quote.txt", ATTACHED)
        site.approve(request, "bob", data={"amount": 11}, comment="Less")
        # The new amount voids the approval before it, so both approve again.
        assert site.approve(request, "ann", "bob")["status"] == "approved"
        site.clock.advance(1000)
        if name == "archived":
            assert site.post("/v1/jobs", {"kind": "archive", "retention_days": 0}).data
        site.settle()
    return requests


def half_done_job(site):
    """A migration that has moved some of its requests."""
    site.publish(one_step(), "migrating")
    requests = {f"migrating-{number}": site.start(DATA, "migrating") for number in range(3)}
    site.publish(two_steps(), "migrating", "v2")
    site.settle()
    job = site.post("/v1/jobs", {"kind": "migration", "definition": "migrating", "version": "v2"}).data["job"]
    while site.host.triggers.relay() or site.host.triggers.step():
        pass
    with patch.object(running, "BATCHES_PER_PAGE", 1):
        site.host.triggers.job_page()
    assert 0 < site.get(f"/v1/jobs/{job['id']}").data["processed"] < len(requests)
    return job["id"], requests


def in_transit(site):
    """Effects that `step` has yet to get, and then outbox entries that `relay` has yet to see."""
    long_run = Graph()
    for number in range(150):
        long_run.node(f"auto{number}", "approval", approveType="auto-approve")
    reporting = begin(site, "child-reporting", calling("called"))
    while site.host.triggers.relay() or site.host.triggers.step():
        pass
    site.approve(site.instance(reporting)["children"][0], "ann")
    requests = {
        "child-reporting": reporting,
        "long-run": begin(site, "long-run", long_run.approval("A", "ann").line()),
        "pending-effect": begin(site, "pending-effect", calling("called")),
    }
    while site.host.triggers.relay():
        pass
    return requests | {"undelivered-outbox": begin(site, "undelivered-outbox", calling("called"))}
