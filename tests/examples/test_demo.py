from signoff.client import models
from signoff.host.demo import seed
from tests.sdk.connecting import client_of
from tests.support.site import Caller


def as_person(site, user):
    return client_of(Caller(site.host, user.token))


def test_the_first_person_can_approve_at_once_and_run_everything(site, demo):
    first = as_person(site, demo.users[0])
    statuses = [first.tasks.approve(task.id).instance.status for task in list(first.tasks.list())]
    assert sorted(statuses) == ["approved", "running"]
    assert set(first.me().permissions) == set(models.Permission)
    assert [design.rights for design in first.designs.list()] == [["design", "manage", "grant"]] * 5


def test_the_others_hold_no_permission_and_start_only_what_is_theirs(site, demo):
    assert {user.id for user in demo.users} == {user["id"] for user in site.items("/v1/users")}
    assert [as_person(site, user).me().permissions for user in demo.users[1:]] == [[]] * 10
    groups = as_person(site, demo.users[1]).definitions.startable().groups
    assert [[each.name for each in group.definitions] for group in groups] == [["expense", "purchase"], ["leave"]]


def test_requests_are_in_every_state_worth_showing(site):
    assert {each["status"] for each in site.items("/v1/instances")} == {"running", "approved", "rejected"}
    assert [task["kind"] for task in site.by("alex").items("/v1/tasks")] == ["resubmit"]
    assert [incident["node_id"] for incident in site.items("/v1/incidents")] == ["manager"]


def test_seeding_again_adds_nothing_and_undoes_nothing(site):
    def everything():
        return [site.items(f"/v1/{name}") for name in ("instances", "workflow-definitions", "users", "categories")]

    site.by("lina").post(f"/v1/tasks/{site.by('lina').items('/v1/tasks')[0]['id']}/reject", {})
    site.hire([{"id": "alex", "name": "Renamed"}], [])
    before = everything()
    seed(client_of(site))
    assert everything() == before
