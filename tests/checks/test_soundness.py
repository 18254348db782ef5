import pytest

from signoff_core.checks.soundness.budget import Budget
from signoff_core.checks.soundness.lanes import Lanes
from signoff_core.checks.soundness.machine import Machine
from signoff_core.checks.soundness.net import Net
from signoff_core.checks.soundness.proof import SEARCH_EFFORT
from signoff_core.checks.soundness.search import Search
from tests.checks.random_graphs import draw
from tests.checks.sketch import check, found

PAST = {"delayMinutes": None, "targetTime": "2020-01-01T00:00:00Z"}


def wide(branch, count=30):
    """A fork after A0 whose branches, numbered in place of #, each lead to J."""
    return " ".join(["S>A0>F", *(branch.replace("#", str(n)) for n in range(1, count + 1)), "J>E"])


SOUND = {
    "a fork with its join": ("S>F>A1,A2>J>E", {}),
    "branches that end apart": ("S>F>A1,A2>E", {}),
    "arms that meet before the join": ("S>F>G,A1 G>A2,A3>C>J A1>J>E", {}),
    "a branch that goes back to before the fork": ("S>A0>F>A1,A2>J>E A1!A0", {}),
    "a branch that returns to the start": ("S>F>A1,A2>J>E", {"A1": {"rejectPolicy": "return:S"}}),
    "a branch that goes back to the fork": ("S>F>A1,A2>J>E A1!F", {}),
    "a loop inside one branch": ("S>F>A1,A3 A1>A2>J A3>J>E A2!A1", {}),
    "going back to a join": ("S>F>A1,A2>J>A3>E A3!J", {}),
    "a rejection that reaches a bare end": ("S>F>A1,A2>J>E A1!E", {}),
    "rejections that share a notice": ("S>F>A1,A2>J>C>E A1!C A2!C", {}),
    "a branch that reaches a rejected end": ("S>F>G,A1 G>X,J A1>J>E", {}),
    "an inner fork that goes back within its branch": ("S>F>A1,A4 A1>F2>A2,A3>J2>J A4>J>E A2!A1", {}),
    "a loop with two ways in": ("S>G>A1,A2>A3>E A3!A1", {}),
    "one branch run again after its join": ("S>F>A1,A2>J>A3>E A3!A1", {}),
    "a loop through a timer": ("S>G>E,T T>G", {}),
    "a loop through a worker": ("S>W>G>E,W", {}),
    "a loop back to a step that may be skipped": ("S>A>G>E,A", {"A": {"skipWhen": "x == 1"}}),
    "a loop back to the start": ("S>G>E,S", {}),
    "a loop whose approver is skipped only once": ("S>A0>C>A>G>E,C", {"A": {"repeatApprover": "skip"}}),
    "a loop whose join waits for a person": ("S>C>F>A,J A>J>G>E,C", {}),
    "a loop around a fork that rejects each time": ("S>G>A0,C0 A0>C0>F>A1,J A1>C A1!C>J>G2>E,A0", {}),
    "a rejection that no later decision follows": ("S>F0>A1,A2 A1>J0 A2>J0>E A1!F>C1,C2>J>E", {}),
}

UNSOUND = {
    "two arms straight into a join": ("S>F>G,A G>J,J A>J>E", {}, "DEADLOCK", "J"),
    "a choice closed by a join": ("S>G>A1,A2>J>E", {}, "DEADLOCK", "J"),
    "a branch that leaves by an approved end": ("S>F>G,A G>E,J A>J>E", {}, "DEADLOCK", "J"),
    "a rejection that reaches an approved end": ("S>F>A1,A2>J>E A1!Y", {}, "DEADLOCK", "J"),
    "a rejection that an approval replaces": ("S>F>A1,A2>J>E A1!A3>E", {}, "DEADLOCK", "J"),
    "a rejection replaced on the way back": ("S>F>A1,A2>J>E A1!G>E,A3 A3>G", {}, "DEADLOCK", "J"),
    "a rejection that a join drops": ("S>F0>A1,A2>J0>E A1!F>O,C>J>E", {}, "DEADLOCK", "J0"),
    "a join that waits for an edge never taken": ("S>G>J,N N>J>E N!X", {}, "DEADLOCK", "J"),
    "a fork closed by a step": ("S>F>A1,A2>A3>E", {}, "RUNS_TWICE", "A3"),
    "two branches on one in-edge": ("S>F>A1,A2,A3 A1,A2>C>J A3>J>E", {}, "RUNS_TWICE", "J"),
    "a back edge that a join seals": ("S>F>A1,A4 A1>F2>A2,A3 A2>J A4>J>E A3>E A3!A1", {}, "SEALED_TARGET", "A3"),
    "a return that a join seals": (
        "S>F>A1,A4 A1>F2>A2,A3 A2>J A4>J>E A3>E",
        {"A3": {"rejectPolicy": "return:A1"}},
        "SEALED_TARGET",
        "A3",
    ),
    "a seal that overtakes an incident": ("S>F>A1,J A1>F2>G,J G>A1,E J>E", {}, "SEALED_TARGET", "G"),
    "a loop of automatic steps": ("S>C>G>E,C", {}, "ENDLESS_LOOP", "C"),
    "a loop through a zero delay": ("S>G>E,T T>G", {"T": {"delayMinutes": 0}}, "ENDLESS_LOOP", "G"),
    "a loop through a fixed time": ("S>G>E,T T>G", {"T": PAST}, "ENDLESS_LOOP", "G"),
    "a loop through a skipped step": ("S>G>E,A A>G", {"A": {"skipWhen": "x == 1"}}, "ENDLESS_LOOP", "G"),
    "a loop through a step for nobody": ("S>C>A>E A!C", {"A": {"emptyAssignee": "reject"}}, "ENDLESS_LOOP", "C"),
    "a loop through one's own approval": ("S>G>E,A A>G", {"A": {"selfApproval": "skip"}}, "ENDLESS_LOOP", "G"),
    "a loop that an incident keeps from its end": ("S>O>F>C,O C>X", {}, "ENDLESS_LOOP", "F"),
    "a loop through a join": ("S>C>F>C1,C2>J>G>E,C", {}, "ENDLESS_LOOP", "C"),
    "an end that only an incident would let a run reach": ("S>F>A,C A>E C>S", {}, "CANNOT_FINISH", "S"),
    "a branch that always goes back": ("S>F>W,T W>E T>F", {}, "CANNOT_FINISH", "T"),
}


@pytest.mark.parametrize("case", SOUND)
def test_a_sound_graph_publishes(case):
    text, data = SOUND[case]
    assert check(text, **data).problems == []


@pytest.mark.parametrize("case", UNSOUND)
def test_an_unsound_graph_is_refused_with_a_run_that_goes_wrong(case):
    text, data, code, node = UNSOUND[case]
    (problem,) = check(text, **data).problems
    assert (problem.code, problem.node_id) == (code, node)
    assert problem.path[0] == "S"
    assert node in problem.path


def test_a_deadlock_names_the_edge_that_stays_empty():
    (problem,) = check("S>F>G,A G>J,J A>J>E").problems
    assert problem.path == ["S", "F", "G", "J", "A", "J"]
    assert problem.edge_id in ("G_J", "G_J_")


def test_separate_faults_are_reported_together():
    report = check("S>G0>G1,C G1>A1,A2>J>E C>G2>E,C")
    assert {problem.code for problem in report.problems} == {"DEADLOCK", "ENDLESS_LOOP"}


def test_a_deadlock_is_reported_beside_other_problems():
    report = check("S>G>A1,A2>J>E A3>E", A1={"assigneeRule": None})
    assert sorted(found(report.problems)) == [("DEADLOCK", "A2_J"), ("MISSING_SETTING", "A1"), ("UNREACHABLE", "A3")]


@pytest.mark.parametrize(
    "branch",
    [
        "F>A1_#>G_#>A2_#,A3_#>C_#>J A2_#!A1_# A3_#!A0",
        "F>A_#>J A_#!C>E",
        "F>A_#>J A_#!T_#>E",
        "F>A1_#>F_#>A2_#,A3_#>J_#>J A2_#!A1_# A3_#!S",
        "F>G_#>A1_#,A2_#>A3_#>J A3_#!A1_#",
    ],
)
def test_thirty_branches_are_proved_without_a_search(branch):
    text = " ".join(dict.fromkeys(wide(branch).replace("!C>E", "!C C>E").split()))
    assert check(text).problems == []


@pytest.mark.parametrize(
    ("extra", "code"),
    [
        ("F>G>J,J", "DEADLOCK"),
        ("F>A1,A2>A3>J", "RUNS_TWICE"),
        ("F>A1>F2>A2,J A2>E A2!A1", "SEALED_TARGET"),
        ("F>C>G>J,C", "ENDLESS_LOOP"),
    ],
)
def test_a_fault_in_one_of_thirty_branches_is_shown(extra, code):
    (problem,) = check(f"{wide('F>A1_#>A2_#>J A2_#!A1_#')} {extra}").problems
    assert problem.code == code
    assert problem.path


def two_ways_in(branch, count):
    return wide(branch, count).replace("S>A0>F", "S>G>A8,A0 A8>A0>F").replace("J>E", "J>A9>E A9!A8")


@pytest.mark.parametrize(
    "text",
    [
        two_ways_in("F>A1_#>A2_#>A3_#>J", 12),
        two_ways_in("F>A1_#>A2_#>A3_#>J A3_#!A1_# A2_#!A0", 6),
        wide("F>A_#>J").replace("J>E", "J>A9>E A9!A_1"),
    ],
    ids=["plain branches", "branches that go back", "one branch run again"],
)
def test_many_branches_in_a_loop_with_two_ways_in_are_proved(text):
    assert check(text).problems == []


def test_a_fault_in_the_last_of_those_branches_is_shown():
    (problem,) = check(two_ways_in("F>A1_#>A2_#>A3_#>J", 12) + " A3_12!Y").problems
    assert (problem.code, problem.edge_id) == ("DEADLOCK", "A3_12_J")


def test_a_graph_that_cannot_be_decided_is_refused():
    (problem,) = check(two_ways_in("F>F_#>A1_#,A2_#>J_#>J", 30)).problems
    assert problem.code == "TOO_COMPLEX"


def test_a_very_long_graph_needs_no_deep_recursion():
    assert check("S>" + ">".join(f"A{n}" for n in range(1500)) + ">E").analysis.steps == 1500


def test_holding_branches_still_loses_no_fault():
    compared = 0
    for seed in range(150):
        net = Net(draw(seed)[1].process)
        machine, budget = Machine(net, incidents=True), Budget(SEARCH_EFFORT)
        if Search(machine, machine.first, [], lanes=Lanes(net, budget)).run(budget) is None:
            assert Search(machine, machine.first, []).run(budget) is None, seed
            compared += 1
    assert compared > 30
