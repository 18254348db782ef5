"""Tasks through the API: what is refused, what is shown, lists, batches and a manager's part."""

import pytest

from tests.instances.helpers import INSTANCES, begin, inbox, status
from tests.support.graphs import Graph, one_step


@pytest.fixture
def request_id(site):
    graph = Graph().approval("A", "ann,cat", fieldPermissions={"amount": "read"}).approval("B", "bob").line()
    return begin(site, graph, {"amount": 5})


@pytest.mark.parametrize(
    ("user", "action", "body", "code", "cause"),
    [
        ("ann", "approve", b'{"comment":', 400, "JSON"),
        ("ann", "approve", {"coment": "x"}, 400, "coment"),
        ("ann", "approve", {"comment": "x" * 4097}, 400, "4096"),
        ("ann", "transfer", {"user": "ghost"}, 400, "ghost"),
        ("ann", "delegate", {"user": "gone"}, 400, "inactive"),
        ("ann", "copy", {"users": ["bob", "ghost"]}, 400, "ghost"),
        ("ann", "return", {"target": "B"}, 400, "'B'"),
        ("ann", "add-signers", {"users": ["bob"], "position": "under"}, 400, "position"),
        ("ann", "approve", {"data": {"amount": 1}}, 403, "amount"),
        ("ann", "resolve", {}, 403, "resolve"),
        ("ann", "reassign", {"user": "bob"}, 403, "MANAGE"),
        ("ann", "recall", {}, 409, "approval"),
        ("cat", "approve", {}, 403, "ann"),
        ("stu", "approve", {}, 403, "ann"),
        (None, "approve", {}, 403, "person"),
        ("eve", "approve", {}, 404, "no task"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(site, request_id, user, action, body, code, cause):
    before = site.instance(request_id), site.history(request_id)
    answer = site.by(user).post(f"/v1/tasks/{site.task_id(request_id, 'ann')}/{action}", body)
    assert (answer.status, cause in answer.error["message"]) == (code, True), answer.error
    assert (site.instance(request_id), site.history(request_id)) == before


@pytest.mark.parametrize("task_id", ["x", "0" * 32, "0" * 32 + "-1", "{}-0", "{}-99", "{}-01", "{}-" + "9" * 30])
def test_a_task_that_does_not_exist_is_404(site, request_id, task_id):
    path = f"/v1/tasks/{task_id.format(request_id)}"
    answers = [
        site.get(path),
        site.by("ann").post(f"{path}/approve", {}),
        site.post(f"{path}/reassign", {"user": "bob"}),
    ]
    assert [answer.status for answer in answers] == [404] * 3


@pytest.mark.parametrize(
    ("close", "cause"),
    [
        (lambda site, request: site.approve(request, "ann"), "approved by ann"),
        (lambda site, request: site.approve(request, "cat"), "others decided"),
        (lambda site, request: site.act(request, "ann", "transfer", user="dan"), "transferred by ann"),
        (lambda site, request: site.act(request, "cat", "return", target="start"), "went back"),
        (lambda site, request: site.post(f"{INSTANCES}/{request}/cancel", {}), "request ended"),
    ],
)
def test_a_closed_task_is_409_and_says_what_closed_it(site, request_id, close, cause):
    task = site.task_id(request_id, "ann")
    close(site, request_id)
    answer = site.by("ann").post(f"/v1/tasks/{task}/reject", {})
    assert (answer.refusal, cause in answer.error["message"]) == ((409, "STATE_CONFLICT"), True), answer.error
    assert site.post(f"/v1/tasks/{task}/reassign", {"user": "eve"}).status == 409
    assert site.by("ann").get(f"/v1/tasks/{task}").data["state"] == "done"


def test_a_task_offers_its_actions_only_to_its_holder_and_recall_once_it_is_approved(site, request_id):
    path = f"/v1/tasks/{site.task_id(request_id, 'ann')}"
    offered = ["approve", "reject", "claim", "transfer", "delegate", "add-signers", "return", "copy"]
    assert [site.by(user).get(path).data["actions"] for user in ("ann", "stu")] == [offered, []]
    site.approve(request_id, "ann")
    assert site.by("ann").get(path).data["actions"] == ["recall"]
    assert site.by("bob").post(f"{path}/recall", {}).status == 403
    assert site.by("ann").post(f"{path}/recall", {}).status == 200
    assert (site.open_tasks(request_id), inbox(site, "bob")) == (["A:ann", "A:cat"], [])
    assert site.by("ann").get(path).data["actions"] == []


def test_a_claim_takes_the_task_off_the_other_lists_and_shows_it_as_waiting(site, request_id):
    tasks = site.act(request_id, "ann", "claim").data["instance"]["tasks"]
    assert ([task["state"] for task in tasks], inbox(site, "cat")) == (["open", "waiting"], [])
    site.act(request_id, "ann", "release")
    assert len(inbox(site, "cat")) == 1


def test_the_open_list_is_newest_first_and_the_done_list_has_what_one_acted_on_by_when(site):
    site.publish(one_step("ann,cat"))
    requests = []
    for _ in range(5):
        site.clock.advance(1)
        requests.append(site.start())
    assert [task["instance_id"] for task in site.by("ann").items("/v1/tasks?limit=2")] == requests[::-1]
    for number, user in [(3, "ann"), (0, "ann"), (1, "cat"), (4, "ann")]:
        site.clock.advance(1)
        site.approve(requests[number], user)
    done = site.by("ann").items("/v1/tasks?state=done&limit=1")
    assert [task["instance_id"] for task in done] == [requests[4], requests[0], requests[3]]


def test_a_manager_reassigns_an_open_or_a_waiting_task(site):
    request = begin(site, one_step("ann,bob", approvalMode="sequential"))
    for holder, user in [("bob", "dan"), ("ann", "cat")]:
        assert site.post(f"/v1/tasks/{site.task_id(request, holder)}/reassign", {"user": user}).status == 200
    assert (site.open_tasks(request), inbox(site, "ann")) == (["A:cat"], [])
    assert site.approve(request, "cat", "dan")["status"] == "approved"


def test_a_batch_has_a_result_for_each_item_and_replays_as_a_whole(site):
    site.publish(one_step("ann,cat"))
    first, second = site.start(), site.start()
    items = [
        {"task_id": site.task_id(first, "ann"), "action": "approve"},
        {"task_id": site.task_id(first, "ann"), "action": "approve"},
        {"task_id": site.task_id(second, "cat"), "action": "approve"},
        {"task_id": "nothing", "action": "approve"},
        {"task_id": site.task_id(second, "ann"), "action": "transfer", "user": "ghost"},
        {"task_id": site.task_id(second, "ann"), "action": "reject", "comment": "No"},
    ]
    sent, again = (site.by("ann").post("/v1/tasks/batch", {"items": items}, key="k").data for _ in range(2))
    assert [result["status"] for result in sent["results"]] == [200, 409, 403, 404, 400, 200]
    assert (again["results"], again["deduplicated"]) == (sent["results"], True)
    assert [status(site, first), status(site, second)] == ["approved", "rejected"]
    assert site.by("ann").post("/v1/tasks/batch", {"items": items[:1] * 101}).status == 400


@pytest.mark.parametrize(
    ("command", "answers"),
    [
        ("withdraw", {"eve": 404, "ann": 403, None: 403, "stu": 200}),
        ("cancel", {"eve": 404, "ann": 403, "stu": 403, None: 200}),
        ("urge", {"eve": 404, "ann": 403, "stu": 200, None: 200}),
    ],
)
def test_the_starter_withdraws_a_manager_cancels_and_either_urges(site, request_id, command, answers):
    path = f"{INSTANCES}/{request_id}/{command}"
    assert {user: site.by(user).post(path, {}).status for user in answers} == answers


def test_a_withdrawal_keeps_its_reason_empties_the_inboxes_and_is_final(site, request_id):
    path = f"{INSTANCES}/{request_id}"
    ended = site.by("stu").post(f"{path}/withdraw", {"reason": "Not needed"}).data["instance"]
    assert (ended["status"], ended["reason"], ended["tasks"], inbox(site, "ann")) == ("cancelled", "Not needed", [], [])
    assert ended["ended_at"]
    later = [
        site.post(f"{path}/cancel", {}),
        site.post(f"{path}/urge", {}),
    ]
    assert [answer.refusal for answer in later] == [(409, "STATE_CONFLICT")] * 2
    assert site.history(request_id)[-1]["type"] == "instance.cancelled"


def test_whoever_takes_part_comments_and_the_history_keeps_the_text(site, request_id):
    path, text = f"{INSTANCES}/{request_id}/comments", "<b>收据</b>\nline two"
    assert site.by("eve").post(path, {"comment": text}).status == 404
    assert site.credential("instances:read").post(path, {"comment": text}).status == 403
    assert site.by("ann").post(path, {"comment": " "}).status == 400
    site.act(request_id, "ann", "copy", users=["eve"])
    assert site.by("eve").post(path, {"comment": text}).status == 200
    assert [(event["actor"], event["comment"]) for event in site.history(request_id, "comment.added")] == [
        ("eve", text)
    ]


def test_history_is_numbered_without_gaps_at_any_page_size(site, request_id):
    site.approve(request_id, "ann", "bob", comment="Fine")
    whole = site.history(request_id)
    assert [event["seq"] for event in whole] == list(range(1, len(whole) + 1))
    assert site.items(f"{INSTANCES}/{request_id}/history?limit=3") == whole
    approvals = [(e["actor"], e["node_id"], e["comment"]) for e in whole if e["type"] == "task.approved"]
    assert approvals == [("ann", "A", "Fine"), ("bob", "B", "Fine")]


def test_progress_shows_the_steps_and_a_drawing_without_its_settings(site, request_id):
    site.approve(request_id, "ann")
    shown = site.by("stu").get(f"{INSTANCES}/{request_id}/progress").data
    assert [step["state"] for step in shown["steps"]] == ["passed", "approved", "active"]
    assert shown["actions"] == ["withdraw", "urge", "comment", "attach"]
    assert [node["data"] for node in shown["graph"]["nodes"]] == [{}] * 4


def test_any_node_id_can_be_returned_to(site):
    request = begin(site, Graph().approval("first\tstep", "ann").approval("B", "bob").line())
    site.approve(request, "ann")
    assert site.act(request, "bob", "return", target="first\tstep").status == 200
