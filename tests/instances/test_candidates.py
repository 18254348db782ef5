"""A picker offers exactly the people whom the command accepts."""

import pytest

from tests.definitions.helpers import grant
from tests.support.graphs import Graph, one_step

PEOPLE = ("stu", "ann", "bob", "fay", "fred", "cfo", "dan", "gone")
ELIGIBLE = ["role:finance", "user:ann,bob,stu"]
SETTINGS = {"separation": {"exclude": ["user:fred"]}}


def offered(caller, path):
    return {each["id"]: each["needs_reason"] for each in caller.get(path).data["items"] if each["id"] in PEOPLE}


@pytest.fixture
def guarded(site):
    site.publish(one_step("ann,bob", approvalMode="countersign", eligible=ELIGIBLE), settings=SETTINGS)
    assert grant(site, "MANAGE user:dan", "START everyone").data
    return site


@pytest.mark.parametrize(
    ("action", "expected"),
    [("transfer", {"fay"}), ("add-signers", {"fay"}), ("delegate", {"stu", "bob", "fay", "cfo", "dan"})],
)
def test_a_holder_is_offered_whom_the_action_accepts(guarded, action, expected):
    def accepts(user):
        body = {"users": [user], "position": "before"} if action == "add-signers" else {"user": user}
        return guarded.act(guarded.start(), "ann", action, **body).status == 200

    task = guarded.task_id(guarded.start(), "ann")
    listed = offered(guarded.by("ann"), f"/v1/tasks/{task}/candidates?action={action}")
    assert set(listed) == set(filter(accepts, PEOPLE)) == expected


def test_a_manager_is_told_who_needs_a_reason(guarded):
    def accepts(user, reason):
        task = guarded.task_id(guarded.start(), "ann")
        return guarded.by("dan").post(f"/v1/tasks/{task}/reassign", {"user": user, "reason": reason}).status == 200

    path = f"/v1/tasks/{guarded.task_id(guarded.start(), 'ann')}/candidates?action=reassign"
    accepted = {user: not accepts(user, "") for user in PEOPLE if accepts(user, "Holiday")}
    assert offered(guarded.by("dan"), path) == accepted == {"fay": False, "cfo": True}
    assert offered(guarded.by("dan"), f"{path}&q=CF") == {"cfo": True}
    assert [guarded.by(user).get(path).status for user in ("ann", "cat")] == [403, 404]


def test_only_the_holder_of_an_unfinished_task_may_ask(guarded):
    request = guarded.start()
    path = f"/v1/tasks/{guarded.task_id(request, 'ann')}/candidates"
    assert guarded.by("bob").get(path).status == 403
    guarded.approve(request, "ann")
    assert guarded.by("ann").get(path).status == 409


def test_the_eligible_are_offered_in_a_directory_of_many_pages(guarded):
    guarded.hire([{"id": f"a{number:03}", "name": "Someone"} for number in range(150)], [])
    task = guarded.task_id(guarded.start(), "ann")
    assert offered(guarded.by("ann"), f"/v1/tasks/{task}/candidates") == {"fay": False}


def test_an_incident_offers_the_eligible_and_then_the_rest(site):
    site.publish(one_step("role:nobody", eligible=["user:fay"]))
    [incident] = site.instance(site.start())["incidents"]
    listed = offered(site, f"/v1/incidents/{incident['id']}/candidates")
    assert next(iter(listed)) == "fay"
    assert listed == {user: user != "fay" for user in PEOPLE if user not in ("stu", "gone")}


def test_a_choice_offers_those_who_could_decide_the_later_step(site):
    graph = Graph().approval("A", "starter-choice", eligible=ELIGIBLE).approval("B", "approver-choice")
    site.publish(graph.line(), settings=SETTINGS)
    start = "/v1/startable/flow/candidates?node="
    assert set(offered(site.by("stu"), f"{start}A")) == {"ann", "bob", "fay"}
    assert site.by("stu").get(f"{start}B").status == 400
    task = site.task_id(site.start(assignees={"A": ["ann"]}), "ann")
    listed = offered(site.by("ann"), f"/v1/tasks/{task}/candidates?action=choose&node=B")
    assert set(listed) == {"ann", "bob", "fay", "cfo", "dan"}
