"""Whether a request that is under way can get stuck in another graph."""

from signoff_core.checks.soundness import Position, fault_from
from tests.checks.sketch import check

NUMBERS = {}


def at(path, *, join=None, **keys):
    """A token by the nodes of its path, where one name is always one visit."""
    names = path.split()
    visits = [(name, NUMBERS.setdefault(name, len(NUMBERS) + 1)) for name in names]
    return Position(join or names[-1], visits, f"{names[-1]}_{join}" if join else None, **keys)


def fault(text, *positions, **data):
    report = check(text, **data)
    assert report.problems == []
    return fault_from(report.process, positions)


def test_a_half_full_join_is_fine_while_its_other_branch_lives():
    assert fault("S>F>A1,A2 A1>J A2>A3>J>E", at("S F A1", join="J"), at("S F A2")) is None


def test_a_join_that_gains_a_branch_would_wait_for_ever():
    problem = fault("S>F>A1,A2,A3>J>E", at("S F A1", join="J"), at("S F A2"))
    assert (problem.code, problem.edge_id, problem.path) == ("DEADLOCK", "A3_J", ["J", "J"])


def test_two_branches_may_not_be_mapped_onto_one_line():
    assert fault("S>A1>A2>E", at("S A1"), at("S A2")).code == "RUNS_TWICE"
    assert fault("S>A1>E", at("S A1"), at("S A1")).code == "RUNS_TWICE"


def test_a_return_to_a_step_that_now_lies_inside_a_fork_is_a_fault():
    assert fault("S>F>A1,A2>J>A3>E", at("S A3")) is None
    assert fault("S>F>A1,A2>J>A3>E", at("S A1 A3")).code == "DEADLOCK"


def test_a_new_first_step_can_be_gone_back_to_by_an_edge_but_not_by_a_policy():
    assert fault("S>A0>A1>E A1!A0", at("S A1")) is None
    assert fault("S>A0>A1>E", at("S A1"), A1={"rejectPolicy": "return:A0"}).code == "INVALID_RETURN"


def test_going_back_to_a_step_never_passed_does_not_cancel_the_other_branch():
    assert fault("S>A0>F>A2,A1>J>E A1!A0", at("S A1"), at("S A2")).code == "RUNS_TWICE"


def test_a_carried_rejection_decides_whether_an_end_stops_the_request():
    graph = "S>F>A1,A2>J>E A1!T>E"
    assert fault(graph, at("S F A1 T", rejections=[9]), at("S F A2")) is None
    assert fault(graph, at("S F A1 T"), at("S F A2")).code == "DEADLOCK"


def test_thirty_branches_move_to_a_graph_with_more_steps_before_and_after_them():
    branches = " ".join(f"F>G{n}>A1_{n},A2_{n}>A3_{n}>J A3_{n}!S" for n in range(30))
    waiting = [at(f"S F G{n} A2_{n}") for n in range(20)]
    done = [at(f"S F G{n} A1_{n} A3_{n}", join="J") for n in range(20, 30)]
    assert fault(f"S>A0>F {branches} J>A9>E", *waiting, *done) is None
