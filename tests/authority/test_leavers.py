"""Deactivating someone starts the handover of their tasks."""

import pytest

from tests.jobs.driving import run_job
from tests.support.graphs import Graph, one_step


def set_active(site, user, active=False):
    site.hire([{"id": user, "name": user, "active": active}], [])


def standing(site, request):
    return site.open_tasks(request), [incident["code"] for incident in site.instance(request)["incidents"]]


def stranded(site, graph, leaver="ann", **keys):
    site.publish(graph, **keys)
    request = site.start()
    set_active(site, leaver)
    site.settle()
    return request


def test_a_department_tree_is_worked_out_from_the_stored_directory(site):
    assert standing(site, stranded(site, one_step("dept-tree:sales,finance"), "lee"))[0] == [
        f"A:{user}" for user in ("cfo", "fay", "fred", "mia")
    ]


def test_a_position_is_worked_out_again_with_nobody_asking(site):
    assert standing(site, stranded(site, one_step("role:finance"), "fay")) == (["A:fred"], [])


@pytest.mark.parametrize("failure_policy", ["REVIEW", "FAIL"])
def test_a_task_with_no_new_holder_is_an_incident_that_a_later_handover_resolves(site, failure_policy):
    request = stranded(site, one_step("ann"), failure_policy=failure_policy)
    assert standing(site, request) == (["A:ann"], ["ASSIGNEE_INACTIVE"])
    run_job(site, "handover", user="ann", successor="dan")
    assert (standing(site, request), site.items("/v1/incidents")) == ((["A:dan"], []), [])


@pytest.mark.parametrize("remedy", ["assign", "reassign", "reactivate"])
def test_the_other_remedies_resolve_it_and_keep_the_votes_cast(site, remedy):
    site.publish(one_step("bob,ann", approvalMode="sequential"))
    request = site.start()
    site.approve(request, "bob")
    set_active(site, "ann")
    site.settle()
    path = f"/v1/incidents/{site.instance(request)['incidents'][0]['id']}"
    if remedy == "assign":
        assert site.post(f"{path}/assign", {"users": ["dan", "eve"]}).status == 400
        assert site.post(f"{path}/assign", {"users": ["dan"]}).data
    elif remedy == "reassign":
        assert site.post(f"/v1/tasks/{site.task_id(request, 'ann')}/reassign", {"user": "dan"}).data
    else:
        [again] = site.post(f"{path}/retry", {}).data["instance"]["incidents"]
        set_active(site, "ann", True)
        assert site.post(f"/v1/incidents/{again['id']}/retry", {}).data
    holder = "ann" if remedy == "reactivate" else "dan"
    assert standing(site, request) == ([f"A:{holder}"], [])
    assert site.approve(request, holder)["status"] == "approved"


def test_the_steps_other_people_and_its_timeout_go_on(site):
    step = one_step("ann,bob", timeoutMinutes=5, timeoutAction="escalate", escalateTo="user:cfo")
    request = stranded(site, step)
    site.pass_minutes(6)
    assert standing(site, request) == (["A:cfo"], [])
    other = stranded(site, one_step("cat,bob"), "cat", version="v2")
    assert (site.approve(other, "bob")["status"], site.items("/v1/incidents")) == ("approved", [])


def test_a_turn_that_opens_for_someone_inactive_is_an_incident_even_before_the_handover_runs(site):
    site.publish(one_step("bob,ann", approvalMode="sequential"))
    request = site.start()
    set_active(site, "ann")
    site.approve(request, "bob")
    assert standing(site, request) == (["A:ann"], ["ASSIGNEE_INACTIVE"])


def test_a_level_of_a_leader_chain_is_not_dropped_when_its_leader_leaves(site):
    request = stranded(site, one_step("starter-leaders:3"), "lee")
    site.approve(request, "mia")
    assert standing(site, request) == (["A:lee"], ["ASSIGNEE_INACTIVE"])


def test_a_returned_request_of_a_leaver_is_an_incident(site):
    site.publish(Graph().approval("A", "ann").line())
    request = site.start()
    assert site.act(request, "ann", "return", target="start").data
    set_active(site, "stu")
    site.settle()
    assert standing(site, request) == (["start:stu"], ["ASSIGNEE_INACTIVE"])


def test_someone_who_never_had_a_task_needs_no_job(site):
    stranded(site, one_step("ann"), "dan")
    assert site.items("/v1/jobs") == []
