"""What each shape does, and how a request ends."""

from decimal import Decimal

import pytest

from signoff_core.model.errors import InvalidArgument
from tests.support.engine import Case
from tests.support.graphs import APPROVED, REJECTED, Graph, forked


def entered(case):
    return [event.node_id for event in case.events("node.entered")]


def gateway(*edges, shape="condition"):
    """Each edge's settings, leading in turn to A, B and C."""
    graph = Graph().node("G", shape).edge("start", "G")
    for node, settings in zip("ABC", edges, strict=False):
        graph.approval(node, "ann").edge("G", node, **settings).edge(node, "end")
    return graph


def when(condition, order):
    return {"condition": condition, "order": order}


@pytest.mark.parametrize("shape", ["condition", "exclusive"])
@pytest.mark.parametrize(
    ("edges", "taken"),
    [
        pytest.param([when("n > 1", 2), when("n > 2", 1), {}], "B", id="lowest order first"),
        pytest.param([when("n > 1", 1), when("n > 2", 1), {}], "A", id="a tie goes by position"),
        pytest.param([{}, when("n > 2", 7)], "B", id="a default with no order is last"),
        pytest.param([{"condition": "true"}, when("n > 2", 7)], "B", id="so is a true one"),
        pytest.param([{"condition": ""}, when("n > 2", 7)], "B", id="and an empty one"),
        pytest.param([when("n > 9", 1), {"condition": None}], "B", id="the default takes the rest"),
        pytest.param([when({"field": "n", "op": ">", "value": 4}, 1), {}], "A", id="a tree"),
        pytest.param([when('$starter.department == "north"', 1), {}], "A", id="the starter"),
    ],
)
def test_a_gateway_takes_its_first_matching_edge(shape, edges, taken):
    assert Case(gateway(*edges, shape=shape), {"n": 5}).open == [f"{taken}:ann"]


@pytest.mark.parametrize(
    ("data", "default", "code"),
    [({}, [{}], "MISSING_FIELD"), ({"n": "9000"}, [{}], "TYPE_MISMATCH"), ({"n": 1}, [], "NO_BRANCH")],
)
def test_what_a_gateway_cannot_decide_never_slips_down_an_edge(data, default, code):
    graph = gateway(when("n > 5000", 1), *default)
    stopped, failed = Case(graph, data), Case(graph, data, failure_policy="FAIL")
    assert (stopped.status, stopped.codes, stopped.open) == ("running", [code], [])
    assert (failed.status, failed.events("instance.failed")[0].code) == ("failed", code)


def test_an_incident_stops_one_branch_and_the_policy_fail_stops_all():
    graph = forked(skipWhen="absent > 1")
    assert Case(graph).approve("sam").open == ["A:ann"]
    failed = Case(graph, failure_policy="FAIL").approve("sam")
    assert (failed.status, failed.state.tasks) == ("failed", {})


def test_a_join_waits_for_every_branch():
    case = Case(forked()).approve("sam")
    assert case.open == ["A:ann", "B:bob"]
    assert case.approve("bob").open == ["A:ann"]
    assert case.approve("ann").open == ["C:cat"]


def test_automatic_steps_run_to_completion_in_edge_order():
    graph = Graph().parallel("F", "J")
    for node in ("a1", "a2", "b1", "b2"):
        graph.node(node, "cc", recipients=["user:ann"])
    graph.edge("start", "F").edge("F", "b1", order=2).edge("F", "a1", order=1)
    case = Case(graph.chain("b1", "b2", "J").chain("a1", "a2", "J", "end"))
    assert (entered(case), case.status) == (["start", "F", "a1", "a2", "b1", "b2", "J", "end"], "approved")


def test_several_edges_into_a_step_are_alternatives():
    graph = Graph().node("G", "condition").approval("A", "ann").approval("B", "bob")
    graph.edge("start", "G").edge("G", "A", **when("n > 1", 1)).edge("G", "B").chain("A", "B", "end")
    assert Case(graph, {"n": 0}).open == Case(graph, {"n": 2}).approve("ann").open == ["B:bob"]


def unjoined():
    graph = Graph().parallel("F").approval("A", "ann").approval("B", "bob").node("end2", "end")
    return graph.chain("start", "F", "A", "end").chain("F", "B", "end2").edge("A", "end", edgeType=REJECTED)


def test_a_request_ends_with_its_last_token():
    case = Case(unjoined()).approve("ann")
    assert case.status == "running"
    assert case.approve("bob").status == "approved"


def test_a_rejected_end_stops_every_branch_at_once():
    case = Case(unjoined()).reject("ann")
    assert (case.status, case.state.tasks) == ("rejected", {})
    assert [(event.assignee, event.reason) for event in case.events("task.cancelled")] == [("bob", "ended")]
    assert case.history[-1].events[-1].type == "instance.rejected"


@pytest.mark.parametrize(
    ("outcome", "action", "status"),
    [
        (None, "approve", "approved"),
        (None, "reject", "rejected"),
        ("approved", "reject", "approved"),
        ("rejected", "approve", "rejected"),
    ],
)
def test_a_stated_outcome_wins_over_the_latest_decision(outcome, action, status):
    graph = Graph().approval("A", "ann").node("out", "end", outcome=outcome)
    case = Case(graph.chain("start", "A", "out").edge("A", "out", edgeType=REJECTED))
    case.act("ann", action)
    assert case.status == status


def test_approval_prefers_the_approved_edge_and_rejection_takes_only_a_rejected_one():
    graph = Graph().approval("A", "ann").approval("B", "bob").approval("C", "cat")
    graph.chain("start", "A", "B", "end").edge("A", "C", edgeType=APPROVED).edge("C", "end")
    assert Case(graph).approve("ann").open == ["C:cat"]
    assert Case(graph).reject("ann").status == "rejected"


@pytest.mark.parametrize(
    ("shape", "settings", "status"),
    [
        ("cc", {"recipients": ["user:bob"]}, "rejected"),
        ("timer", {"delayMinutes": 0}, "rejected"),
        ("approval", {"approveType": "auto-approve"}, "approved"),
        ("approval", {"assigneeRule": "user:bob", "skipWhen": "1 < 2"}, "rejected"),
        ("approval", {"assigneeRule": "role:none", "emptyAssignee": "approve"}, "rejected"),
    ],
)
def test_only_a_decision_replaces_a_rejection_and_a_step_that_is_passed_over_makes_none(shape, settings, status):
    graph = Graph().approval("A", "ann").node("then", shape, **settings).chain("start", "A", "end")
    assert Case(graph.edge("A", "then", edgeType=REJECTED).edge("then", "end")).reject("ann").status == status


def test_a_join_unites_the_latest_decisions_of_its_branches():
    graph = Graph().parallel("F", "J").approval("A", "ann").approval("B", "bob").node("note", "cc")
    graph.chain("start", "F", "A", "note", "J", "end").chain("F", "B", "J").edge("A", "note", edgeType=REJECTED)
    assert Case(graph).reject("ann").approve("bob").status == "rejected"
    assert Case(graph).approve("bob").reject("ann").status == "rejected"


@pytest.mark.parametrize("quiet_first", [True, False])
def test_a_join_drops_a_rejection_that_a_decision_in_one_branch_follows(quiet_first):
    graph = Graph().approval("R", "sam").parallel("F", "J").approval("A", "ann").node("T", "timer", delayMinutes=1)
    graph.chain("start", "R", "end").edge("R", "F", edgeType=REJECTED).chain("F", "A", "J", "end").chain("F", "T", "J")
    case = Case(graph).reject("sam")
    ended = case.pass_minutes(1).approve("ann") if quiet_first else case.approve("ann").pass_minutes(1)
    assert ended.status == "approved"


def test_a_join_remembers_a_replaced_rejection_only_while_another_token_carries_it():
    graph = Graph().approval("R", "sam").parallel("F", "J1", "J2").approval("A", "ann").node("note", "cc")
    graph.node("T", "timer", delayMinutes=1).node("last", "timer", delayMinutes=1).chain("start", "R", "end")
    graph.edge("R", "F", edgeType=REJECTED).chain("F", "A", "J1", "J2", "last", "end")
    case = Case(graph.chain("F", "note", "J1").chain("F", "T", "J2")).reject("sam").approve("ann").pass_minutes(1)
    assert [(token.rejections, token.superseded) for token in case.state.tokens] == [((), ())]
    assert case.pass_minutes(1).status == "approved"


def test_a_copy_does_not_wait():
    graph = Graph().node("note", "cc", recipients=["role:finance", "user:fay,eve"]).approval("A", "ann").line()
    case = Case(graph)
    assert ([event.user for event in case.events("instance.copied")], case.open) == (["fay", "fred", "eve"], ["A:ann"])


def test_hooks_are_names_on_the_events_of_the_step():
    graph = Graph().approval("A", "ann", onEnter="in", onApproved="yes", onRejected="no").line()
    assert [event.hook for event in Case(graph).events("node.entered")] == [None, "in"]
    assert Case(graph).approve("ann").events("node.approved")[0].hook == "yes"
    assert Case(graph).reject("ann").events("node.rejected")[0].hook == "no"


def test_input_is_validated_and_its_defaults_are_filled_in():
    properties = {"amount": {"type": "number"}, "currency": {"default": "EUR"}}
    schema = {"type": "object", "required": ["amount"], "properties": properties}
    graph = Graph().approval("A", "ann").line()
    assert Case(graph, {"amount": Decimal("1.10")}, schema=schema).data == {"amount": Decimal("1.1"), "currency": "EUR"}
    for data, cause in [({}, "amount"), ({"amount": "1"}, "amount"), ([], "OBJECT")]:
        with pytest.raises(InvalidArgument, match=cause):
            Case(graph, data, schema=schema)


def test_a_long_automatic_run_is_committed_in_bounded_parts():
    graph = Graph()
    for number in range(400):
        graph.node(f"auto{number}", "approval", approveType="auto-approve")
    case = Case(graph.line())
    assert (case.status, len(case.history)) == ("approved", 3)
    assert case.replayed().state == case.state
