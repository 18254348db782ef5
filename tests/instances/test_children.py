"""Sub-processes."""

from itertools import pairwise

import pytest

from tests.definitions.helpers import fields
from tests.instances.helpers import INSTANCES, begin, calling, child_of, codes, inbox, resolve, status
from tests.support.graphs import REJECTED, Graph, one_step


@pytest.fixture
def site(site):
    site.publish(one_step(fieldPermissions={"price": "write"}), name="child", timeout_ms=600_000)
    return site


def test_a_child_has_the_same_starter_and_data_and_its_edits_stay_its_own(site):
    request = begin(site, calling(), {"price": 1})
    child = site.by("stu").get(f"{INSTANCES}/{child_of(site, request)}").data
    assert (child["starter"], child["data"], child["parent_id"]) == ("stu", {"price": 1}, request)
    site.approve(child["id"], "ann", data={"price": 2})
    site.settle()
    assert (site.open_tasks(request), site.instance(request)["data"]) == (["B:bob"], {"price": 1})
    assert site.by("ann").get(f"{INSTANCES}/{request}").status == 404


def test_inputs_choose_what_a_child_gets_and_outputs_are_merged_back(site):
    graph = calling(inputs={"price": "order.total / 2"}, outputs={"agreed": "price * 2"})
    request = begin(site, graph, {"order": {"total": 10}})
    assert site.approve(child_of(site, request), "ann", data={"price": 4})["data"] == {"price": 4}
    site.settle()
    assert site.instance(request)["data"] == {"order": {"total": 10}, "agreed": 8}


def end_child(site, child, how):
    if how == "time out":
        site.pass_minutes(10)
    elif how == "reject":
        site.act(child, "ann", "reject")
    else:
        assert site.by("stu" if how == "withdraw" else None).post(f"{INSTANCES}/{child}/{how}", {}).status == 200
    site.settle()


@pytest.mark.parametrize("how", ["reject", "cancel", "withdraw"])
@pytest.mark.parametrize("drawn", [False, True])
def test_a_rejected_or_cancelled_child_is_a_rejection_and_gives_no_outputs(site, how, drawn):
    graph = calling(outputs={"agreed": "price"})
    request = begin(site, graph.edge("P", "B", edgeType=REJECTED) if drawn else graph, {"price": 1})
    end_child(site, child_of(site, request), how)
    assert (status(site, request), site.open_tasks(request)) == (("running", ["B:bob"]) if drawn else ("rejected", []))
    assert site.instance(request)["data"] == {"price": 1}


def test_a_failed_child_is_a_failure_of_the_step_and_a_retry_starts_another(site):
    request = begin(site, calling())
    end_child(site, child_of(site, request), "time out")
    assert codes(site, request) == ["CHILD_FAILED"]
    resolve(site, request, "retry")
    site.settle()
    assert [status(site, child) for child in site.instance(request)["children"]] == ["failed", "running"]


def test_with_the_policy_fail_a_failed_child_fails_its_parent(site):
    request = begin(site, calling(), failure_policy="FAIL")
    end_child(site, child_of(site, request), "time out")
    assert status(site, request) == "failed"


def test_input_that_the_child_refuses_is_an_incident_that_says_why(site):
    site.publish(one_step(), name="strict", schema=fields("price", price="number"))
    request = begin(site, calling("strict"), {"price": "dear"})
    assert status(site, child_of(site, request)) == "failed"
    assert "price" in site.instance(request)["incidents"][0]["message"]


@pytest.mark.parametrize("mapping", ["inputs", "outputs"])
def test_a_mapping_that_reads_a_missing_field_is_an_incident(site, mapping):
    request = begin(site, calling(**{mapping: {"price": "absent + 1"}}))
    if mapping == "outputs":
        site.approve(child_of(site, request), "ann")
    site.settle()
    assert (codes(site, request), site.open_tasks(request)) == (["MISSING_FIELD"], [])


@pytest.mark.parametrize("change", ["disable", "delete", "publish"])
def test_a_parent_calls_the_version_that_it_froze_whatever_became_of_the_child(site, change):
    site.publish(calling())
    match change:
        case "disable":
            assert site.post("/workflow-definitions/child/disable").status == 200
        case "delete":
            assert site.delete("/workflow-definitions/child").status == 200
        case "publish":
            site.publish(one_step("cat"), name="child", version="v2")
    assert site.open_tasks(child_of(site, site.start())) == ["A:ann"]


def test_cancelling_a_request_cancels_its_descendants_ten_deep(site):
    names = ["child", *(f"level{number}" for number in range(9)), "flow"]
    for called, name in pairwise(names):
        site.publish(calling(called), name=name)
    request = site.start()
    site.settle()
    assert len(inbox(site, "ann")) == 1
    site.post(f"{INSTANCES}/{request}/cancel", {})
    site.settle()
    assert ([each["status"] for each in site.items(INSTANCES)], inbox(site, "ann")) == (["cancelled"] * 11, [])


def test_separation_bars_from_every_descendant_whoever_decided_a_distinct_step(site):
    site.publish(one_step("fay,cat"), name="leaf")
    site.publish(calling("leaf"), name="middle")
    graph = Graph().approval("A", "fay").node("P", "subprocess", definitionId="middle").line()
    request = begin(site, graph, settings={"separation": {"distinct": [["A", "P"]]}})
    site.approve(request, "fay")
    leaf = child_of(site, child_of(site, request))
    assert site.open_tasks(leaf) == ["A:cat"]
    assert site.act(leaf, "cat", "transfer", user="fay").status == 403


@pytest.mark.parametrize("rule", ["role:finance", "field:payee"])
def test_a_parents_exclusions_bind_its_child(site, rule):
    request = begin(
        site, calling(inputs={"price": "1"}), {"payee": "fay"}, settings={"separation": {"exclude": [rule]}}
    )
    child = child_of(site, request)
    assert site.act(child, "ann", "add-signers", position="before", users=["fay"]).status == 403


def test_whoever_decided_in_a_grandchild_has_decided_the_calling_step(site):
    site.publish(Graph().node("P", "subprocess", definitionId="child").line(), name="middle")
    request = begin(site, calling("middle"), settings={"separation": {"distinct": [["P", "B"]]}})
    site.approve(child_of(site, child_of(site, request)), "ann")
    site.settle()
    assert site.act(request, "bob", "transfer", user="ann").status == 403
