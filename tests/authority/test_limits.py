"""Chains of managers, signing limits, and the policy that checks them at the end."""

import pytest

from tests.authority.company import (
    SCHEMA,
    UNTIL,
    WITHIN_LIMIT,
    asked,
    codes,
    flow,
    incidents,
    organise,
)
from tests.support.graphs import Graph


@pytest.fixture
def site(site):
    return organise(site)


@pytest.mark.parametrize(
    ("rule", "amount", "people"),
    [
        ("starter-manager", 1, ["ann"]),
        ("starter-manager:2", 1, ["bob"]),
        ("starter-manager:9", 1, ["cat"]),
        ("starter-managers:2", 1, ["ann", "bob"]),
        (UNTIL, 1000, ["ann"]),
        (UNTIL, 1001, ["ann", "bob"]),
        (UNTIL, 100000, ["ann", "bob", "cat"]),
    ],
)
def test_managers_are_asked_in_turn(site, rule, amount, people):
    site.publish(flow(rule))
    request = site.start({"amount": amount})
    assert asked(site, request) == [(people[0], "open"), *((each, "waiting") for each in people[1:])]
    assert site.approve(request, *people)["status"] == "approved"


def test_a_missing_limit_gives_no_authority_and_with_none_the_step_fails(site):
    site.publish(flow(UNTIL, emptyAssignee="approve"))
    site.patch("/v1/users/bob", {"attributes": {}})
    assert [user for user, _ in asked(site, site.start({"amount": 2000}))] == ["ann", "bob", "cat"]
    assert incidents(site, site.start({"amount": 100001})) == ["NO_AUTHORITY"]


def test_whoever_takes_over_the_last_vote_needs_the_authority(site):
    site.publish(flow(UNTIL))
    assert site.post("/v1/delegations", {"user": "bob", "deputy": "sam", "ends_at": "2999-01-01T00:00:00Z"}).data
    request = site.start({"amount": 20000})
    assert site.act(request, "ann", "transfer", user="fay").data
    site.approve(request, "fay")
    assert site.act(request, "bob", "transfer", user="sam").status == 403
    assert site.post(f"/v1/tasks/{site.task_id(request, 'bob')}/reassign", {"user": "sam"}).status == 403
    assert site.act(request, "bob", "transfer", user="dan").data
    assert site.act(request, "dan", "transfer", user="sam").status == 403
    site.patch("/v1/users/dan", {"attributes": {"limit": 10}})
    assert site.act(request, "dan", "approve").status == 403


def test_an_escalation_or_a_mended_incident_needs_the_authority_too(site):
    site.publish(flow(UNTIL, timeoutMinutes=5, timeoutAction="escalate", escalateTo="user:sam"))
    request = site.start({"amount": 20000})
    site.pass_minutes(6)
    (incident,) = site.instance(request)["incidents"]
    assert site.post(f"/v1/incidents/{incident['id']}/assign", {"users": ["sam"]}).status == 403
    assert site.post(f"/v1/incidents/{incident['id']}/assign", {"users": ["dan"]}).data


@pytest.mark.parametrize(("amount", "outcome"), [(2000, []), (10**6, ["NO_AUTHORITY"])])
def test_raising_the_amount_while_approving_asks_again(site, amount, outcome):
    site.publish(flow(UNTIL))
    request = site.start({"amount": 10})
    assert site.approve(request, "ann", data={"amount": amount})["status"] == "running"
    assert incidents(site, request) == outcome


def test_eligible_when_holds_for_every_voter(site):
    site.publish(flow("ann,bob", eligibleWhen=f'{WITHIN_LIMIT} || $approver.id == "sam"'))
    request = site.start({"amount": 2000})
    assert asked(site, request) == [("bob", "open")]
    assert site.act(request, "bob", "transfer", user="ann").status == 403
    assert site.act(request, "bob", "transfer", user="sam").data


POLICY = {"policies": [{"name": "limit", "when": "amount > 0", "authority": WITHIN_LIMIT}]}


@pytest.mark.parametrize(
    ("rule", "step", "proved"),
    [
        (UNTIL, {}, True),
        ("bob", {"eligibleWhen": "$approver.attributes.limit > amount + 5"}, True),
        ("bob", {"eligibleWhen": "$approver.attributes.limit > amount - 5"}, False),
        ("bob", {}, False),
        (UNTIL, {"approvalMode": "any"}, False),
        (UNTIL, {"skipWhen": "amount < 5"}, False),
        (UNTIL, {"timeoutMinutes": 5, "timeoutAction": "approve"}, False),
    ],
)
def test_authority_is_proved_only_where_the_graph_ensures_it(site, rule, step, proved):
    specification = flow(rule, POLICY, **step)
    assert (codes(site, specification), "AUTHORITY_UNPROVED" not in codes(site, specification, "warnings")) == (
        [],
        proved,
    )


def test_the_limit_that_counts_is_the_one_recorded_with_the_vote(site):
    site.publish(Graph().approval("A", "ann").approval("B", "sam").line().specification(schema=SCHEMA, settings=POLICY))
    within, over = site.start({"amount": 1000}), site.start({"amount": 1001})
    for request, limit in ((over, 5000), (within, 1)):
        site.approve(request, "ann")
        site.patch("/v1/users/ann", {"attributes": {"limit": limit}})
        site.approve(request, "sam")
    assert (site.instance(within)["status"], incidents(site, over)) == ("approved", ["POLICY"])


def test_the_starter_a_recalled_vote_and_an_override_give_no_authority(site):
    site.publish(flow("bob", POLICY, selfApproval="allow"), "own")
    own = site.start({"amount": 5}, "own", "bob")
    site.approve(own, "bob")
    site.publish(flow("ann", POLICY, eligible=["user:ann"]), "overridden")
    overridden = site.start({"amount": 5}, "overridden")
    site.post(f"/v1/tasks/{site.task_id(overridden, 'ann')}/reassign", {"user": "bob", "reason": "Away"})
    site.approve(overridden, "bob")
    site.publish(flow("bob,sam,fay", POLICY, approvalMode="countersign", minApprovals=2), "recalled")
    recalled = site.start({"amount": 5}, "recalled")
    task = site.task_id(recalled, "bob")
    site.approve(recalled, "bob")
    assert site.by("bob").post(f"/v1/tasks/{task}/recall", {}).data
    site.approve(recalled, "sam", "fay")
    assert [incidents(site, each) for each in (own, overridden, recalled)] == [["POLICY"]] * 3


def test_history_and_evidence_show_a_limit_only_to_those_who_may_see_it(site):
    site.publish(flow(UNTIL))
    request = site.start({"amount": 2000})
    site.approve(request, "ann", "bob")
    for reader, attributes in ((site, {"limit": 25000}), (site.by("bob"), {"limit": 25000}), (site.by("stu"), None)):
        last = [each for each in reader.items(f"/v1/instances/{request}/history") if each["type"] == "task.approved"][
            -1
        ]
        assert last["authority"] == {"rule": UNTIL, "conditions": [WITHIN_LIMIT], "attributes": attributes}
        page = reader.get(f"/v1/instances/{request}/evidence?format=html").content
        assert (b"within their limit of 25,000" in page) == bool(attributes)
        assert (b": 25000" in reader.get(f"/v1/instances/{request}/evidence").content) == bool(attributes)


def test_approver_is_known_only_where_someone_is_judged(site):
    assert codes(site, flow(skipWhen=WITHIN_LIMIT)) == ["UNKNOWN_FIELD"]


@pytest.mark.parametrize(("starter", "waiting"), [("ann", []), ("dan", ["A:fay"])])
def test_conditions_read_the_starters_attributes_and_a_candidates_roles_and_department(site, starter, waiting):
    site.patch("/v1/users/fay", {"roles": ["audit"], "department": "sales"})
    site.patch("/v1/users/fred", {"roles": ["audit"], "department": ""})
    judged = '$approver.roles contains "audit" && $approver.department == "sales"'
    site.publish(flow("sam,fay,fred", skipWhen="$starter.attributes.limit <= amount", eligibleWhen=judged))
    assert site.open_tasks(site.start({"amount": 1000}, starter=starter)) == waiting
