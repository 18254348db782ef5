"""An approval is bound to the material fields as its approver saw them."""

from decimal import Decimal

import pytest

from signoff_core.engine import incidents
from signoff_core.engine.steps import work
from signoff_core.model.errors import PermissionDenied
from tests.support.engine import Case
from tests.support.graphs import REJECTED, Graph, forked

WRITES = {"fieldPermissions": dict.fromkeys(["amount", "payee", "note"], "write")}


def bound(graph):
    data = {"amount": 100, "payee": {"iban": "X", "name": "N"}}
    return Case(graph, data, settings={"material_fields": ["amount", "payee.iban"]})


def two_steps(**settings):
    return Graph().approval("A", "ann").approval("B", "bob", **WRITES, **settings).approval("C", "cat").line()


@pytest.mark.parametrize(
    ("patch", "previous"),
    [
        ({"amount": 101}, {"amount": 100}),
        ({"amount": None}, {"amount": 100}),
        ({"payee": {"iban": "Y"}}, {"payee.iban": "X"}),
    ],
)
def test_a_change_voids_earlier_approvals_and_starts_over_with_no_resubmit(patch, previous):
    case = bound(two_steps()).approve("ann").approve("bob", data=patch)
    assert (case.open, case.events("approvals.voided")[0].previous) == (["A:ann"], previous)
    assert case.approve("ann", "bob", "cat").status == "approved"
    hashes = [event.material for event in case.events("task.approved")]
    assert hashes[0] not in hashes[1:]
    assert len(set(hashes[1:])) == 1


@pytest.mark.parametrize("patch", [{"note": "x"}, {"amount": Decimal("100.00")}, {"payee": {"name": "M"}}])
def test_any_other_edit_voids_nothing(patch):
    assert bound(two_steps()).approve("ann").approve("bob", data=patch).open == ["C:cat"]


def test_starting_over_cancels_other_branches():
    case = bound(forked(**WRITES)).approve("sam").approve("bob", data={"amount": 1})
    assert (case.open, len(case.state.tokens)) == (["S:sam"], 1)


def test_a_voided_approval_fills_in_no_vote():
    graph = Graph().approval("A", "ann,bob", **WRITES).approval("B", "ann", repeatApprover="skip").line()
    assert bound(graph).approve("ann", data={"amount": 1}).approve("bob").open == ["B:ann"]


def test_an_approval_with_signers_after_voids_too():
    case = bound(two_steps()).approve("ann")
    assert case.do("bob", "add-signers", position="after", users=["dan"], data={"amount": 1}).open == ["A:ann"]


def rejecting_to(*nodes):
    graph = two_steps().node("note", "cc", recipients=["starter"]).approval("D", "dan")
    graph.node("yes", "end", outcome="approved")
    return graph.edge("B", nodes[0], edgeType=REJECTED).chain(*nodes)


@pytest.mark.parametrize(
    ("graph", "result"),
    [
        pytest.param(two_steps(), "rejected", id="no edge"),
        pytest.param(rejecting_to("end"), "rejected", id="an edge to the end"),
        pytest.param(rejecting_to("note", "end"), "rejected", id="a copy on the way to the end"),
        pytest.param(two_steps(rejectPolicy="return:start"), "start:stu", id="a return to the start"),
        pytest.param(rejecting_to("start"), "start:stu", id="an edge to the start"),
        pytest.param(two_steps(rejectPolicy="return:A"), "A:ann", id="a return to a step"),
        pytest.param(rejecting_to("D", "end"), "A:ann", id="an appeal"),
        pytest.param(rejecting_to("yes"), "A:ann", id="an end that approves"),
    ],
)
def test_a_rejection_with_a_change_stands_unless_it_could_lead_to_approval_on_old_votes(graph, result):
    case = bound(graph).approve("ann").reject("bob", data={"amount": 1})
    assert (case.open or [case.status]) == [result]


def test_a_workers_output_voids_too():
    case = bound(Graph().approval("A", "ann").node("W", "task", queue="q", outputField="amount").line()).approve("ann")
    case.command(lambda run: work.complete(run, run.state.tokens[0], 7))
    assert (case.open, case.data["amount"]) == (["A:ann"], 7)


def retry(case, patch):
    case.command(lambda run: incidents.retry(run, run.state.tokens[0], "ceo", patch))
    return case


def test_a_managers_repair_voids_too():
    case = bound(Graph().approval("A", "ann").approval("B", "field:owner").line()).approve("ann")
    assert retry(case, {"owner": "bob", "amount": 5}).open == ["A:ann"]


def test_a_managers_repair_cannot_defeat_a_policy():
    graph = Graph().node("G", "condition").approval("cfo", "cfo").approval("B", "field:owner")
    graph.chain("start", "G", "B", "end").edge("G", "cfo", condition="amount >= 100", order=1).edge("cfo", "B")
    policy = {"name": "large", "when": "amount >= 100", "require": ["cfo"]}
    by_default = Case(graph, {"amount": 5}, settings={"policies": [policy]})
    assert retry(by_default, {"owner": "bob", "amount": 500}).open == ["cfo:cfo"]
    case = Case(graph, {"amount": 5}, settings={"policies": [policy], "material_fields": []})
    with pytest.raises(PermissionDenied, match="large"):
        retry(case, {"owner": "bob", "amount": 500})
    assert retry(case, {"owner": "bob"}).approve("bob").status == "approved"


@pytest.mark.parametrize(
    ("when", "data", "codes"),
    [
        ("amount >= 100", {}, []),
        ("!(amount < 100)", {}, []),
        ("urgent && amount >= 100", {"amount": 500}, []),
        ("urgent || amount >= 100", {"amount": 500}, ["POLICY"]),
        ("!(urgent && amount < 100)", {"amount": 500}, ["POLICY"]),
        ("amount == null || amount >= 100", {}, ["POLICY"]),
        ("amount >= 100", {"amount": "500"}, ["TYPE_MISMATCH"]),
    ],
)
def test_an_absent_field_neither_meets_a_policy_at_the_end_nor_excuses_the_rest_of_it(when, data, codes):
    graph = Graph().approval("cfo", "cfo", skipWhen="1 < 2").line()
    case = Case(graph, data, settings={"policies": [{"name": "large", "when": when, "require": ["cfo"]}]})
    assert (case.status, case.codes) == ("running" if codes else "approved", codes)
    assert all("'large'" in incident.message for incident in case.incidents)
