"""With no `material_fields`, an approval is bound to every value that its approver saw."""

import pytest

from signoff_core.conditions import Scope
from signoff_core.engine import flow, incidents
from signoff_core.engine.steps import subprocess, work
from signoff_core.model.errors import StateConflict
from tests.support.engine import Case
from tests.support.graphs import Graph, forked, one_step

WRITES = {"fieldPermissions": dict.fromkeys(["amount", "payee", "account", "owner"], "write")}
HIDES = {"fieldPermissions": {"amount": "hidden"}}


def line(first=WRITES):
    return Graph().approval("A", "ann", **first).approval("B", "bob", **WRITES).approval("C", "cat", **WRITES).line()


def restarts(case):
    return len(case.events("approvals.voided"))


def finish(case, node_id, output):
    """Complete the work or the sub-process at the node."""

    def command(run):
        token = next(token for token in run.state.tokens if run.node_at(token).id == node_id)
        if token.work:
            work.complete(run, token, output)
        else:
            subprocess.child_ended(run, token, Case(Graph().line()).state, Scope({"out": output}, None))
        flow.advance(run)

    case.command(command)
    return case


@pytest.mark.parametrize(
    ("data", "edit", "starts_over"),
    [
        ({"amount": 100}, {"amount": 900_000}, True),
        ({"amount": 100}, {"amount": None}, True),
        ({"amount": 0}, {"amount": 1}, True),
        ({"amount": False}, {"amount": True}, True),
        ({"payee": {"iban": "X"}}, {"payee": {"iban": "Y"}}, True),
        ({"payee": ["X"]}, {"payee": ["X", "Y"]}, True),
        ({"amount": 100}, {"amount": 100}, False),
        ({"amount": 100}, {"account": "4000"}, False),
        ({"account": ""}, {"account": "4000"}, False),
        ({"payee": []}, {"payee": ["X"]}, False),
        ({"payee": {"iban": "X"}}, {"payee": {"bic": "B"}}, False),
    ],
)
def test_changing_a_value_that_another_approver_saw_starts_over(data, edit, starts_over):
    case = Case(line(), data).approve("ann").approve("bob", data=edit)
    assert case.open == (["A:ann"] if starts_over else ["C:cat"])
    assert case.replayed().state == case.state


def test_a_first_approvers_correction_and_a_change_that_nobody_else_saw_go_on():
    assert Case(line(), {"amount": 1}).approve("ann", data={"amount": 2}).open == ["B:bob"]
    assert Case(line(HIDES), {"amount": 1}).approve("ann").approve("bob", data={"amount": 2}).open == ["C:cat"]
    own = Graph().approval("A", "ann").approval("B", "ann", **WRITES).line()
    assert Case(own, {"amount": 1}).approve("ann").approve("ann", data={"amount": 2}).status == "approved"


def test_an_empty_list_makes_nothing_material():
    case = Case(line(), {"amount": 1}, settings={"material_fields": []})
    assert case.approve("ann").approve("bob", data={"amount": 2}).open == ["C:cat"]


def test_a_filled_field_binds_only_those_who_approved_since():
    filled = Case(line(), {}).approve("ann").approve("bob", data={"account": "4000"})
    assert filled.approve("cat", data={"account": "5000"}).open == ["A:ann"]
    graph = Graph().approval("A", "ann").node("W", "task", queue="q", outputField="account")
    by_worker = finish(Case(graph.approval("B", "bob", **WRITES).line()).approve("ann"), "W", "4000")
    assert by_worker.approve("bob", data={"account": "5000"}).status == "approved"


@pytest.mark.parametrize("position", ["before", "after", "alongside"])
def test_a_signers_approval_and_one_that_waits_for_signers_stand_too(position):
    case = Case(one_step(**WRITES), {"amount": 1}).do("ann", "add-signers", users=["bob"], position=position)
    first, second = ("bob", "ann") if position == "before" else ("ann", "bob")
    if position != "after":
        case.approve(first)
    assert restarts(case.approve(second, data={"amount": 2})) == 1


@pytest.mark.parametrize(("amount", "now_open"), [(200, ["B:bob"]), (900_000, ["cfo:cfo"])])
def test_a_gateway_that_would_now_choose_otherwise_starts_over(amount, now_open):
    graph = Graph().node("G", "condition").approval("cfo", "cfo").approval("A", "ann", **WRITES).approval("B", "bob")
    graph.chain("start", "G", "A", "B", "end").edge("G", "cfo", condition="amount != null && amount > 5000", order=1)
    for data in ({"amount": 100}, {}):
        assert Case(graph.edge("cfo", "A"), data).approve("ann", data={"amount": amount}).open == now_open
        graph.edges.pop()


@pytest.mark.parametrize(
    ("graph", "now_open"),
    [
        (Graph().approval("S", "cfo", skipWhen="amount < 50").approval("A", "ann", **WRITES), ["S:cfo"]),
        (Graph().approval("A", 'expr:amount < 50 ? "ann" : "cfo"', **WRITES), ["A:cfo"]),
        (Graph().approval("A", "ann,cfo", eligible=['expr:amount < 50 ? "ann" : "cfo"'], **WRITES), ["A:cfo"]),
    ],
    ids=["skipWhen", "rule", "eligible"],
)
def test_a_skip_or_rule_that_would_now_give_another_answer_starts_over(graph, now_open):
    specification = graph.line().specification()
    assert Case(specification, {"amount": 1}).approve("ann", data={"amount": 2}).status == "approved"
    assert Case(specification, {"amount": 1}).approve("ann", data={"amount": 99}).open == now_open


def test_the_tasks_of_others_who_could_see_the_old_value_are_replaced():
    case = Case(one_step("ann,bob,cat", approvalMode="countersign", **WRITES), {"amount": 100})
    case.do("cat", "delegate", user="dan")
    stale = case.task_of("bob").number
    assert case.approve("ann", data={"amount": 9000}).open == ["A:bob", "A:dan"]
    with pytest.raises(StateConflict):
        case.act("bob", "approve", task=stale)
    assert case.approve("bob").do("dan", "resolve").approve("cat").status == "approved"
    assert restarts(case) == 0


@pytest.mark.parametrize(("second", "edit", "replaced"), [({}, "amount", 1), (HIDES, "amount", 0), ({}, "account", 0)])
def test_a_task_in_another_branch_is_replaced_only_if_it_showed_an_old_value(second, edit, replaced):
    graph = forked(**second)
    graph.nodes[2]["data"] |= HIDES
    graph.nodes[5]["data"] |= WRITES
    case = Case(graph, {"amount": 1}).approve("sam").approve("ann", data={edit: 2})
    assert (case.open, [e.reason for e in case.events("task.cancelled")]) == (["B:bob"], ["replaced"] * replaced)


def automatic(shape):
    settings = {
        "task": {"queue": "q", "outputField": "score"},
        "subprocess": {"definitionId": "d", "outputs": {"score": "out"}},
    }
    return Graph().approval("A", "ann").node("W", shape, **settings[shape]).approval("B", "bob").line()


@pytest.mark.parametrize("shape", ["task", "subprocess"])
def test_what_a_step_filled_is_empty_again_once_the_request_goes_back_past_it(shape):
    case = finish(Case(automatic(shape)).approve("ann"), "W", 1).do("bob", "return", target="A").approve("ann")
    assert (finish(case, "W", 2).open, restarts(case), case.data) == (["B:bob"], 0, {"score": 2})


def test_a_field_has_its_value_again_once_its_step_has_passed_or_the_starter_has_set_it():
    def returned():
        return Case(line()).approve("ann").approve("bob", data={"amount": 1}).do("cat", "return", target="start")

    assert restarts(returned().do("stu", "resubmit").approve("ann", "bob").approve("cat", data={"amount": 9})) == 1
    assert (
        restarts(returned().do("stu", "resubmit", data={"amount": 2}).approve("ann").approve("bob", data={"amount": 9}))
        == 1
    )


def test_a_recall_does_not_empty_what_another_voter_saw():
    graph = Graph().approval("A", "ann,bob", approvalMode="countersign", **WRITES).approval("C", "cat").line()
    case = Case(graph).approve("ann", data={"amount": 1}).approve("bob").recall("ann")
    assert restarts(case.approve("ann", data={"amount": 9})) == 1


@pytest.mark.parametrize("shape", ["task", "subprocess"])
def test_a_second_restart_in_a_row_by_one_step_is_an_incident_and_its_output_is_not_taken(shape):
    case = finish(Case(automatic(shape), {"score": 0}).approve("ann"), "W", 1)
    assert (finish(case.approve("ann"), "W", 2).codes, case.data) == (["RESTART_LOOP"], {"score": 1})
    case.command(lambda run: incidents.retry(run, run.state.tokens[0], "ceo", {}))
    assert finish(finish(case, "W", 2).approve("ann"), "W", 2).open == ["B:bob"]


@pytest.mark.parametrize(("inputs", "count"), [(None, 1), ({"total": "amount"}, 1), ({"who": "payee"}, 0)])
def test_a_sub_process_stands_for_the_approvers_who_saw_its_input(inputs, count):
    graph = Graph().node("P", "subprocess", definitionId="d", inputs=inputs).approval("B", "bob", **WRITES).line()
    case = finish(Case(graph, {"amount": 1, "payee": "X"}), "P", None)
    assert restarts(case.approve("bob", data={"amount": 2})) == count
