"""What a manager may do about who votes, and what nobody may do on their own request."""

import pytest

from signoff_core.evidence.verifying import verify
from tests.jobs.driving import run_job
from tests.support.graphs import Graph

ONLY_THE_CFO = {"eligible": ["post:cfo"]}
MANAGE = ("instances:manage", "users:act-as")


def reassign(caller, site, request, holder, **body):
    return caller.post(f"/v1/tasks/{site.task_id(request, holder)}/reassign", body)


def on_incident(caller, site, request, action, **body):
    return caller.post(f"/v1/incidents/{site.instance(request)['incidents'][0]['id']}/{action}", body)


def make_managers(site, *users, permissions=MANAGE):
    site.hire([{"id": user, "name": user, "permissions": permissions} for user in users], [])


def test_a_reason_lets_someone_ineligible_vote_and_the_record_shows_it(site):
    make_managers(site, "sam")
    site.publish(Graph().approval("A", "cfo", **ONLY_THE_CFO).line())
    request = site.start()
    assert reassign(site.by("sam"), site, request, "cfo", user="dan", reason=" ").status == 403
    assert reassign(site.by("sam"), site, request, "cfo", user="dan", reason="On holiday").status == 200
    assert site.act(request, "dan", "transfer", user="eve").status == 403
    assert site.approve(request, "dan")["status"] == "approved"
    [shown] = site.history(request, "eligibility.overridden")
    assert (shown["actor"], shown["user"], shown["reason"]) == ("sam", "dan", "On holiday")
    evidence = verify(site.get(f"/v1/instances/{request}/evidence").content)
    assert "eligibility.overridden" in [event.type for link in evidence.history for event in link.events]
    assert b"On holiday" in site.get(f"/v1/instances/{request}/evidence?format=html").content


def test_an_override_holds_for_one_visit_and_survives_a_recall(site):
    site.publish(Graph().approval("A", "role:none", **ONLY_THE_CFO).approval("B", "bob").line())
    request = site.start()
    assert on_incident(site, site, request, "assign", users=["dan"], reason="No CFO yet").status == 200
    task = site.task_id(request, "dan")
    site.approve(request, "dan")
    assert site.by("dan").post(f"/v1/tasks/{task}/recall", {}).status == 200
    site.approve(request, "dan")
    assert site.act(request, "bob", "return", target="A").status == 200
    assert on_incident(site, site, request, "assign", users=["dan"]).status == 403


def test_a_reason_lifts_neither_separation_nor_the_starters_exclusion(site):
    site.publish(
        Graph().approval("A", "cfo", **ONLY_THE_CFO).line(), settings={"separation": {"exclude": ["user:dan"]}}
    )
    request = site.start()
    assert [reassign(site, site, request, "cfo", user=user, reason="Away").status for user in ("dan", "stu")] == [
        403
    ] * 2


def test_a_manager_makes_no_exception_for_themselves_even_as_another_user(site):
    make_managers(site, "sam", "eve")
    site.publish(Graph().approval("A", "cfo", **ONLY_THE_CFO).line())
    request, own = site.start(), site.credential(*MANAGE, user_id="sam")
    assert reassign(own, site, request, "cfo", user="sam", reason="Away").status == 403
    own.user = "eve"
    assert reassign(own, site, request, "cfo", user="sam", reason="Away").status == 403
    assert reassign(own, site, request, "cfo", user="dan", reason="Away").status == 200


@pytest.mark.parametrize("how", ["own token", "program acting as them", "own token acting as another"])
def test_nobody_manages_the_people_version_or_data_of_their_own_request(site, how):
    make_managers(site, "stu", "eve")
    graph = Graph().parallel("fork", "join").approval("A", "ann").approval("B", "role:none")
    graph.chain("start", "fork", "A", "join", "end").chain("fork", "B", "join")
    site.publish(graph)
    request = site.start()
    site.publish(graph, version="v2")
    grants = site.get("/v1/workflow-definitions/flow/grants").data["grants"]
    grants += [{"subject": "user:stu,sam", "right": "MANAGE", "effect": "allow"}]
    assert site.put("/v1/workflow-definitions/flow/grants", {"grants": grants}).data
    caller = site.by("stu") if how == "program acting as them" else site.credential(*MANAGE, user_id="stu")
    caller.user = "eve" if how == "own token acting as another" else caller.user
    refusals = [
        reassign(caller, site, request, "ann", user="dan"),
        on_incident(caller, site, request, "assign", users=["dan"]),
        on_incident(caller, site, request, "retry", data={"amount": 1}),
        caller.post(f"/v1/instances/{request}/migrate", {"version": "v2"}),
    ]
    assert {(each.status, "'sam'" in each.error["message"]) for each in refusals} == {(403, True)}
    assert {"reassign", "migrate"}.isdisjoint(caller.get(f"/v1/instances/{request}/progress").data["actions"])
    assert on_incident(caller, site, request, "retry").status == 200


def test_a_job_does_not_do_it_for_them(site):
    make_managers(site, "stu", permissions=["admin", "instances:manage"])
    site.publish(Graph().approval("A", "ann").line())
    own, other = site.start(), site.start(starter="bob")
    site.publish(Graph().approval("A", "ann").line(), version="v2")
    for body in (
        {"kind": "handover", "user": "ann", "successor": "dan"},
        {"kind": "migration", "definition": "flow", "version": "v2"},
    ):
        assert site.by("stu").post("/v1/jobs", body).data
        site.settle()
    assert [(site.open_tasks(each), site.instance(each)["version"]) for each in (own, other)] == [
        (["A:ann"], "v1"),
        (["A:dan"], "v2"),
    ]
    assert run_job(site, "handover", user="ann", successor="dan")["counts"] == {"successor": 1}
