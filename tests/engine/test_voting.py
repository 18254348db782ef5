"""The keys of an approval: modes, quorums, rejection, skips, timeouts and fields."""

from decimal import Decimal

import pytest

from signoff_core.model.errors import InvalidArgument, PermissionDenied, StateConflict
from signoff_core.model.specification import Frozen, FrozenForm
from tests.support.engine import Case
from tests.support.graphs import REJECTED, Graph, one_step

COUNTERSIGN = {"approvalMode": "countersign"}


@pytest.mark.parametrize(
    ("settings", "votes", "status"),
    [
        ({}, "+bob", "approved"),
        ({}, "-cat", "rejected"),
        ({"approvalMode": "any"}, "+cat", "approved"),
        ({"approvalMode": "any"}, "-bob", "rejected"),
        (COUNTERSIGN, "+cat +ann +bob", "approved"),
        (COUNTERSIGN, "+cat -ann", "rejected"),
        (COUNTERSIGN | {"minApprovals": 2}, "+ann +bob", "approved"),
        (COUNTERSIGN | {"minApprovals": 2}, "-ann +bob -cat", "rejected"),
        (COUNTERSIGN | {"minApprovals": 2}, "-ann -bob", "rejected"),
        (COUNTERSIGN | {"minApprovals": 1}, "-ann -bob +cat", "approved"),
        (COUNTERSIGN | {"approveRatio": 33}, "+ann", "approved"),
        (COUNTERSIGN | {"approveRatio": 34}, "+ann +bob", "approved"),
        (COUNTERSIGN | {"approveRatio": Decimal("66.66")}, "-cat +ann +bob", "approved"),
        (COUNTERSIGN | {"approveRatio": Decimal("66.67")}, "+ann +bob -cat", "rejected"),
        ({"approvalMode": "sequential"}, "+ann +bob +cat", "approved"),
        ({"approvalMode": "sequential"}, "+ann -bob", "rejected"),
    ],
)
def test_a_step_is_settled_by_the_vote_that_decides_it_and_no_sooner(settings, votes, status):
    case = Case(one_step("ann,bob,cat", **settings))
    for vote in votes.split():
        assert case.status == "running"
        case.act(vote[1:], "approve" if vote[0] == "+" else "reject")
    assert (case.status, case.state.tasks) == (status, {})


def test_with_a_veto_one_rejection_decides_while_the_quorum_is_within_reach():
    graph = one_step("ann,bob,cat", approvalMode="countersign", minApprovals=2, veto=True)
    assert Case(graph).approve("ann").reject("bob").status == "rejected"
    assert Case(graph).approve("ann", "bob").status == "approved"


def test_a_sequential_step_asks_one_at_a_time_in_rule_order():
    case = Case(one_step("cat", assigneeRules=["user:ann,bob"], approvalMode="sequential"))
    with pytest.raises(StateConflict, match="waiting for cat"):
        case.approve("ann")
    assert [case.open, case.approve("cat").open, case.approve("ann").open] == [["A:cat"], ["A:ann"], ["A:bob"]]


def test_fewer_people_than_the_quorum_is_a_failure_never_a_lower_quorum():
    case = Case(one_step("role:finance", **COUNTERSIGN, minApprovals=3))
    assert (case.codes, case.open) == (["TOO_FEW_ASSIGNEES"], [])


@pytest.mark.parametrize(("kind", "status"), [("auto-approve", "approved"), ("auto-reject", "rejected")])
def test_an_automatic_step_decides_and_says_so(kind, status):
    case = Case(Graph().node("A", "approval", approveType=kind).line())
    assert (case.status, case.events(f"node.{status}")[0].by) == (status, "automatic")


def test_a_rejection_follows_the_reject_policy():
    def after_sam(**settings):
        return Graph().approval("S", "sam").approval("A", "ann", **settings).line()

    with_edge = after_sam().approval("B", "bob").edge("A", "B", edgeType=REJECTED).edge("B", "end")
    assert Case(with_edge).approve("sam").reject("ann").open == ["B:bob"]
    assert Case(after_sam(rejectPolicy="end")).approve("sam").reject("ann").status == "rejected"
    assert Case(after_sam(rejectPolicy="return:S")).approve("sam").reject("ann").open == ["S:sam"]
    assert Case(after_sam(rejectPolicy="return:start")).approve("sam").reject("ann").open == ["start:stu"]
    with pytest.raises(PermissionDenied, match="does not allow rejecting"):
        Case(after_sam(rejectPolicy="forbid")).approve("sam").reject("ann")


def test_skip_when_passes_a_step_unless_it_was_returned_to():
    graph = Graph().approval("A", "ann", skipWhen="amount < 10").approval("B", "bob").line()
    assert Case(graph, {"amount": 10}).open == ["A:ann"]
    assert Case(graph, {}).codes == ["MISSING_FIELD"]
    case = Case(graph, {"amount": 9})
    assert (case.open, case.events("node.approved")[0].by) == (["B:bob"], "skip")
    assert case.do("bob", "return", target="A").open == ["A:ann"]


@pytest.mark.parametrize(
    ("policy", "between", "asked"),
    [
        ("ask", "ann", ["C:ann", "C:cat"]),
        ("skip", "bob", ["C:cat"]),
        ("skip-adjacent", "bob", ["C:ann", "C:cat"]),
        ("skip-adjacent", "ann", ["C:cat"]),
    ],
)
def test_repeat_approver_fills_in_one_persons_vote(policy, between, asked):
    graph = Graph().approval("A", "ann").approval("B", between)
    graph.approval("C", "ann,cat", **COUNTERSIGN, repeatApprover=policy)
    assert Case(graph.line()).approve("ann", between).open == asked


def test_a_skip_never_rests_on_a_rejection_or_on_a_task_that_somebody_else_decided():
    graph = Graph().approval("A", "ann,bob,cat", **COUNTERSIGN, minApprovals=1)
    graph.approval("B", "ann,bob,cat", **COUNTERSIGN, repeatApprover="skip")
    assert Case(graph.line()).reject("ann").approve("bob").open == ["B:ann", "B:cat"]


def test_a_skip_never_rests_on_an_approval_from_before_a_return():
    graph = Graph().approval("A", "ann").approval("B", "bob").approval("C", "ann", repeatApprover="skip")
    case = Case(graph.approval("D", "dan").line()).approve("ann", "bob")
    assert case.open == ["D:dan"]
    assert case.do("dan", "return", target="B").approve("bob").open == ["C:ann"]


@pytest.mark.parametrize(("action", "status"), [("approve", "approved"), ("reject", "rejected")])
def test_a_timeout_decides_when_it_is_due_and_not_before(action, status):
    case = Case(one_step("ann,bob", **COUNTERSIGN, timeoutMinutes=60, timeoutAction=action)).approve("ann")
    assert case.pass_minutes(59).status == "running"
    assert case.pass_minutes(1).status == status
    assert [(event.assignee, event.reason) for event in case.events("task.cancelled")] == [("bob", "timeout")]


@pytest.mark.parametrize(("settings", "count"), [({}, 1), ({"maxReminders": 3}, 3)])
def test_reminders_go_to_those_who_can_act_up_to_their_number(settings, count):
    case = Case(one_step("ann,bob", approvalMode="sequential", timeoutMinutes=10, **settings))
    for _ in range(5):
        case.pass_minutes(10)
    assert ([event.assignee for event in case.events("task.reminded")], case.open) == (["ann"] * count, ["A:ann"])


def escalating(to, **settings):
    return Case(one_step("ann,bob", timeoutMinutes=10, timeoutAction="escalate", escalateTo=to, **settings))


@pytest.mark.parametrize(("action", "status"), [("approve", "approved"), ("reject", "rejected")])
def test_an_escalated_step_is_decided_by_the_first_of_those_it_went_to(action, status):
    case = escalating("role:finance", **COUNTERSIGN).approve("ann").pass_minutes(10)
    assert case.pass_minutes(1000).open == ["A:fay", "A:fred"]
    assert case.do("fred", action).status == status


def test_escalating_to_nobody_is_an_incident_even_where_an_empty_step_would_approve():
    assert escalating("role:none", emptyAssignee="approve").pass_minutes(10).codes == ["NO_ASSIGNEE"]


def test_each_visit_has_its_own_timeout():
    graph = Graph().approval("A", "ann", timeoutMinutes=10, timeoutAction="reject").approval("B", "bob").line()
    case = Case(graph).pass_minutes(9).approve("ann").do("bob", "return", target="A")
    assert case.pass_minutes(9).open == ["A:ann"]
    assert case.pass_minutes(1).status == "rejected"


PERMISSIONS = {"note": "write", "address": "write", "code": "required", "amount": "read", "salary": "hidden"}


def editing():
    schema = {"type": "object", "properties": {"note": {"type": "string"}}}
    data = {"amount": 5, "salary": 9, "note": "n", "address": {"city": "Oslo", "zip": "1"}}
    return Case(one_step(fieldPermissions=PERMISSIONS), data, schema=schema)


def test_a_decisions_data_is_a_merge_patch():
    case = editing().approve("ann", data={"code": 0, "note": None, "address": {"zip": "2"}})
    assert case.data == {"amount": 5, "salary": 9, "code": 0, "address": {"city": "Oslo", "zip": "2"}}


@pytest.mark.parametrize(
    ("patch", "error", "cause"),
    [
        ({"code": 1, "amount": 6}, PermissionDenied, "amount"),
        ({"code": 1, "salary": 9}, PermissionDenied, "salary"),
        ({"code": 1, "unnamed": 1}, PermissionDenied, "unnamed"),
        ({"code": 1, "note": 5}, InvalidArgument, "note"),
        ({"code": ""}, InvalidArgument, "code"),
        ({}, InvalidArgument, "code"),
    ],
)
def test_field_permissions_and_the_schema_bind_an_approval(patch, error, cause):
    with pytest.raises(error, match=cause):
        editing().approve("ann", data=patch)


def test_a_required_field_is_not_needed_to_reject():
    assert editing().reject("ann").status == "rejected"


def with_form():
    form = {
        "type": "object",
        "required": ["grade"],
        "properties": {"grade": {"type": "integer"}, "why": {"default": "-"}},
    }
    schema = {"type": "object", "properties": {"amount": {}}, "additionalProperties": False}
    frozen = Frozen(forms={"review": FrozenForm("review", 1, form)})
    return Case(one_step(formDefinitionId="review"), {"amount": 1}, frozen=frozen, schema=schema)


def test_a_step_form_is_merged_into_the_data_with_its_defaults():
    assert with_form().approve("ann", data={"grade": 3}).data == {"amount": 1, "grade": 3, "why": "-"}
    assert with_form().reject("ann", data={"why": "dear"}).data == {"amount": 1, "why": "dear"}


@pytest.mark.parametrize(
    ("action", "patch"), [("approve", {}), ("approve", {"grade": "A"}), ("reject", {"grade": "A"})]
)
def test_what_does_not_fit_a_step_form_is_refused(action, patch):
    with pytest.raises(InvalidArgument, match="grade"):
        with_form().act("ann", action, data=patch)


@pytest.mark.parametrize(
    ("action", "arguments"),
    [
        ("approve", {}),
        ("reject", {}),
        ("return", {"target": "start"}),
        ("add-signers", {"users": ["bob"], "position": "after"}),
    ],
)
def test_comment_required_covers_every_way_of_deciding(action, arguments):
    case = Case(one_step(commentRequired=True))
    with pytest.raises(InvalidArgument, match="comment"):
        case.act("ann", action, comment=" ", **arguments)
    assert "A:ann" not in case.do("ann", action, comment="Why", **arguments).open


def test_actions_takes_away_what_it_does_not_list_but_never_the_way_back():
    case = Case(one_step(actions=["approve", "delegate"]))
    assert case.offered("ann") == ["approve", "delegate"]
    with pytest.raises(PermissionDenied, match="does not allow reject"):
        case.reject("ann")
    assert case.do("ann", "delegate", user="bob").do("bob", "resolve").open == ["A:ann"]
