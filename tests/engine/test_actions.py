"""Claiming, passing on and adding signers."""

import pytest

from signoff_core.model.errors import InvalidArgument, PermissionDenied, StateConflict
from tests.support.engine import Case
from tests.support.graphs import one_step


def countersign(rule="ann,bob", **settings):
    return Case(one_step(rule, approvalMode="countersign", **settings))


def add(case, owner, position, *users):
    return case.do(owner, "add-signers", position=position, users=users)


def test_a_claim_takes_the_task_off_the_others_until_it_is_released():
    case = Case(one_step("ann,bob")).do("ann", "claim")
    assert (case.open, case.offered("bob")) == (["A:ann"], ["copy"])
    for action in ("approve", "claim"):
        with pytest.raises(StateConflict, match="waiting for ann"):
            case.act("bob", action)
    assert case.do("ann", "release").open == ["A:ann", "A:bob"]
    with pytest.raises(StateConflict, match="not claimed"):
        case.act("ann", "release")


@pytest.mark.parametrize("mode", ["any", "countersign", "sequential"])
def test_only_a_single_step_is_claimed(mode):
    with pytest.raises(PermissionDenied, match="single"):
        Case(one_step("ann,bob", approvalMode=mode)).act("ann", "claim")


def test_a_transfer_moves_the_vote_for_good():
    case = countersign().do("ann", "transfer", user="cat")
    assert case.open == ["A:bob", "A:cat"]
    assert case.approve("bob", "cat").status == "approved"


def test_a_transfer_keeps_the_claim_and_the_place_in_the_order():
    assert Case(one_step("ann,bob")).do("ann", "claim").do("ann", "transfer", user="cat").open == ["A:cat"]
    case = Case(one_step("ann,bob", approvalMode="sequential")).do("ann", "transfer", user="cat")
    assert [case.open, case.approve("cat").open] == [["A:cat"], ["A:bob"]]


@pytest.mark.parametrize(
    ("user", "error", "cause"),
    [
        ("ann", InvalidArgument, "already has a vote"),
        ("bob", InvalidArgument, "already has a vote"),
        ("cat", InvalidArgument, "already has a vote"),
        ("ghost", InvalidArgument, "unknown"),
        ("gone", InvalidArgument, "inactive"),
        ("stu", PermissionDenied, "excludes the starter"),
    ],
)
@pytest.mark.parametrize("position", [None, "before", "after", "alongside"])
def test_a_vote_goes_only_to_one_who_may_have_it_and_has_none(user, error, cause, position):
    case = countersign("ann,bob,cat").approve("cat")
    with pytest.raises(error, match=cause):
        add(case, "ann", position, user) if position else case.act("ann", "transfer", user=user)


def test_a_lent_task_comes_back_one_link_at_a_time():
    case = Case(one_step()).do("ann", "delegate", user="bob").do("bob", "delegate", user="cat")
    assert (case.open, case.offered("cat")) == (["A:cat"], ["delegate", "resolve", "copy"])
    with pytest.raises(InvalidArgument, match="already waiting"):
        case.act("cat", "delegate", user="ann")
    with pytest.raises(StateConflict, match="waiting for cat"):
        case.approve("ann")
    assert [case.do("cat", "resolve").open, case.do("bob", "resolve").open] == [["A:bob"], ["A:ann"]]


@pytest.mark.parametrize(
    ("action", "arguments"),
    [
        ("approve", {}),
        ("reject", {}),
        ("return", {"target": "start"}),
        ("transfer", {"user": "cat"}),
        ("add-signers", {"users": ["cat"], "position": "after"}),
    ],
)
def test_a_borrower_cannot_decide(action, arguments):
    with pytest.raises(PermissionDenied, match="only lent"):
        Case(one_step()).do("ann", "delegate", user="bob").act("bob", action, **arguments)


def test_signers_before_all_approve_first_and_then_the_owner_decides():
    case = add(Case(one_step()), "ann", "before", "bob", "cat")
    assert [case.open, case.approve("cat").open, case.approve("bob").open] == [["A:bob", "A:cat"], ["A:bob"], ["A:ann"]]
    assert case.approve("ann").status == "approved"


def test_with_signers_after_the_owners_vote_counts_once_they_approve():
    case = add(Case(one_step()), "ann", "after", "bob", "cat")
    assert case.approve("bob").open == ["A:cat"]
    assert case.approve("cat").status == "approved"
    assert [event.assignee for event in case.events("task.approved")] == ["bob", "cat", "ann"]


@pytest.mark.parametrize("position", ["before", "after"])
def test_a_signers_rejection_is_the_owners_one_vote(position):
    case = add(countersign("ann,bob,cat", minApprovals=2), "ann", position, "dan", "eve").reject("dan")
    assert case.open == ["A:bob", "A:cat"]
    assert [(event.assignee, event.actor) for event in case.events("task.rejected")] == [("dan", "dan"), ("ann", "dan")]
    assert case.approve("bob", "cat").status == "approved"


def test_a_signers_approval_is_no_vote_of_its_own():
    case = add(countersign(minApprovals=2), "ann", "before", "dan", "eve").approve("dan", "eve", "bob")
    assert case.open == ["A:ann"]


def test_signers_may_add_signers():
    case = add(add(Case(one_step()), "ann", "after", "bob"), "bob", "before", "cat")
    assert case.approve("cat").open == ["A:bob"]
    assert add(case, "bob", "after", "dan").approve("dan").status == "approved"


@pytest.mark.parametrize(
    ("mode", "voters"),
    [
        ("any", ["cat", "ann"]),
        ("single", ["ann", "cat"]),
        ("single", ["cat", "bob"]),
        ("countersign", ["ann", "bob", "cat"]),
        ("sequential", ["ann", "cat", "bob"]),
    ],
)
def test_the_adders_vote_counts_once_the_signers_alongside_have_approved_too(mode, voters):
    case = add(Case(one_step("ann,bob", approvalMode=mode)), "ann", "alongside", "cat")
    assert case.approve(*voters[:-1]).status == "running"
    assert case.approve(voters[-1]).status == "approved"


@pytest.mark.parametrize(
    ("position", "result"),
    [("before", ("running", ["A:ann"])), ("alongside", ("running", ["A:ann"])), ("after", ("approved", []))],
)
def test_removing_signers_settles_the_step_again_at_once(position, result):
    case = add(countersign("ann"), "ann", position, "bob", "cat").approve("bob").do("cat", "delegate", user="dan")
    case.act("ann", "remove-signers", users=["cat"])
    assert (case.status, case.open) == result


@pytest.mark.parametrize("user", ["bob", "cat", "eve", "ann"])
def test_only_ones_own_signers_who_have_not_voted_are_removed(user):
    case = add(add(countersign(), "ann", "alongside", "cat", "dan"), "bob", "alongside", "eve").approve("cat")
    with pytest.raises(PermissionDenied if user == "eve" else InvalidArgument, match=user):
        case.act("ann", "remove-signers", users=[user])


def test_one_who_added_nobody_may_not_remove_anothers_signer():
    with pytest.raises(PermissionDenied):
        add(countersign(), "ann", "alongside", "cat").act("bob", "remove-signers", users=["cat"])


def test_a_copy_changes_no_task():
    case = Case(one_step()).do("ann", "copy", users=["bob", "cat"], comment="See")
    assert (case.open, [event.user for event in case.events("instance.copied")]) == (["A:ann"], ["bob", "cat"])


@pytest.mark.parametrize(
    ("action", "arguments", "cause"),
    [
        ("transfer", {}, "needs user"),
        ("return", {}, "needs target"),
        ("add-signers", {"users": ["bob"]}, "needs position"),
        ("approve", {"user": "bob"}, "does not take user"),
        ("transfer", {"user": "bob", "data": {"a": 1}}, "does not take data"),
        ("add-signers", {"users": ["bob"], "position": "before", "data": {"a": 1}}, "Only the position after"),
    ],
)
def test_an_argument_is_never_missing_or_ignored(action, arguments, cause):
    with pytest.raises(InvalidArgument, match=cause):
        Case(one_step()).act("ann", action, **arguments)
