"""Visits, sealing, returning and recalling."""

import pytest

from signoff_core.engine.effects import CancelChild
from signoff_core.engine.steps import work
from signoff_core.model.errors import InvalidArgument, PermissionDenied, StateConflict
from tests.support.engine import Case
from tests.support.graphs import REJECTED, Graph, forked, one_step


def then_dan(rule="ann", **settings):
    return Graph().approval("A", rule, **settings).approval("D", "dan").approval("E", "eve").line()


def test_return_targets_are_the_start_and_the_unsealed_human_approvals_on_the_path():
    case = Case(forked())
    assert case.targets("sam") == ["start"]
    assert case.approve("sam", "ann").targets("bob") == ["start", "S"]
    assert case.approve("bob").targets("cat") == ["start", "S"]
    graph = Graph().node("auto", "approval", approveType="auto-approve").node("note", "cc").approval("A", "ann")
    assert Case(graph.line()).targets("ann") == ["start"]


@pytest.mark.parametrize("target", ["A", "C", "fork", "end", "nowhere"])
def test_a_target_that_is_not_offered_is_refused_with_those_that_are(target):
    with pytest.raises(InvalidArgument, match="Choose one of: start, S"):
        Case(forked()).approve("sam", "ann", "bob").act("cat", "return", target=target)


def test_with_no_starter_the_start_is_no_target():
    assert "return" not in Case(one_step(), starter=None).offered("ann")


def test_a_join_seals_a_visit_on_the_path_of_a_token_that_it_did_not_take():
    graph = Graph().parallel("F1", "F2", "J1", "J2").approval("X", "sam")
    graph.approval("A", "ann").approval("B", "bob").approval("C", "cat")
    graph.chain("start", "F1", "X", "F2", "A", "J1", "J2", "end").chain("F1", "B", "J1").chain("F2", "C", "J2")
    case = Case(graph).approve("sam", "ann")
    assert case.targets("cat") == ["start", "X"]
    assert case.approve("bob").targets("cat") == ["start"]


def test_going_back_within_a_branch_leaves_the_other_branch_alone():
    graph = Graph().parallel("F", "J").approval("A", "ann").approval("A2", "dan").approval("B", "bob")
    case = Case(graph.chain("start", "F", "A", "A2", "J", "end").chain("F", "B", "J")).approve("ann", "bob")
    assert case.do("dan", "return", target="A").open == ["A:ann"]
    assert case.approve("ann", "dan").status == "approved"


def test_going_back_cancels_everything_that_descends_from_the_visit():
    graph = Graph().approval("S", "sam").parallel("F", "J").chain("start", "S", "F").edge("J", "end")
    graph.approval("A", "ann").approval("parked", "bob").approval("open", "cat").approval("stuck", "role:none")
    graph.node("timer", "timer", delayMinutes=5).node("child", "subprocess").node("work", "task", queue="q")
    for node in ("A", "parked", "open", "stuck", "timer", "child", "work"):
        graph.chain("F", node, "J")
    case = Case(graph).approve("sam", "bob").do("ann", "return", target="S")
    assert (len(case.state.tokens), case.open, case.codes) == (1, ["S:sam"], [])
    assert [visit.node for visit in case.state.visits] == ["start", "S"]
    assert CancelChild(case.state.children[0]) in case.effects
    assert not case.pass_minutes(5).events("timer.fired")


def test_going_back_to_a_fork_fires_it_again_at_once():
    case = Case(forked().edge("A", "fork", edgeType=REJECTED)).approve("sam", "bob").reject("ann")
    assert case.open == ["A:ann", "B:bob"]
    assert case.approve("ann").open == ["B:bob"]


def test_going_back_to_a_join_fires_it_again_without_its_branches():
    case = Case(forked().edge("C", "join", edgeType=REJECTED)).approve("sam", "ann", "bob")
    assert case.reject("cat").open == ["C:cat"]


def test_a_gateways_edge_to_a_node_on_the_path_goes_back_too():
    graph = Graph().approval("A", "ann", fieldPermissions={"done": "write"}).node("G", "condition")
    case = Case(graph.chain("start", "A", "G", "end").edge("G", "A", condition="!done", order=1), {"done": False})
    assert case.approve("ann", "ann", "ann").open == ["A:ann"]
    assert len(case.state.visits) == 2
    assert case.approve("ann", data={"done": True}).status == "approved"


@pytest.mark.parametrize(
    ("rule", "settings", "result"),
    [
        ("stu", {"selfApproval": "skip"}, ["A:stu"]),
        ("sam", {"repeatApprover": "skip"}, ["A:sam"]),
        ("role:none", {"emptyAssignee": "approve"}, ["NO_ASSIGNEE"]),
    ],
)
def test_a_step_that_was_returned_to_always_waits_for_a_person(rule, settings, result):
    case = Case(Graph().approval("S", "sam").approval("A", rule, **settings).approval("B", "bob").line())
    case.approve("sam").do("bob", "return", target="A")
    assert case.open + case.codes == result


def test_the_starter_edits_and_resubmits_and_can_do_nothing_else():
    schema = {"type": "object", "properties": {"amount": {"type": "number"}}}
    case = Case(one_step(), {"amount": 9, "kept": 1}, schema=schema).do("ann", "return", target="start")
    assert case.offered("stu") == ["resubmit"]
    with pytest.raises(PermissionDenied, match="resubmit or withdraw"):
        case.approve("stu")
    with pytest.raises(InvalidArgument, match="amount"):
        case.act("stu", "resubmit", data={"amount": "x"})
    assert (case.do("stu", "resubmit", data={"amount": 1}).open, case.data) == (["A:ann"], {"amount": 1, "kept": 1})


@pytest.mark.parametrize(("target", "status"), [("G", "rejected"), ("start", "approved")])
def test_a_token_carries_its_rejection_back_and_resubmit_clears_it(target, status):
    graph = Graph().node("G", "condition").approval("A", "ann", fieldPermissions={"n": "write"})
    graph.chain("start", "G", "end").edge("G", "A", condition="n > 1", order=1).edge("A", "end")
    case = Case(graph.edge("A", target, edgeType=REJECTED), {"n": 2}).reject("ann", data={"n": 0})
    assert (case.do("stu", "resubmit") if target == "start" else case).status == status


def test_recall_goes_back_to_ones_own_approval_and_offers_it_to_every_candidate_again():
    case = Case(then_dan("ann,bob")).approve("ann").recall("ann")
    assert (case.open, case.events("task.cancelled")[-1].assignee) == (["A:ann", "A:bob"], "dan")
    with pytest.raises(StateConflict, match="still stands"):
        case.recall("ann")


@pytest.mark.parametrize(
    ("settings", "voters", "reopened"),
    [
        ({}, ["ann", "bob"], ["A:ann", "A:cat"]),
        ({}, ["ann", "bob", "cat"], ["A:ann"]),
        ({"minApprovals": 2}, ["ann", "bob"], ["A:ann", "A:cat"]),
    ],
)
def test_recall_keeps_the_other_votes_of_the_visit(settings, voters, reopened):
    case = Case(then_dan("ann,bob,cat", approvalMode="countersign", **settings)).approve(*voters)
    before = case.open
    assert case.recall("ann").open == reopened
    assert case.approve("ann").open == before


def test_recall_keeps_a_vote_that_was_filled_in():
    case = Case(then_dan("stu,ann", approvalMode="countersign", selfApproval="skip")).approve("ann").recall("ann")
    assert case.open == ["A:ann"]
    assert case.approve("ann").open == ["D:dan"]


def test_recall_is_refused_once_it_has_filled_in_a_vote_that_going_back_would_not_undo():
    graph = Graph().parallel("F", "J").approval("A", "ann").approval("B", "bob")
    graph.approval("C", "ann,cat", approvalMode="countersign", repeatApprover="skip")
    case = Case(graph.chain("start", "F", "A", "J", "end").chain("F", "B", "C", "J"))
    case.approve("ann").recall("ann").approve("ann", "bob")
    with pytest.raises(StateConflict, match="'C', in another branch"):
        case.recall("ann")


def test_in_a_sequential_step_only_the_latest_approval_is_recalled_and_the_order_stays():
    case = Case(then_dan("ann,bob,cat", approvalMode="sequential")).approve("ann", "bob")
    with pytest.raises(StateConflict, match="acted since"):
        case.recall("ann")
    assert case.recall("bob").open == ["A:bob"]
    assert case.recall("ann").open == ["A:ann"]
    assert case.approve("ann").open == ["A:bob"]


@pytest.mark.parametrize(
    ("action", "arguments"),
    [
        ("approve", {}),
        ("claim", {}),
        ("transfer", {"user": "sam"}),
        ("delegate", {"user": "sam"}),
        ("add-signers", {"users": ["sam"], "position": "before"}),
        ("return", {"target": "A"}),
    ],
)
def test_recall_is_refused_once_somebody_has_acted_after_it(action, arguments):
    with pytest.raises(StateConflict):
        Case(then_dan()).approve("ann").do("dan", action, **arguments).recall("ann")


def test_recall_is_refused_once_a_child_has_started_or_a_worker_has_leased():
    with pytest.raises(StateConflict, match="cannot be undone"):
        Case(Graph().approval("A", "ann").node("P", "subprocess").line()).approve("ann").recall("ann")
    case = Case(Graph().approval("A", "ann").node("W", "task", queue="q").line()).approve("ann").recall("ann")
    case.approve("ann").command(lambda run: work.lease(run, run.state.last_visit, "nonce"))
    with pytest.raises(StateConflict, match="cannot be undone"):
        case.recall("ann")


def test_recall_takes_a_token_back_from_a_join_until_the_join_seals_it():
    case = Case(forked()).approve("sam", "ann").recall("ann")
    assert case.approve("bob").open == ["A:ann"]
    with pytest.raises(StateConflict, match="moved on"):
        case.approve("ann").recall("ann")


def test_recall_of_a_step_before_a_fork_cancels_both_branches():
    assert Case(forked()).approve("sam").recall("sam").open == ["S:sam"]


def test_recall_is_refused_on_no_live_path_after_the_end_and_where_the_step_forbids_it():
    graph = Graph().parallel("F").approval("A", "ann").approval("B", "bob").node("end2", "end")
    case = Case(graph.chain("start", "F", "A", "end").chain("F", "B", "end2")).approve("ann")
    with pytest.raises(StateConflict, match="moved on"):
        case.recall("ann")
    with pytest.raises(StateConflict, match="ended as approved"):
        case.approve("bob").recall("bob")
    with pytest.raises(PermissionDenied, match="does not allow recall"):
        Case(then_dan(actions=["approve"])).approve("ann").recall("ann")


@pytest.mark.parametrize(
    ("rule", "settings", "voters", "status"),
    [
        ("dan", {}, ["dan"], "approved"),
        ("bob", {"repeatApprover": "skip"}, [], "rejected"),
        ("starter", {}, ["stu"], "rejected"),
    ],
)
def test_a_rejection_stands_until_someone_other_than_the_starter_overrules_it(rule, settings, voters, status):
    graph = Graph().approval("B", "bob").approval("A", "ann").line().approval("appeal", rule, **settings)
    case = Case(graph.edge("A", "appeal", edgeType=REJECTED).edge("appeal", "end")).approve("bob").reject("ann")
    assert case.approve(*voters).status == status
