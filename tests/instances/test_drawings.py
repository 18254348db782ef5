"""Drawings as a designer saves them, run to their end."""

from decimal import Decimal

import pytest

from signoff_core.model import exact
from tests.instances.helpers import status


def publish_drawing(site, drawing):
    design = site.post("/workflow-definitions", {"name": "Flow", "code": "flow"}).data
    assert site.put(f"/workflow-definitions/{design['id']}", {"name": "Flow", "definitionJson": drawing}).status == 200
    assert site.post(f"/workflow-definitions/{design['id']}/publish").data["status"] == 1


@pytest.fixture
def expenses(site, samples):
    publish_drawing(site, exact.loads((samples / "x6-tojson.json").read_bytes()))
    return site


def test_a_cent_above_the_threshold_goes_to_the_finance_countersign(expenses):
    request = expenses.start({"amount": Decimal("5000.01")})
    assert [task["assignee"] for task in expenses.approve(request, "mia")["tasks"]] == ["fay", "fred", "cfo"]
    assert expenses.approve(request, "fay")["status"] == "running"
    assert expenses.approve(request, "cfo")["status"] == "approved"


def test_the_threshold_itself_does_not(expenses):
    assert expenses.approve(expenses.start({"amount": 5000}), "mia")["status"] == "approved"


@pytest.mark.parametrize(("approvers", "rejecters"), [([], ["mia"]), (["mia", "cfo"], ["fay", "fred"])])
def test_a_rejection_ends_as_rejected_with_or_without_an_edge(expenses, approvers, rejecters):
    request = expenses.start({"amount": 9000})
    for user in approvers + rejecters:
        expenses.act(request, user, "approve" if user in approvers else "reject")
    assert status(expenses, request) == "rejected"


def test_a_drawing_with_ports_a_null_form_and_no_rejected_edge_runs(site):
    def box(name, shape, **data):
        ports = {"groups": {"side": {"position": "top"}}, "items": [{"id": "top"}, {"id": "bottom"}]}
        return {"id": name, "shape": shape, "x": 40, "y": 40, "ports": ports, "data": {"title": name, **data}}

    def arrow(source, target, kind):
        ends = {"source": {"cell": source, "port": "bottom"}, "target": {"cell": target, "port": "top"}}
        return {"id": f"{source}-{target}", "shape": "wf-edge", "data": {"edgeType": kind}, **ends}

    review = {"approvalMode": "single", "assigneeRule": "role:dept-manager", "timeoutMinutes": 1440}
    nodes = [
        box("申请", "wf-start"),
        box("审核", "wf-approval", **review, formDefinitionId=None),
        box("完成", "wf-end"),
    ]
    publish_drawing(site, {"nodes": nodes, "edges": [arrow("申请", "审核", 0), arrow("审核", "完成", 1)]})
    approved, rejected = site.start(), site.start()
    assert site.act(rejected, "mia", "reject").data["instance"]["status"] == "rejected"
    site.pass_minutes(1440)
    assert [event["assignee"] for event in site.history(approved, "task.reminded")] == ["mia"]
    assert site.approve(approved, "mia")["status"] == "approved"
