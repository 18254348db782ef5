"""Every route to a vote, tried against `eligible`, separation of duties and the quorum."""

import pytest

from tests.jobs.driving import run_job
from tests.support.graphs import Graph

POLICY = {"policies": [{"name": "Always", "when": "1 < 2", "require": ["A"]}]}


def incident(site, request, action, **body):
    return site.post(f"/v1/incidents/{site.instance(request)['incidents'][0]['id']}/{action}", body)


def away(site, user, deputy):
    assert site.by(user).post("/v1/delegations", {"deputy": deputy, "ends_at": "2100-01-01T00:00:00Z"}).data


def leave(site, user):
    site.hire([{"id": user, "name": user, "active": False}], [])
    site.settle()


class Route:
    """A way for `dan` to get a vote at the step A. `refusal` is the status of the call that names him."""

    def __init__(self, act=None, *, step=None, before=None, start=None, refusal=None):
        self.act, self.step, self.before, self.start, self.refusal = act, step or {}, before, start or {}, refusal

    def take(self, site, *, step, settings):
        if self.before:
            self.before(site)
        keys = {"assigneeRule": "user:ann"} | step | self.step
        site.publish(Graph().node("A", "approval", **keys).line(), settings=settings)
        answer = site.by("stu").post("/v1/instances", {"definition": "flow", "input": {"who": "dan"}, **self.start})
        if answer.status >= 400:
            return None, answer.status
        request = answer.data["instance"]["id"]
        answer = self.act(site, request) if self.act else None
        return request, getattr(answer, "status", None)


def signer(position):
    return Route(lambda site, r: site.act(r, "ann", "add-signers", users=["dan"], position=position), refusal=403)


def after_leaving(act):
    return lambda site, request: leave(site, "ann") or act(site, request)


BY_HAND = {
    "transfer": Route(lambda site, r: site.act(r, "ann", "transfer", user="dan"), refusal=403),
    "signer before": signer("before"),
    "signer after": signer("after"),
    "signer alongside": signer("alongside"),
    "reassign": Route(
        lambda site, r: site.post(f"/v1/tasks/{site.task_id(r, 'ann')}/reassign", {"user": "dan"}), refusal=403
    ),
    "deputy": Route(before=lambda site: away(site, "ann", "dan")),
    "deputy's deputy": Route(before=lambda site: away(site, "ann", "eve") or away(site, "eve", "dan")),
    "successor": Route(lambda site, r: run_job(site, "handover", user="ann", successor="dan")),
    "assign a leaver's task": Route(
        after_leaving(lambda site, r: incident(site, r, "assign", users=["dan"])), refusal=403
    ),
}
BY_RULE = {
    "assign": Route(
        lambda site, r: incident(site, r, "assign", users=["dan"]), step={"assigneeRule": "role:none"}, refusal=403
    ),
    "rule": Route(step={"assigneeRule": "user:dan"}),
    "field": Route(step={"assigneeRule": "field:who"}),
    "expression": Route(step={"assigneeRule": "expr:who"}),
    "choice": Route(step={"assigneeRule": "starter-choice"}, start={"assignees": {"A": ["dan"]}}),
    "fallback": Route(step={"assigneeRule": "role:none", "emptyAssignee": "user:dan"}),
    "escalation": Route(
        lambda site, _: site.pass_minutes(6),
        step={"timeoutMinutes": 5, "timeoutAction": "escalate", "escalateTo": "user:dan"},
    ),
    "leader of the starter": Route(
        step={"assigneeRule": "user:stu", "selfApproval": "leader"},
        before=lambda site: site.hire([], [{"id": "north", "name": "North", "leaders": ["dan"]}]),
    ),
}
ROUTES = BY_HAND | BY_RULE
BARS = {
    "eligible": ({"eligible": ["user:ann,bob,cat,eve"]}, {}),
    "separation": ({}, {"separation": {"exclude": ["user:dan"]}}),
}


def holders(site, request):
    return {each["assignee"] for each in site.instance(request)["tasks"]} if request else set()


@pytest.mark.parametrize("route", ROUTES)
def test_the_route_gives_a_vote_to_someone_whom_nothing_bars(site, route):
    request, _ = ROUTES[route].take(site, step={"eligible": ["user:ann,dan,eve"]}, settings={})
    assert site.act(request, "dan", "approve").status == 200


@pytest.mark.parametrize("bar", BARS)
@pytest.mark.parametrize("route", ROUTES)
def test_the_route_gives_no_vote_to_someone_who_is_barred(site, route, bar):
    step, settings = BARS[bar]
    request, status = ROUTES[route].take(site, step=step, settings=settings)
    assert "dan" not in holders(site, request)
    assert status == (403 if (route, bar) == ("choice", "eligible") else ROUTES[route].refusal)
    if request:
        instance = site.instance(request)
        assert instance["status"] == "running"
        assert instance["tasks"] or instance["incidents"]


@pytest.mark.parametrize("route", BY_HAND)
def test_a_step_that_a_policy_requires_is_for_its_own_people_with_no_setting_made(site, route):
    request, status = BY_HAND[route].take(site, step={}, settings=POLICY)
    assert (status, "dan" in holders(site, request)) == (BY_HAND[route].refusal, False)


@pytest.mark.parametrize("route", BY_HAND)
def test_one_persons_task_yields_one_vote_toward_the_quorum(site, route):
    step = {"assigneeRule": "user:ann,bob,cat", "approvalMode": "countersign", "minApprovals": 2}
    request, _ = BY_HAND[route].take(site, step=step, settings={})
    assert site.act(request, "dan", "add-signers", users=["fay", "fred"], position="alongside").status == 200
    while friends := sorted({each.removeprefix("A:") for each in site.open_tasks(request)} - {"bob", "cat"}):
        assert site.approve(request, friends[0])["status"] == "running"
    assert site.approve(request, "bob")["status"] == "approved"


@pytest.mark.parametrize("bar", BARS)
@pytest.mark.parametrize("action", ["approve", "reject"])
def test_the_gate_is_asked_again_at_the_vote(site, bar, action):
    step = {"eligible": ["role:finance"]} if bar == "eligible" else {}
    site.publish(Graph().approval("A", "fay", **step).line(), settings={"separation": {"exclude": ["role:intern"]}})
    request = site.start()
    site.hire([{"id": "fay", "name": "Fay", "roles": [] if bar == "eligible" else ["finance", "intern"]}], [])
    assert site.act(request, "fay", action).status == 403
    assert site.act(request, "fay", "add-signers", users=["fred"], position="after").status == 403
    assert site.act(request, "fay", "transfer", user="fred").status == 200
