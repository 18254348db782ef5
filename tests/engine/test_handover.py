"""What becomes of a leaver's tasks."""

import pytest

from signoff_core.engine.handover import hand_over
from signoff_core.process.rules import FORMS, Strategy
from tests.support.engine import Case
from tests.support.graphs import one_step


def leave(case, leaver, successor=None):
    case.facts.update(leaver, active=False)
    return [result.outcome for result in case.command(lambda run: hand_over(run, leaver, successor, None))]


@pytest.mark.parametrize(
    ("rule", "position"),
    [("post:cfo", {"posts": ("cfo",)}), ("dept:finance", {"department": "finance"})],
)
def test_a_task_that_came_from_a_position_goes_to_its_new_holder(rule, position):
    case = Case(one_step(rule))
    case.facts.update("eve", **position)
    assert leave(case, "cfo", "ann") == ["worked-out"]
    assert {"A:eve", "A:cfo", "A:ann"} & set(case.open) == {"A:eve"}


def test_every_kind_of_rule_says_whether_it_is_worked_out_again():
    by_name = {strategy for strategy in Strategy if not FORMS[strategy].by_position}
    assert by_name == {
        "user",
        "starter",
        "starter-choice",
        "approver-choice",
        "field",
        "expr",
        "starter-managers-until",
    }


def test_a_task_that_named_the_person_needs_a_successor():
    case = Case(one_step())
    assert (leave(case, "ann"), case.open) == (["unresolved"], ["A:ann"])
    assert (leave(case, "ann", "bob"), case.open) == (["successor"], ["A:bob"])


def test_colleagues_who_already_have_the_task_carry_on():
    case = Case(one_step("role:finance")).do("fay", "claim")
    assert (leave(case, "fay"), case.open) == (["worked-out"], ["A:fred"])


def test_leaving_never_puts_the_quorum_out_of_reach():
    case = Case(one_step("role:finance", approvalMode="countersign", minApprovals=2))
    assert (leave(case, "fay", "ann"), case.open) == (["successor"], ["A:ann", "A:fred"])


@pytest.mark.parametrize("mode", ["single", "countersign", "sequential"])
@pytest.mark.parametrize("signed", [False, True])
def test_a_colleague_who_is_only_a_signer_does_not_make_the_last_vote_vanish(mode, signed):
    case = Case(one_step("post:cfo", approvalMode=mode)).do("cfo", "add-signers", position="before", users=["eve"])
    case.facts.update("eve", posts=("cfo",))
    case.approve(*["eve"] * signed)
    assert leave(case, "cfo", "ann") == ["successor"]
    assert case.approve(*["eve"] * (not signed)).open == ["A:ann"]


def test_a_borrowed_task_goes_back_to_its_lender():
    case = Case(one_step()).do("ann", "delegate", user="bob").do("bob", "delegate", user="cat")
    assert (leave(case, "bob"), case.open) == (["given-back"], ["A:ann"])


def test_a_leavers_pledge_does_not_vote_for_the_successor():
    case = Case(one_step()).do("ann", "add-signers", position="after", users=["bob"])
    leave(case, "ann", "cat")
    assert case.approve("bob").open == ["A:cat"]
