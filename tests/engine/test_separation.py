"""Separation of duties holds against every way of gaining a vote."""

import pytest

from signoff_core.engine import incidents
from signoff_core.engine.actions import passing
from signoff_core.engine.handover import hand_over
from signoff_core.model.errors import PermissionDenied
from signoff_core.model.people import Absence
from tests.support.engine import NOW, Case
from tests.support.graphs import Graph, forked


@pytest.fixture(params=["distinct", "role:finance", "user:fay", "field:payee"])
def barred(request):
    """Gives a request that reaches B, where fay may not decide: she has decided A, or a rule excludes her."""

    def reach_b(rule="bob", prepare=lambda facts: None, **settings):
        distinct = request.param == "distinct"
        first, separation = ("fay", {"distinct": [["A", "B"]]}) if distinct else ("ann", {"exclude": [request.param]})
        graph = Graph().approval("A", first).approval("B", rule, **settings).line()
        case = Case(graph, {"payee": "fay"}, settings={"separation": separation})
        prepare(case.facts)
        return case.approve(first)

    return reach_b


def refused():
    return pytest.raises(PermissionDenied, match="Separation of duties bars 'fay'")


def test_against_the_steps_own_rules(barred):
    case = barred("fay,bob")
    assert (case.open, case.events("assignee.left_out")[0].reason) == (["B:bob"], "separation")


def test_against_a_fallback_and_a_filled_in_vote(barred):
    assert barred("role:none", emptyAssignee="user:fay").codes == ["NO_ASSIGNEE"]
    assert barred("fay", repeatApprover="skip").codes == ["NO_ASSIGNEE"]


@pytest.mark.parametrize("action", ["transfer", "delegate"])
def test_against_transfer_and_delegation(barred, action):
    with refused():
        barred().act("bob", action, user="fay")


def test_against_a_loan_that_is_lent_on(barred):
    with refused():
        barred().do("bob", "delegate", user="cat").act("cat", "delegate", user="fay")


@pytest.mark.parametrize("position", ["before", "after", "alongside"])
def test_against_added_signers(barred, position):
    with refused():
        barred().act("bob", "add-signers", position=position, users=["cat", "fay"])


def test_against_deputies(barred):
    def send_away(facts):
        facts.update("bob", absences=(Absence("1", "fay", NOW, NOW + 1),))

    assert barred(prepare=send_away).open == ["B:bob"]


def test_against_escalation(barred):
    case = barred(timeoutMinutes=1, timeoutAction="escalate", escalateTo="user:fay,cat")
    assert case.pass_minutes(1).open == ["B:cat"]


def test_against_reassignment(barred):
    case = barred()
    with refused():
        case.command(lambda run: passing.reassign(run, case.task_of("bob"), "fay", "ceo"))


def test_against_assigning_an_incident(barred):
    with refused():
        barred("role:none").command(lambda run: incidents.assign(run, run.state.tokens[0], "ceo", ["fay"]))


def test_against_a_successor(barred):
    case = barred()
    [result] = case.command(lambda run: hand_over(run, "bob", "fay", None))
    assert (result.outcome, case.open) == ("unresolved", ["B:bob"])
    assert "Separation" in str(result.reason)


def test_against_a_new_holder_of_the_leavers_post(barred):
    case = barred("post:cfo")
    case.facts.update("fay", posts=("cfo",))
    case.command(lambda run: hand_over(run, "cfo", "cat", None))
    assert case.open == ["B:cat"]


def apart(*nodes):
    return {"separation": {"distinct": [list(nodes)]}}


def test_against_recalling_an_approval_to_decide_the_other_step():
    graph = Graph().approval("A", "fay,ann").approval("B", "fay,bob").line()
    assert Case(graph, settings=apart("A", "B")).approve("fay").recall("fay").approve("ann").open == ["B:bob"]


def test_against_recalling_after_joining_an_excluded_role():
    graph = Graph().approval("A", "fay").approval("B", "bob").line()
    case = Case(graph, settings={"separation": {"exclude": ["role:buyer"]}}).approve("fay")
    case.facts.update("fay", roles=("buyer",))
    with refused():
        case.recall("fay")


def test_against_naming_oneself_in_an_excluding_field_while_approving():
    graph = Graph().approval("A", "fay", fieldPermissions={"payee": "write"}).line()
    with refused():
        Case(graph, {"payee": "eve"}, settings={"separation": {"exclude": ["field:payee"]}}).approve(
            "fay", data={"payee": "fay"}
        )


def test_against_deciding_the_earlier_step_after_going_back():
    graph = Graph().approval("A", "fay,ann").approval("B", "fay", rejectPolicy="return:A").line()
    assert Case(graph, settings=apart("A", "B")).approve("ann").reject("fay").open == ["A:ann"]


@pytest.mark.parametrize("position", ["before", "after"])
def test_an_added_signer_has_decided_the_step(position):
    case = Case(Graph().approval("A", "ann").approval("B", "fay,bob").line(), settings=apart("A", "B"))
    case.do("ann", "add-signers", position=position, users=["fay"]).approve("fay")
    assert (case.approve("ann") if position == "before" else case).open == ["B:bob"]


@pytest.mark.parametrize(
    ("action", "arguments"), [("approve", {}), ("reject", {}), ("add-signers", {"position": "after", "users": ["dan"]})]
)
def test_one_who_holds_two_parallel_steps_decides_only_the_first(action, arguments):
    case = Case(forked(assigneeRules=["user:fay"]), settings=apart("A", "B")).approve("sam")
    case.do("ann", "transfer", user="fay").approve("fay", node="A")
    with refused():
        case.act("fay", action, **arguments)
    assert not {"approve", "reject"} & set(case.offered("fay"))
