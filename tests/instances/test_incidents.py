"""What a manager does about a step that cannot go on."""

import pytest

from tests.definitions.helpers import grant
from tests.instances.helpers import INSTANCES, begin, codes, resolve, status
from tests.support.graphs import Graph, one_step


def test_retry_runs_the_step_again_and_opens_a_new_incident_if_it_still_cannot(site):
    request = begin(site, one_step("role:buyer"))
    [first] = site.items("/v1/incidents")
    resolve(site, request, "retry")
    [second] = site.items("/v1/incidents")
    assert site.post(f"/v1/incidents/{first['id']}/retry", {}).refusal == (409, "STATE_CONFLICT")
    assert site.get(f"/v1/incidents/{second['id']}").data == second
    site.hire([{"id": "ann", "name": "Ann", "roles": ["buyer"]}], [])
    resolve(site, request, "retry")
    assert (site.open_tasks(request), site.items("/v1/incidents")) == (["A:ann"], [])


def test_a_gateway_is_mended_by_its_data_and_cannot_be_assigned(site):
    graph = Graph().node("G", "condition").approval("A", "ann").chain("start", "G", "end")
    request = begin(site, graph.edge("G", "A", condition="amount > 5", order=1).edge("A", "end"))
    assert "amount" in site.instance(request)["incidents"][0]["message"]
    assert resolve(site, request, "assign", users=["ann"]).status == 400
    resolve(site, request, "retry", data={"amount": 6})
    assert site.open_tasks(request) == ["A:ann"]


@pytest.mark.parametrize(("users", "code"), [(["ann"], 400), (["ann", "gone"], 400), (["ann", "stu"], 403)])
def test_an_assignment_meets_the_steps_own_rules(site, users, code):
    request = begin(site, one_step("post:cfo", approvalMode="countersign", minApprovals=2))
    assert (resolve(site, request, "assign", users=users).status, codes(site, request)) == (code, ["TOO_FEW_ASSIGNEES"])
    resolve(site, request, "assign", users=["cfo", "ann"])
    assert site.open_tasks(request) == ["A:ann", "A:cfo"]


def test_a_request_returned_to_a_starter_who_has_left_is_given_to_another(site):
    request = begin(site, one_step())
    site.hire([{"id": "stu", "name": "Stu", "active": False}], [])
    site.act(request, "ann", "return", target="start")
    resolve(site, request, "assign", users=["mia"])
    site.act(request, "mia", "resubmit")
    assert site.open_tasks(request) == ["A:ann"]


def test_an_empty_step_can_go_to_the_definitions_managers(site):
    site.publish(one_step("role:none", emptyAssignee="managers"))
    grant(site, "MANAGE role:finance", "MANAGE user:fred deny", "START everyone")
    assert site.open_tasks(site.start()) == ["A:fay"]


def test_cancelling_the_incident_or_the_request_takes_it_off_the_list(site):
    first, second = begin(site, one_step("role:none")), site.start()
    resolve(site, first, "cancel", reason="Hopeless")
    site.by("stu").post(f"{INSTANCES}/{second}/withdraw", {})
    assert ([status(site, first), status(site, second)], site.items("/v1/incidents")) == (["cancelled"] * 2, [])


def test_only_a_manager_of_the_definition_lists_or_resolves_its_incidents(site):
    site.publish(one_step("role:none"), name="other")
    site.start(definition="other")
    request = begin(site, one_step("role:none"))
    grant(site, "MANAGE user:ceo", "START everyone")
    [incident] = site.by("ceo").items("/v1/incidents")
    assert (incident["instance_id"], site.items("/v1/incidents?definition=flow")) == (request, [incident])
    assert site.by("stu").items("/v1/incidents") == []
    path = f"/v1/incidents/{incident['id']}/assign"
    assert [site.by(user).post(path, {"users": ["ann"]}).status for user in ("eve", "stu", "ceo")] == [404, 403, 200]


def test_an_incident_names_its_step_as_people_know_it(site):
    request = begin(site, one_step("role:none", title="Finance"))
    [listed] = site.items("/v1/incidents")
    assert (listed["node_title"], [listed]) == ("Finance", site.instance(request)["incidents"])
