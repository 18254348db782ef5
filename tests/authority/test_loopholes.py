"""Ways in which someone might get round a limit, a budget or a check for duplicates."""

import pytest

from tests.authority.company import SCHEMA, UNTIL, WITHIN_LIMIT, asked, codes, flow, incidents, organise, try_start
from tests.authority.test_budgets import BUDGET, DAY, INVOICE, SPEND, UNIQUE, sums
from tests.authority.test_computed import ORDER
from tests.support.graphs import Graph, one_step

POLICY = {"policies": [{"name": "limit", "authority": WITHIN_LIMIT}]}
WRITES = {"fieldPermissions": {"amount": "write"}}


@pytest.fixture
def site(site):
    assert site.put("/v1/totals/spend", {"period": "year"}).data
    return organise(site)


@pytest.mark.parametrize("position", ["before", "after", "alongside"])
def test_an_added_signer_cannot_stand_in_for_the_limit_or_raise_the_amount_past_it(site, position):
    site.publish(flow(UNTIL))
    request = site.start({"amount": 900})
    assert site.act(request, "ann", "add-signers", users=["sam"], position=position).data
    assert site.approve(request, "sam", data={"amount": 20000})["status"] == "running"
    assert [user for user, _ in asked(site, request)] == ["ann", "bob"]


def test_the_last_manager_cannot_be_removed_or_passed_by_an_opinion(site):
    site.publish(flow(UNTIL))
    request = site.start({"amount": 20000})
    assert site.act(request, "ann", "remove-signers", users=["bob"]).status >= 400
    assert site.act(request, "ann", "transfer", user="bob").status >= 400
    site.approve(request, "ann")
    assert site.act(request, "bob", "delegate", user="sam").data
    assert site.act(request, "sam", "approve").status >= 400
    assert site.act(request, "sam", "resolve").data["instance"]["status"] == "running"


def test_resubmitting_a_larger_amount_asks_a_longer_chain(site):
    site.publish(flow(UNTIL))
    request = site.start({"amount": 10})
    site.act(request, "ann", "return", target="start")
    site.act(request, "stu", "resubmit", data={"amount": 30000})
    assert [user for user, _ in asked(site, request)] == ["ann", "bob", "cat"]


@pytest.mark.parametrize("rule", ["ann", "role:finance", "starter-manager"])
def test_an_amount_too_large_for_everyone_is_not_approved_for_want_of_an_approver(site, rule):
    step = {"eligibleWhen": WITHIN_LIMIT, "emptyAssignee": "approve"}
    site.publish(flow(rule, **step))
    assert incidents(site, site.start({"amount": 10**7})) == ["NO_ASSIGNEE"]


@pytest.mark.parametrize(("settings", "waiting"), [({}, ["ann", "bob"]), ({"material_fields": []}, [])])
def test_a_later_step_cannot_raise_the_amount_past_the_limit_that_approved_it(site, settings, waiting):
    graph = Graph().approval("A", UNTIL).approval("B", "sam", **WRITES).line()
    site.publish(graph.specification(schema=SCHEMA, settings=POLICY | settings))
    request = site.start({"amount": 10})
    site.approve(request, "ann")
    assert site.approve(request, "sam", data={"amount": 20000})["status"] == "running"
    assert [user for user, _ in asked(site, request)] == waiting


def test_an_edit_of_the_lines_is_a_change_of_a_material_sum(site):
    graph = Graph().approval("A", "ann").approval("B", "sam", fieldPermissions={"lines": "write"}).line()
    settings = {"computed": {"amount": "sum(lines, qty * price)"}, "material_fields": ["amount"]}
    site.publish(graph.specification(schema=ORDER, settings=settings))
    request = site.start({"lines": [{"qty": 1, "price": 1}]})
    site.approve(request, "ann")
    site.approve(request, "sam", data={"lines": [{"qty": 9, "price": 1}]})
    assert site.open_tasks(request) == ["A:ann"]


def test_a_resubmit_cannot_take_an_invoice_or_break_the_budget(site):
    site.publish(flow(settings=UNIQUE | BUDGET))
    site.start(INVOICE)
    request = site.start({"amount": 1})
    site.act(request, "ann", "return", target="start")
    assert [site.act(request, "stu", "resubmit", data=data).status for data in (INVOICE, {"amount": 10**5})] == [
        409,
        400,
    ]
    assert sums(site) == {(): 2}


def test_a_worker_cannot_break_the_budget(site):
    site.post("/v1/queues", {"name": "prices"})
    graph = Graph().node("work", "task", queue="prices", outputField="amount").line()
    site.publish(graph.specification(schema=SCHEMA, settings=BUDGET))
    request = site.start({"amount": 1})
    work = site.post("/v1/queues/prices/lease", {}).data["work"]
    site.post(f"/v1/work/{work['id']}/complete", {"lease_token": work["lease_token"], "output": 10**6})
    assert (site.instance(request)["status"], sums(site)) == ("running", {(): 1})


@pytest.mark.parametrize("data", [INVOICE, {"amount": 10**6}])
def test_a_sub_process_that_is_refused_stops_its_parent(site, data):
    site.publish(flow(settings=UNIQUE | BUDGET), "child")
    site.publish(Graph().node("call", "subprocess", definitionId="child").line().specification(schema=SCHEMA))
    site.start(INVOICE, "child")
    request = site.start(data)
    site.settle()
    assert (len(incidents(site, request)), sums(site)) == (1, {(): 1})


def test_a_migration_reserves_and_can_neither_break_a_budget_nor_escape_it(site):
    site.publish(flow())
    small = site.start({"amount": 5})
    site.publish(flow(settings=BUDGET), version="v2")
    site.settle()
    assert site.post(f"/v1/instances/{small}/migrate", {"version": "v2"}).status == 200
    pinned = {"definition": "flow", "version": "v1", "input": {"amount": 10**6}, "starter": "stu"}
    large = site.post("/v1/instances", pinned).data["instance"]["id"]
    assert site.post(f"/v1/instances/{large}/migrate", {"version": "v2"}).status == 409
    assert site.post(f"/v1/instances/{large}/cancel", {}).data
    assert sums(site) == {(): 5}
    assert site.post(f"/v1/instances/{small}/migrate", {"version": "v1"}).data
    assert sums(site) == {(): 5}
    site.publish(flow(), version="v3")
    assert site.post(f"/v1/instances/{small}/migrate", {"version": "v3"}).data
    assert sums(site) == {}


def test_archiving_and_restoring_leave_a_total_as_it_was(site):
    site.publish(flow(settings=SPEND | UNIQUE))
    request = site.start(INVOICE)
    site.approve(request, "ann")
    site.pass_minutes(DAY)
    site.post("/v1/jobs", {"kind": "archive", "retention_days": 0})
    site.settle()
    assert sums(site) == {(): 1}
    assert site.post(f"/v1/instances/{request}/restore", {}).data
    assert (sums(site), try_start(site, INVOICE).status) == ({(): 1}, 409)


@pytest.mark.parametrize("check", ['$total.spend <= lookup("budgets").limit', 'centre == "IT" || amount < 5'])
def test_leaving_a_field_blank_does_not_pass_a_validation(site, check):
    columns = {"inputs": [{"field": "centre", "type": "string"}], "outputs": [{"name": "limit", "type": "number"}]}
    site.put(
        "/v1/tables/budgets", columns | {"rows": [{"when": [test], "then": [5]} for test in ('"IT"', 'not("IT")')]}
    )
    settings = SPEND | {"validations": [{"check": check, "message": "Over budget"}]}
    guarded = SPEND | {"validations": [{"check": f"centre == null || {check}", "message": "Over budget"}]}
    assert (codes(site, flow(settings=settings)), codes(site, flow(settings=guarded))) == (["MISSING_FIELD"], [])
    site.publish(one_step(), settings=settings)
    assert try_start(site, {"amount": 99}).error["message"] == "Over budget"
