"""A command happens once, and its replay gives the first result."""

import pytest

from signoff_core.model.times import DAY
from signoff_core.services.common.runner import Operation
from tests.definitions.helpers import grant
from tests.host.races import at_once
from tests.instances.helpers import INSTANCES, begin
from tests.support.graphs import Graph, one_step

WRITES = {"fieldPermissions": {"n": "write"}}
START = {"definition": "flow", "input": {"n": 0}, "business_key": "k"}


@pytest.fixture
def request_id(site):
    return begin(site, Graph().approval("A", "ann", **WRITES).approval("B", "bob", **WRITES).line(), {"n": 0})


def test_a_replay_gives_the_first_result_however_far_the_request_has_gone(site, request_id):
    started = site.by("stu").post(INSTANCES, START, key="k")
    request = started.data["instance"]["id"]
    path = f"/v1/tasks/{site.task_id(request, 'ann')}/approve"
    approved = site.by("ann").post(path, {"data": {"n": 1}}, key="k")
    site.clock.advance(1000)
    site.approve(request, "bob", data={"n": 2})
    replays = [site.by("stu").post(INSTANCES, START, key="k"), site.by("ann").post(path, {"data": {"n": 1}}, key="k")]
    assert [answer.status for answer in (started, approved, *replays)] == [201, 200, 200, 200]
    assert [answer.data for answer in replays] == [first.data | {"deduplicated": True} for first in (started, approved)]
    assert len(site.history(request, "task.approved")) == 2


def test_a_key_cannot_be_used_for_a_different_command(site, request_id):
    path = f"/v1/tasks/{site.task_id(request_id, 'ann')}/approve"
    site.by("ann").post(path, {"comment": "a", "data": {"n": 1}}, key="k")
    assert site.by("ann").post(path, b'{ "data": {"n": 1.0}, "comment": "a" }', key="k").data["deduplicated"]
    assert site.by("ann").post(path, {"comment": "b"}, key="k").refusal == (409, "IDEMPOTENCY_CONFLICT")


def test_a_key_is_scoped_to_its_operation_target_and_person(site, request_id):
    other, body = site.start(), {"comment": "x"}
    commands = [
        ("stu", request_id, "comments"),
        ("ann", request_id, "comments"),
        ("stu", other, "comments"),
        ("stu", other, "urge"),
    ]
    answers = [site.by(user).post(f"{INSTANCES}/{target}/{name}", body, key="k") for user, target, name in commands]
    assert [answer.data["deduplicated"] for answer in answers] == [False] * 4


def test_a_refusal_does_not_use_up_the_key_and_a_key_is_needed(site, request_id):
    path = f"/v1/tasks/{site.task_id(request_id, 'ann')}/transfer"
    assert site.by("ann").post(path, {"user": "bob"}, headers={"Idempotency-Key": None}).status == 400
    assert site.by("ann").post(path, {"user": "ghost"}, key="k").status == 400
    assert site.by("ann").post(path, {"user": "cat"}, key="k").data["deduplicated"] is False


def test_a_replay_checks_permissions_again(site, request_id):
    grant(site, "MANAGE user:ceo", "MANAGE user:cfo", "START everyone")
    commands = [("stu", INSTANCES, START), ("cfo", f"{INSTANCES}/{request_id}/cancel", {})]
    assert [site.by(user).post(path, body, key="k").status for user, path, body in commands] == [201, 200]
    grant(site, "MANAGE user:ceo")
    assert [site.by(user).post(path, body, key="k").status for user, path, body in commands] == [403, 404]


def test_the_same_command_sent_at_once_happens_once(site, request_id):
    answers = at_once(lambda _: site.by("stu").post(INSTANCES, START, key="k").data, range(6))
    assert len({answer["instance"]["id"] for answer in answers}) == 1
    assert sum(not answer["deduplicated"] for answer in answers) == 1


def test_a_key_is_kept_for_90_days(site, request_id):
    def comment_after(days):
        site.clock.advance(days * DAY)
        site.runtime.store.purge(site.clock() // 1000 - 2)
        return site.by("stu").post(f"{INSTANCES}/{request_id}/comments", {"comment": "x"}, key="k").data["deduplicated"]

    assert [comment_after(0), comment_after(90), comment_after(1)] == [False, True, False]


def start_under(site, key, definition="flow", user="stu"):
    return site.by(user).post(INSTANCES, {"definition": definition, "input": {}}, key=key)


@pytest.fixture
def two_processes(site):
    site.publish(one_step())
    site.publish(one_step(), "numbered", settings={"number_format": "N{seq}"})


@pytest.mark.usefixtures("two_processes")
@pytest.mark.parametrize(("first", "second"), [("flow", "numbered"), ("numbered", "flow")])
def test_a_key_starts_one_request_whether_or_not_its_process_has_a_number_format(site, first, second):
    started = start_under(site, "k", first).data
    assert start_under(site, "k", first).data == started | {"deduplicated": True}
    assert start_under(site, "k", second).refusal == (409, "IDEMPOTENCY_CONFLICT")
    assert start_under(site, "k", first, "ann").status == 201
    answers = at_once(lambda name: start_under(site, "raced", name).status, [first, second] * 3)
    assert (sorted(answers), len(site.items(INSTANCES))) == ([200, 200, 201, 409, 409, 409], 3)


@pytest.mark.usefixtures("two_processes")
def test_the_key_of_a_start_is_kept_for_90_days_each_time_that_it_is_used(site):
    def start_after(days):
        site.clock.advance(days * DAY)
        site.runtime.store.purge(site.clock() // 1000 - 2)
        return start_under(site, "k").data["instance"]["number"]

    numbers = [start_after(days) for days in (0, 89, 2, 89, 2)]
    assert [numbers.index(each) for each in numbers] == [0, 0, 2, 2, 4]


@pytest.mark.usefixtures("two_processes")
def test_two_keys_that_give_one_short_code_each_start_once(site, monkeypatch):
    monkeypatch.setattr(Operation, "_receipt_id", lambda _, call, idempotency: idempotency.key * 10 + "f" * 54)
    numbers = [start_under(site, key).data["instance"]["number"] for key in "1212"]
    assert [numbers.index(each) for each in numbers] == [0, 1, 0, 1]


@pytest.mark.usefixtures("two_processes")
def test_repeating_the_start_of_an_archived_request_starts_nothing(site):
    site.approve(start_under(site, "k").data["instance"]["id"], "ann")
    site.clock.advance(2 * DAY)
    assert site.post("/v1/jobs", {"kind": "archive", "retention_days": 1}).data
    site.settle()
    assert (start_under(site, "k").status, site.items(INSTANCES)) == (404, [])


@pytest.mark.parametrize(
    ("action", "body"), [("approve", {}), ("reject", {}), ("transfer", {"user": "cat"}), ("return", {"target": "A"})]
)
def test_an_action_that_closes_a_task_is_replayed_only_for_its_own_person_and_key(site, request_id, action, body):
    site.approve(request_id, "ann")
    path = f"/v1/tasks/{site.task_id(request_id, 'bob')}/{action}"
    first = site.by("bob").post(path, body, key="k").data
    for _ in range(12):
        assert site.by("stu").post(f"{INSTANCES}/{request_id}/comments", {"comment": "later"}).data
    assert site.by("bob").post(path, body, key="k").data == first | {"deduplicated": True}
    assert site.by("bob").post(path, body, key="other").refusal == (409, "STATE_CONFLICT")
    assert [site.by(user).post(path, body, key="k").status for user in ("stu", "eve")] == [403, 404]


def test_an_approval_that_waits_for_a_signer_is_replayed_before_and_after_they_sign(site, request_id):
    assert site.act(request_id, "ann", "add-signers", users=["cat"], position="alongside").data
    path = f"/v1/tasks/{site.task_id(request_id, 'ann')}/approve"
    replayed = site.by("ann").post(path, {}, key="k").data | {"deduplicated": True}
    assert site.by("ann").post(path, {}, key="k").data == replayed
    site.approve(request_id, "cat")
    assert site.by("ann").post(path, {}, key="k").data == replayed
