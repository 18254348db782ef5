"""What a request keeps when it moves, and what it takes from the new version."""

from signoff_core.engine.actions import returning
from signoff_core.engine.steps import work
from tests.migration.moves import line, move
from tests.support.engine import NOW, Case
from tests.support.graphs import Graph, forked

ALL = {"approvalMode": "countersign"}


def fork(left, right):
    graph = Graph().parallel("F", "J")
    for branch in (left, right):
        for node_id, _, user in (step.partition(":") for step in branch):
            graph.approval(node_id, user)
        graph.chain("F", *(step.partition(":")[0] for step in branch), "J")
    return graph.edge("start", "F").edge("J", "end")


def test_votes_and_tasks_follow_a_renamed_step():
    case = Case(line("A:ann,bob", A=ALL)).approve("ann")
    move(case, line("X:ann,bob", "Y:cat", X=ALL), {"A": "X"})
    assert case.open == ["X:bob"]
    assert case.approve("bob").open == ["Y:cat"]


def test_two_steps_can_swap_ids():
    case = Case(line("A:ann", "B:bob")).approve("ann")
    move(case, line("B:ann", "A:bob"), {"A": "B", "B": "A"})
    assert case.open == ["A:bob"]
    assert case.approve("bob").status == "approved"


def test_a_half_full_join_is_kept_though_every_id_changes():
    case = Case(forked()).approve("sam", "ann")
    move(case, fork(["L:ann"], ["R:bob"]), {"fork": "F", "join": "J", "A": "L", "B": "R"})
    assert case.open == ["R:bob"]
    assert case.approve("bob").status == "approved"


def test_a_branch_that_has_reached_the_join_stays_there_when_it_is_lengthened_or_shortened():
    for left in (["A:ann", "B:bob", "N:eve"], ["A:ann"]):
        case = Case(fork(["A:ann", "B:bob"], ["C:cat"])).approve("ann", "bob")
        assert move(case, fork(left, ["C:cat"])).approve("cat").status == "approved"


def test_a_dropped_step_can_no_longer_be_returned_to():
    case = move(Case(line("A:ann", "B:bob", "C:cat")).approve("ann", "bob"), line("A:ann", "C:cat"))
    assert list(returning.targets(case.run(), case.task_of("cat"))) == ["start", "A"]
    case.act("cat", "return", target="A")
    assert case.approve("ann", "cat").status == "approved"


def test_a_passed_step_that_now_lies_ahead_is_asked_again_and_undoes_nothing():
    case = move(Case(line("A:ann", "B:bob")).approve("ann"), line("B:bob", "A:ann"))
    assert case.approve("bob", "ann").status == "approved"
    assert not case.events("instance.returned")


def test_a_timer_keeps_its_time():
    case = Case(Graph().node("T", "timer", delayMinutes=10).line()).pass_minutes(4)
    move(case, Graph().node("U", "timer", delayMinutes=99).approval("A", "ann").line(), {"T": "U"})
    assert (case.pass_minutes(5).open, case.pass_minutes(1).open) == ([], ["A:ann"])


def test_a_new_timeout_counts_from_the_move_and_a_removed_one_never_fires():
    timed = line("A:ann", A={"timeoutMinutes": 10, "timeoutAction": "reject"})
    case = move(Case(line("A:ann")).pass_minutes(60), timed)
    assert (case.pass_minutes(9).status, case.pass_minutes(1).status) == ("running", "rejected")
    assert not move(Case(timed), line("A:ann")).pass_minutes(60).events("timer.fired")


def test_the_deadline_is_the_new_versions_from_the_start():
    case = move(Case(line("A:ann"), timeout_ms=60_000), line("A:ann"), timeout_ms=180_000)
    assert (case.pass_minutes(2).status, case.pass_minutes(1).status) == ("running", "failed")


def test_a_lease_is_kept_and_unleased_work_goes_to_the_new_queue():
    old, new = (Graph().node(node_id, "task", queue=queue).line() for node_id, queue in (("W", "q"), ("X", "r")))
    assert move(Case(old), new, {"W": "X"}).state.tokens[0].work.queue == "r"
    case = Case(old)
    token = case.command(lambda run: work.lease(run, run.state.tokens[0].visit, "n"))
    move(case, new, {"W": "X"}).command(
        lambda run: work.complete(run, work.held(run, token.visit, token.work.lease), None)
    )
    assert case.status == "approved"


def test_an_incident_stays_open():
    case = Case(line("A:gone"))
    (incident,) = case.incidents
    assert move(case, line("X:ann"), {"A": "X"}).incidents == [incident]


def test_the_starters_choices_follow_their_step():
    case = Case(line("A:ann", "B:starter-choice"), assignees={"B": ["dan"]})
    assert move(case, line("A:ann", "X:starter-choice"), {"B": "X"}).approve("ann").open == ["X:dan"]


def test_the_new_mode_applies_at_once():
    assert move(Case(line("A:ann,bob", A=ALL)), line("A:ann,bob", A={"approvalMode": "sequential"})).open == ["A:ann"]
    case = Case(line("A:ann,bob", A=ALL)).approve("ann")
    assert move(case, line("A:ann,bob", A={"approvalMode": "any"})).state.ended_at == NOW


def test_those_who_have_decided_are_kept_apart_by_a_new_distinct_set():
    case = Case(line("A:ann", "B:bob")).approve("ann")
    move(case, line("X:ann", "B:bob", "C:ann,cat"), {"A": "X"}, settings={"separation": {"distinct": [["X", "C"]]}})
    assert case.approve("bob").open == ["C:cat"]


def test_new_defaults_are_filled_in():
    schema = {"type": "object", "required": ["unit"], "properties": {"unit": {"type": "string", "default": "EUR"}}}
    assert move(Case(line("A:ann"), {"amount": 1}), line("A:ann"), schema=schema).data == {"amount": 1, "unit": "EUR"}
