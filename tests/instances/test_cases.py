"""Faults that other engines have had, one test for each, through the API.

Those that publishing, records, subscribers and grants rule out are tested with those parts.
"""

from datetime import UTC, datetime
from decimal import Decimal

import pytest

from signoff_core.model.times import to_ms
from tests.host.races import at_once, race_countersigners
from tests.instances.helpers import begin, codes, deliver, inbox, resolve, status
from tests.support.graphs import REJECTED, Graph, forked, one_step


def test_nothing_returns_into_a_joined_branch_and_returning_before_the_fork_reopens_both(site):
    request = begin(site, forked())
    site.approve(request, "sam", "ann", "bob")
    assert site.by("cat").get(f"/v1/tasks/{site.task_id(request, 'cat')}").data["return_targets"] == ["start", "S"]
    assert site.act(request, "cat", "return", target="A").refusal == (400, "INVALID_ARGUMENT")
    assert site.act(request, "cat", "return", target="S").status == 200
    site.approve(request, "sam")
    assert site.open_tasks(request) == ["A:ann", "B:bob"]


@pytest.mark.parametrize("joined", [False, True], ids=["both open", "one at the join"])
@pytest.mark.parametrize("drawn", [False, True], ids=["return", "rejected edge"])
def test_going_back_out_of_a_branch_cancels_both_and_empties_the_join(site, drawn, joined):
    graph = forked(assigneeRules=["user:dan"], approvalMode="countersign")
    request = begin(site, graph.edge("B", "S", edgeType=REJECTED) if drawn else graph)
    site.approve(request, "sam", *["ann"] * joined)
    answer = site.act(request, "bob", "reject") if drawn else site.act(request, "bob", "return", target="S")
    assert [task["assignee"] for task in answer.data["instance"]["tasks"]] == ["sam"]
    assert [len(inbox(site, user)) for user in ("sam", "ann", "bob", "dan")] == [1, 0, 0, 0]
    site.approve(request, "sam", "bob", "dan")
    assert site.open_tasks(request) == ["A:ann"]
    site.approve(request, "ann")
    assert site.open_tasks(request) == ["C:cat"]


def test_returning_to_a_countersign_asks_every_approver_again(site):
    request = begin(site, Graph().approval("A", "ann,cat,dan", approvalMode="countersign").approval("B", "bob").line())
    site.approve(request, "ann", "cat", "dan")
    site.act(request, "bob", "return", target="A")
    assert site.open_tasks(request) == ["A:ann", "A:cat", "A:dan"]


def test_after_a_return_to_the_start_nothing_moves_until_the_starter_resubmits(site):
    request = begin(site, one_step(timeoutMinutes=5, timeoutAction="approve"))
    site.act(request, "ann", "return", target="start")
    site.pass_minutes(10_000)
    assert (site.open_tasks(request), [task["kind"] for task in inbox(site, "stu")]) == (["start:stu"], ["resubmit"])
    site.act(request, "stu", "resubmit")
    assert site.open_tasks(request) == ["A:ann"]


def test_fifty_countersigners_approve_at_the_same_moment(site):
    race_countersigners(site, 50)


def test_the_last_approvers_of_two_branches_approve_at_the_same_moment(site):
    request = begin(site, forked())
    tasks = site.approve(request, "sam")["tasks"]
    answers = at_once(lambda task: site.by(task["assignee"]).post(f"/v1/tasks/{task['id']}/approve", {}), tasks)
    assert ([answer.status for answer in answers], site.open_tasks(request)) == ([200, 200], ["C:cat"])


def test_a_signer_alongside_the_only_sequential_approver_comes_next_and_ends_the_step(site):
    request = begin(site, one_step(approvalMode="sequential"))
    site.act(request, "ann", "add-signers", position="alongside", users=["bob"])
    site.approve(request, "ann")
    assert site.open_tasks(request) == ["A:bob"]
    assert site.approve(request, "bob")["status"] == "approved"


@pytest.mark.parametrize(
    ("policy", "action", "outcome", "then"),
    [
        ("end", {"action": "reject"}, "rejected", ("rejected", [])),
        ("return:S", {"action": "reject"}, "rejected", ("running", ["S:sam"])),
        ("end", {"action": "return", "target": "S"}, "returned", ("running", ["S:sam"])),
    ],
)
def test_a_signer_before_who_rejects_or_returns_closes_both_tasks_truly(site, policy, action, outcome, then):
    request = begin(site, Graph().approval("S", "sam").approval("A", "ann", rejectPolicy=policy).line())
    site.approve(request, "sam")
    site.act(request, "ann", "add-signers", position="before", users=["bob"])
    site.act(request, "bob", action["action"], **{key: action[key] for key in action.keys() - {"action"}})
    assert (status(site, request), site.open_tasks(request)) == then
    for user in ("ann", "bob"):
        assert [(task["outcome"], task["closed_by"]) for task in inbox(site, user, "done")] == [(outcome, "bob")]
        assert inbox(site, user) == []


def test_two_of_three_approve_after_one_rejects(site):
    request = begin(site, one_step("ann,bob,cat", approvalMode="countersign", minApprovals=2))
    site.act(request, "ann", "reject")
    assert site.approve(request, "bob", "cat")["status"] == "approved"


@pytest.mark.parametrize("mode", ["single", "any", "countersign", "sequential"])
def test_a_step_with_nobody_is_an_incident_that_a_manager_assigns(site, mode):
    request = begin(site, one_step("role:none", approvalMode=mode))
    assert (status(site, request), codes(site, request)) == ("running", ["NO_ASSIGNEE"])
    assert resolve(site, request, "assign", users=["ann"]).data["instance"]["incidents"] == []
    assert site.approve(request, "ann")["status"] == "approved"


@pytest.mark.parametrize(
    ("starter", "fallback", "result"),
    [
        ("stu", None, ["A:mia"]),
        ("mia", None, ["A:lee"]),
        ("ceo", None, ["NO_ASSIGNEE"]),
        ("ann", None, ["NO_ASSIGNEE"]),
        ("ceo", "post:cfo", ["A:cfo"]),
    ],
)
def test_self_approval_leader_goes_up_a_level_and_never_approves_silently(site, starter, fallback, result):
    site.publish(one_step(starter, selfApproval="leader", emptyAssignee=fallback))
    request = site.start(starter=starter)
    assert site.open_tasks(request) + codes(site, request) == result


def test_a_repeat_approver_in_a_countersign_has_only_their_own_vote_filled_in(site):
    graph = Graph().approval("A", "ann").approval("B", "bob")
    request = begin(site, graph.approval("C", "ann,cat", approvalMode="countersign", repeatApprover="skip").line())
    site.approve(request, "ann", "bob")
    [skip] = site.history(request, "task.skipped")
    assert (site.open_tasks(request), skip["node_id"], skip["assignee"], skip["reason"]) == (
        ["C:cat"],
        "C",
        "ann",
        "repeat",
    )


@pytest.mark.parametrize(("amount", "asked"), [("1000.10", []), ("1000.100000000000000000001", ["A:ann"])])
def test_an_amount_compares_and_reads_back_exactly(site, amount, asked):
    graph = Graph().node("G", "condition").approval("A", "ann").chain("start", "G", "A", "end")
    request = begin(site, graph.edge("G", "end", condition="amount <= 1000.10", order=1), {"amount": Decimal(amount)})
    assert site.open_tasks(request) == asked
    assert f'"amount":{amount}}}'.encode() in site.get(f"/v1/instances/{request}").content


def test_a_gateways_only_edge_is_never_taken_when_its_condition_is_false(site):
    def only_when(condition):
        graph = Graph().node("G", "condition").edge("start", "G")
        return graph.edge("G", "end", condition=condition, order=1).specification()

    assert site.post("/v1/validate", {"specification": only_when("amount > 5")}).data["problems"]
    request = begin(site, only_when("price * price >= 0 && price * price != 49"), {"price": 7})
    assert (status(site, request), codes(site, request)) == ("running", ["NO_BRANCH"])


def test_the_timer_of_an_approved_task_changes_nothing_when_it_comes_twice(site):
    graph = Graph().approval("A", "ann", timeoutMinutes=5, timeoutAction="reject").approval("B", "bob").line()
    request = begin(site, graph)
    site.settle()
    [(_, message)] = site.runtime.scheduler.schedules.values()
    site.approve(request, "ann")
    before = site.history(request)
    site.clock.advance(600_000)
    deliver(site, message, message)
    assert (site.history(request), site.open_tasks(request)) == (before, ["B:bob"])


@pytest.mark.parametrize(
    ("local", "utc"),
    [
        pytest.param("2041-03-30T09:00", "2041-03-30T08:00", id="winter"),
        pytest.param("2041-03-31T09:00", "2041-03-31T07:00", id="after the change"),
        pytest.param("2041-03-31T02:30", "2041-03-31T01:30", id="a skipped hour"),
        pytest.param("2041-10-27T02:30", "2041-10-27T01:30", id="a repeated hour"),
        pytest.param("2041-03-31T09:00+08:00", "2041-03-31T01:00", id="an offset wins"),
    ],
)
def test_a_target_time_fires_at_that_local_time_across_a_clock_change(site, local, utc):
    request = begin(site, Graph().node("T", "timer", targetTime=local).line(), settings={"timezone": "Europe/Berlin"})
    site.clock.now = to_ms(datetime.fromisoformat(utc).replace(tzinfo=UTC)) - 1
    site.settle()
    assert status(site, request) == "running"
    site.clock.advance(1)
    site.settle()
    assert status(site, request) == "approved"
