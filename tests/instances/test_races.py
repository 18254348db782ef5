"""Two things at once, in every order: the second happens just before each store call of the first in turn."""

from itertools import count

import pytest

from tests.instances.helpers import INSTANCES, calling, child_of, deliver, inbox, intercepted, status
from tests.support.graphs import Graph, forked, one_step


def every_order(site, prepare):
    """`prepare` gives a request and two acts. Yields the request and the acts' results, once all has settled."""
    table = site.runtime.store
    for order in ((0, 1), (1, 0)):
        for position in count():
            request, *acts = prepare()
            results = {}

            def act(which, results=results, acts=acts):
                results[which] = acts[which]()

            table.countdown, table.interruption = position, lambda act=act, order=order: act(order[1])
            act(order[0])
            too_late, table.interruption = table.interruption, None
            if too_late:
                too_late()
            site.settle()
            yield request, results[0], results[1]
            if too_late:
                break


def approval(site, request, user):
    path = f"/v1/tasks/{site.task_id(request, user)}/approve"
    return lambda: site.by(user).post(path, {}).status


def cancellation(site, request):
    return lambda: site.post(f"{INSTANCES}/{request}/cancel", {}).status


def delivery(site):
    messages = intercepted(site)
    assert messages
    return lambda: deliver(site, *messages)


def endings(site, request):
    return [event["type"] for event in site.history(request) if event["type"].startswith("instance.")][1:]


@pytest.mark.parametrize(
    ("settings", "if_late"),
    [
        ({"timeoutAction": "reject"}, ("rejected", [])),
        ({"timeoutAction": "approve"}, ("running", ["B:bob"])),
        ({"timeoutAction": "escalate", "escalateTo": "user:cat"}, ("running", ["A:cat"])),
    ],
)
def test_either_the_timeout_or_the_decision_wins_never_both(site, settings, if_late):
    site.publish(Graph().approval("A", "ann", timeoutMinutes=1, **settings).approval("B", "bob").line())

    def prepare():
        request = site.start()
        site.clock.advance(60_000)
        return request, approval(site, request, "ann"), delivery(site)

    seen = set()
    for request, answer, _ in every_order(site, prepare):
        winners = [
            event["type"] for event in site.history(request) if event["type"] in ("task.approved", "timer.fired")
        ]
        expected = {200: (["task.approved"], "running", ["B:bob"]), 409: (["timer.fired"], *if_late)}
        assert (winners, status(site, request), site.open_tasks(request)) == expected[answer]
        seen.add(answer)
    assert (seen, inbox(site, "ann")) == ({200, 409}, [])


def test_the_last_approvers_of_two_branches_start_the_next_step_once(site):
    site.publish(forked())

    def prepare():
        request = site.start()
        site.approve(request, "sam")
        return request, approval(site, request, "ann"), approval(site, request, "bob")

    for request, *answers in every_order(site, prepare):
        assert (answers, site.open_tasks(request)) == ([200, 200], ["C:cat"])


@pytest.fixture
def family(site):
    site.publish(one_step(), name="child")
    site.publish(Graph().node("P", "subprocess", definitionId="child").line())
    return site


def test_a_child_reporting_back_or_its_parents_cancellation_wins_never_both(family):
    def prepare():
        request = family.start()
        family.approve(child_of(family, request), "ann")
        return request, cancellation(family, request), delivery(family)

    results = {(answer, *endings(family, request)) for request, answer, _ in every_order(family, prepare)}
    assert results == {(200, "instance.cancelled"), (409, "instance.approved")}


def test_a_childs_last_approval_or_its_cancellation_wins_and_the_parent_stays_cancelled(family):
    def prepare():
        request = family.start()
        child = child_of(family, request)
        cancellation(family, request)()
        return (request, child), approval(family, child, "ann"), delivery(family)

    results = set()
    for (request, child), answer, _ in every_order(family, prepare):
        assert endings(family, request) == ["instance.cancelled"]
        results.add((answer, *endings(family, child)))
    assert results == {(200, "instance.approved"), (409, "instance.cancelled")}


def test_a_child_that_starts_while_its_parent_is_cancelled_is_never_left_running(site):
    site.publish(one_step(), name="child")
    site.publish(calling())

    def prepare():
        request = site.start()
        return request, lambda: (cancellation(site, request)(), deliver(site, *intercepted(site))), delivery(site)

    for request, _, _ in every_order(site, prepare):
        assert (status(site, child_of(site, request)), inbox(site, "ann")) == ("cancelled", [])


def test_two_copies_of_a_childs_start_in_flight_start_it_once(family):
    def prepare():
        request, start = family.start(), delivery(family)
        return request, start, start

    for request, _, _ in every_order(family, prepare):
        child = child_of(family, request)
        assert (len(family.history(child, "instance.started")), family.open_tasks(child)) == (1, ["A:ann"])
