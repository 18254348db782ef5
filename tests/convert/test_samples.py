"""Other people's models, converted by the route, published and run."""

import base64

import pytest

from tests.convert.models import bpmn, chain, task
from tests.support.graphs import Graph

ASSET_PEOPLE = {
    "departmentLeaderUsers": ["ann"],
    "sourceDepartmentUsers": ["bob"],
    "targetDepartmentUsers": ["cat"],
    "assetAdministratorUsers": ["dan"],
    "receiverUsers": ["stu"],
}


@pytest.fixture
def publish(site, samples):
    def publish(name, answers=None):
        body = {"content": base64.b64encode((samples / name).read_bytes()).decode(), "answers": answers or {}}
        conversion = site.post("/v1/convert", body).data
        assert site.publish(conversion["specification"])

    return publish


def walk(site, request, *users, **body):
    """Each user in turn holds the only open task, and approves."""
    for user in users:
        assert [task.partition(":")[2] for task in site.open_tasks(request)] == [user]
        site.approve(request, user, comment="Fine", **body)
    return site.instance(request)["status"]


@pytest.mark.parametrize(
    ("allocate", "same", "leaders"), [(False, False, ["ann"]), (True, False, ["bob", "cat"]), (True, True, ["bob"])]
)
def test_the_asset_transfer_skips_the_steps_that_it_did(site, publish, allocate, same, leaders):
    publish("simple-asset-transfer-skip.json")
    request = site.start({"isAllocate": allocate, "sameDepartment": same, **ASSET_PEOPLE})
    assert walk(site, request, *leaders, "dan", "stu") == "approved"


@pytest.mark.parametrize(("has_leader", "users"), [(True, ["ann", "bob"]), (False, ["bob"])])
def test_the_feedback_goes_down_each_branch(site, publish, has_leader, users):
    publish("simple-feedback-condition.json")
    chosen = {"chairmanReview": ["bob"]} | ({"departmentLeaderReview": ["ann"]} if has_leader else {})
    assert walk(site, site.start({"hasDepartmentLeader": has_leader}, assignees=chosen), *users) == "approved"


@pytest.mark.parametrize(("action", "status"), [("approve", "approved"), ("reject", "rejected")])
def test_the_sales_order_needs_one_person_of_each_centre(site, publish, action, status):
    publish("yudao-dialect-sales-order.bpmn20.xml")
    request = site.start(assignees={"registrationReview": ["ann", "bob"], "financeReview": ["cat"]})
    assert site.approve(request, "bob", comment="Fine")["status"] == "running"
    assert site.act(request, "cat", action, comment="So").data["instance"]["status"] == status


@pytest.mark.parametrize("resend", [True, False])
def test_a_refused_vacation_is_adjusted_or_given_up(site, publish, resend):
    publish("flowable-VacationRequest.bpmn20.xml")
    site.hire([{"id": "ann", "name": "Ann", "groups": ["management"]}], [])
    request = site.start({"numberOfDays": 9, "startDate": "01-07-2030 09:00"})
    assert site.act(request, "ann", "reject").data
    assert site.act(request, "stu", "approve" if resend else "reject", data={"numberOfDays": 5}).data
    assert walk(site, request, *(["ann"] if resend else [])) == ("approved" if resend else "rejected")


@pytest.mark.parametrize("clarified", [True, False])
def test_the_interchange_invoice_is_reviewed_and_archived(site, publish, clarified):
    assert site.post("/v1/queues", {"name": "archiveInvoice"}).data
    publish("miwg-C.1.1-invoice.bpmn")
    site.hire([{"id": "demo", "name": "Demo"}, {"id": "bob", "name": "Bob", "groups": ["accounting"]}], [])
    request = site.start()
    walk(site, request, "demo", data={"approver": "ann"})
    assert site.act(request, "ann", "reject").data
    assert site.act(request, "demo", "approve" if clarified else "reject").data
    if clarified:
        walk(site, request, "ann", "bob")
        site.settle()
        work = site.post("/v1/queues/archiveInvoice/lease", {}).data["work"]
        assert site.post(f"/v1/work/{work['id']}/complete", {"lease_token": work["lease_token"]}).data
    assert site.instance(request)["status"] == ("approved" if clarified else "rejected")


def test_a_sales_lead_with_too_little_information_goes_round_again(site, publish):
    publish("flowable-reviewSalesLead.bpmn20.xml")
    people = [("ann", "management"), ("bob", "accountancy")]
    site.hire([{"id": user, "name": user, "groups": [group]} for user, group in people], [])
    request = site.start()
    walk(site, request, "stu", data={"customerName": "Acme"})
    assert site.act(request, "ann", "reject").data
    site.approve(request, "stu", data={"details": "A large order"})
    assert site.approve(request, "ann")["status"] == "running"
    assert walk(site, request, "bob") == "approved"


def test_the_camunda_invoice_goes_to_the_groups_that_its_rule_task_gives(site, publish):
    for queue in ("assignApprover", "ServiceTask_1"):
        assert site.post("/v1/queues", {"name": queue}).data
    assert site.publish(Graph().approval("review", "dan").line().specification(), name="ReviewInvoice")
    publish("camunda-invoice.v2.bpmn", {"assignee:approveInvoice": "keep"})
    people = [("ann", "sales"), ("bob", "accounting")]
    site.hire([{"id": user, "name": user, "groups": [group]} for user, group in people], [])
    request = site.start({"amount": 30})
    site.settle()
    work = site.post("/v1/queues/assignApprover/lease", {}).data["work"]
    assert site.post(f"/v1/work/{work['id']}/complete", {"lease_token": work["lease_token"], "output": ["sales"]}).data
    assert walk(site, request, "ann", "bob") == "running"


@pytest.mark.parametrize(
    ("name", "data", "moves", "status"),
    [
        ("give-up", {}, [("ann", "reject", {}), ("stu", "reject", {})], "rejected"),
        ("three", {}, [("ann", "approve", {"outcome": "reject"})], "rejected"),
        ("three", {}, [("ann", "approve", {"outcome": "approve"})], "approved"),
        ("auto-refuse", {"amount": 101}, [], "rejected"),
        ("starter-decides", {"state": 1}, [("ann", "reject", {})], "rejected"),
        ("pick-form", {}, [("ann", "approve", {"reviewer": "bob"}), ("bob", "approve", {})], "approved"),
    ],
)
def test_the_small_models_end_as_they_were_drawn(site, publish, name, data, moves, status):
    publish(f"conversion/{name}.bpmn")
    request = site.start(data)
    for user, action, written in moves:
        assert site.act(request, user, action, data=written).data
    assert site.instance(request)["status"] == status


def test_the_route_refuses_with_the_report_and_needs_a_right_to_definitions(empty_site):
    body = {"source": bpmn(task("ann", ""), chain("start", "ann", "end"))}
    answer = empty_site.post("/v1/convert", body, headers={"Idempotency-Key": None})
    assert answer.refusal == (422, "NOT_CONVERTIBLE")
    details = answer.error["details"]
    assert ([each["id"] for each in details["questions"]], len(details["graph"]["nodes"])) == (["assignee:ann"], 3)
    assert empty_site.post("/v1/convert", body | {"answers": {"assignee:ann": "starter"}}).data["problems"] == []
    for unclear in ({}, body | {"content": "AA=="}, body | {"answers": {"assignee:ann": "ann"}}):
        assert empty_site.post("/v1/convert", unclear).refusal == (400, "INVALID_ARGUMENT")
    assert empty_site.post("/v1/convert", {"source": "<!DOCTYPE a><a/>"}).refusal == (400, "INVALID_ARGUMENT")
    assert empty_site.credential("work:lease").post("/v1/convert", body).status == 403
