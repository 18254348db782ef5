"""Files that are uploaded first, and fields of the format `attachment`."""

from urllib.parse import urlsplit

import pytest

from signoff_core.model import limits
from tests.api.transfers import attach, stage
from tests.instances.helpers import INSTANCES, calling, child_of, inbox
from tests.support.graphs import Graph, one_step

FILE = {"type": "string", "format": "attachment"}
RECEIPT = {"type": "object", "required": ["receipt"], "properties": {"receipt": FILE}}
WRITES = {"fieldPermissions": {"receipt": "write"}}
WEEK = 7 * 24 * 60


@pytest.fixture
def receipt(site):
    return stage(site, site.by("stu"), "taxi.pdf", b"taxi")


def start(site, data, **body):
    return site.by("stu").post(INSTANCES, {"definition": "flow", "input": data, **body})


def listed(caller, request):
    return [(each["name"], each["field"]) for each in caller.items(f"{INSTANCES}/{request}/attachments")]


def content(site, caller, request, attachment):
    answer = caller.get(f"{INSTANCES}/{request}/attachments/{attachment}")
    return site.get(urlsplit(answer.data["url"]).path).content if answer.status == 200 else answer.status


def remove(caller, request, attachment, **options):
    return caller.request("DELETE", f"{INSTANCES}/{request}/attachments/{attachment}", **options)


def removable(caller, request):
    return caller.get(f"{INSTANCES}/{request}/progress").data["removable_attachments"]


def stored_content(site, upload, sha256):
    return site.runtime.blobs.get(f"{site.namespace}/files/{upload}/{sha256}")


def test_a_request_that_is_approved_at_once_keeps_its_files(site, receipt):
    site.publish(Graph().line(), schema=RECEIPT)
    other = stage(site, site.by("stu"), "map.png", b"map")
    request = start(site, {"receipt": receipt}, attachments=[other, other, receipt]).data["instance"]
    site.pass_minutes(WEEK + 1)
    assert request["status"] == "approved"
    assert sorted(listed(site, request["id"])) == [("map.png", None), ("taxi.pdf", "receipt")]
    assert content(site, site.by("stu"), request["id"], receipt) == b"taxi"


@pytest.mark.parametrize("fault", ["missing", "a name", "unknown", "another's", "incomplete", "expired"])
def test_a_start_without_a_usable_file_is_refused_and_leaves_nothing(site, receipt, fault):
    site.publish(one_step(), schema=RECEIPT)
    values = {
        "a name": "taxi.pdf",
        "unknown": "0" * 32,
        "another's": stage(site, site.by("ann"), "a", b"a"),
        "incomplete": site.by("stu").post("/v1/uploads", {"name": "a", "size": 1}).data["id"],
        "expired": receipt,
    }
    site.pass_minutes(WEEK if fault == "expired" else 0)
    answer = start(site, {"receipt": values[fault]} if fault in values else {})
    assert (answer.status, "receipt" in answer.error["message"]) == (400, True)
    if fault in values:
        assert (
            start(site, {"receipt": stage(site, site.by("stu"), "b", b"b")}, attachments=[values[fault]]).status == 400
        )
    assert (site.items(INSTANCES), inbox(site, "ann")) == ([], [])


def test_a_refused_start_leaves_the_upload_for_the_next_try(site, receipt):
    site.publish(one_step(), schema=RECEIPT)
    assert start(site, {"receipt": receipt}, assignees={"A": ["bob"]}).status == 400
    assert start(site, {"receipt": receipt}).status == 201


def test_an_upload_is_fixed_by_completing_it_and_erased_if_nothing_attaches_it(site, receipt):
    site.runtime.blobs.put(f"{site.namespace}/uploads/{receipt}", b"swap")
    sha256 = site.by("stu").post(f"/v1/uploads/{receipt}/complete").data["sha256"]
    assert stored_content(site, receipt, sha256) == b"taxi"
    site.pass_minutes(WEEK + 1)
    assert stored_content(site, receipt, sha256) is None


def test_a_credential_needs_a_permission_to_upload_and_uses_only_its_own(site):
    site.publish(one_step(), schema=RECEIPT)
    one, other = site.credential("instances:start"), site.credential("instances:start")
    body = {"definition": "flow", "input": {"receipt": stage(site, one, "a", b"a")}}
    assert [other.post(INSTANCES, body).status, one.post(INSTANCES, body).status] == [400, 201]
    assert site.credential("instances:read").post("/v1/uploads", {"name": "a", "size": 1}).status == 403


def test_the_most_files_of_one_command_fit_in_its_transaction(site):
    row = {"type": "object", "properties": {"scan": {"$ref": "#/$defs/file"}}}
    site.publish(one_step(), schema={"$defs": {"file": FILE}, "properties": {"rows": {"type": "array", "items": row}}})
    rows = [{"scan": stage(site, site.by("stu"), "a", b"a")} for _ in range(limits.ATTACHMENTS_PER_COMMAND + 1)]
    assert "25 files" in start(site, {"rows": rows}).error["message"]
    request = start(site, {"rows": rows[1:]}).data["instance"]["id"]
    assert listed(site, request) == [("a", "rows")] * limits.ATTACHMENTS_PER_COMMAND


def test_a_file_in_a_hidden_field_is_hidden_everywhere(site, receipt):
    graph = Graph().approval("A", "ann", fieldPermissions={"receipt": "hidden"}).approval("B", "bob").line()
    site.publish(graph, schema=RECEIPT)
    request, ann = start(site, {"receipt": receipt}).data["instance"]["id"], site.by("ann")
    site.approve(request, "ann")
    sha256 = site.history(request, "attachment.added")[0]["sha256"]
    seen = b"".join(ann.get(f"{INSTANCES}/{request}{part}").content for part in ("", "/history", "/evidence"))
    assert [secret for secret in (receipt, "taxi", sha256) if secret.encode() in seen] == []
    assert (listed(ann, request), content(site, ann, request, receipt)) == ([], 404)
    assert remove(ann, request, receipt).status == 404
    assert content(site, site.by("bob"), request, receipt) == b"taxi"


def test_replacing_a_material_file_voids_the_approvals_and_keeps_the_old_file(site, receipt):
    graph = Graph().approval("A", "ann").approval("B", "bob", **WRITES).line()
    site.publish(graph, schema=RECEIPT, settings={"material_fields": ["receipt"]})
    request = start(site, {"receipt": receipt}).data["instance"]["id"]
    site.approve(request, "ann")
    assert site.act(request, "bob", "approve", data={"receipt": stage(site, site.by("eve"), "x", b"x")}).status == 400
    site.approve(request, "bob", data={"receipt": stage(site, site.by("bob"), "new.pdf", b"new")})
    assert site.open_tasks(request) == ["A:ann"]
    assert sorted(listed(site.by("ann"), request)) == [("new.pdf", "receipt"), ("taxi.pdf", "receipt")]


def test_a_step_form_can_require_a_file(site):
    site.post("/v1/forms", {"name": "proof", "schema": RECEIPT})
    site.publish(one_step(formDefinitionId="proof"))
    request = site.start({})
    assert site.act(request, "ann", "approve").status == 400
    site.approve(request, "ann", data={"receipt": stage(site, site.by("ann"), "paid.pdf", b"paid")})
    assert listed(site, request) == [("paid.pdf", "receipt")]


def test_a_worker_attaches_its_output(site):
    site.post("/v1/queues", {"name": "jobs"})
    worker = site.credential("work:lease", queues=["jobs"])
    site.publish(
        Graph().node("W", "task", queue="jobs", outputField="order").line(), schema={"properties": {"order": FILE}}
    )
    request, work = site.start({}), worker.post("/v1/queues/jobs/lease").data["work"]
    for output, status in (("0" * 32, 400), (stage(site, worker, "order.pdf", b"order"), 200)):
        body = {"lease_token": work["lease_token"], "output": output}
        assert worker.post(f"/v1/work/{work['id']}/complete", body).status == status
    assert listed(site, request) == [("order.pdf", "order")]


def test_files_pass_to_a_sub_process_and_back(site, receipt):
    site.publish(one_step(**WRITES), name="child", schema=RECEIPT)
    site.publish(calling(outputs={"receipt": "receipt"}), schema=RECEIPT)
    request = start(site, {"receipt": receipt}).data["instance"]["id"]
    child, stamped = child_of(site, request), stage(site, site.by("ann"), "stamped.pdf", b"stamped")
    assert content(site, site.by("ann"), child, receipt) == b"taxi"
    site.approve(child, "ann", data={"receipt": stamped})
    site.settle()
    assert content(site, site.by("bob"), request, stamped) == b"stamped"


def test_a_sub_process_gets_no_file_that_its_parent_does_not_hold(site):
    site.publish(one_step(), name="child", schema=RECEIPT)
    site.publish(calling())
    foreign = stage(site, site.by("eve"), "payslip.pdf", b"secret")
    child = child_of(site, start(site, {"receipt": foreign}).data["instance"]["id"])
    assert (listed(site, child), site.instance(child)["status"]) == ([], "failed")


def test_a_later_request_on_a_record_gets_the_records_file(site, receipt):
    site.post("/v1/forms", {"name": "claim", "schema": RECEIPT})
    site.post("/v1/collections", {"name": "claims", "form": "claim"})
    site.publish(one_step(), input_type={"kind": "OBJECT", "collection": "claims"})
    first = start(site, {"receipt": receipt}).data["instance"]["id"]
    site.approve(first, "ann")
    second = site.post(INSTANCES, {"definition": "flow", "input": {}, "record_id": first}).data["instance"]["id"]
    assert content(site, site.by("ann"), second, receipt) == b"taxi"


def test_only_the_uploader_removes_a_file_and_the_history_keeps_the_fact(site, receipt):
    site.publish(one_step())
    request, stu = start(site, {}, attachments=[receipt]).data["instance"]["id"], site.by("stu")
    assert [removable(caller, request) for caller in (stu, site.by("ann"), site)] == [[receipt], [], []]
    assert [remove(caller, request, receipt).status for caller in (site.by("ann"), site, site.by("eve"))] == [
        403,
        403,
        404,
    ]
    assert [remove(stu, request, receipt, headers={"Idempotency-Key": key}).status for key in "aab"] == [200, 200, 404]
    site.settle()
    (added,), (removed,) = (site.history(request, f"attachment.{what}") for what in ("added", "removed"))
    assert (removed["actor"], removed["name"], listed(stu, request)) == ("stu", "taxi.pdf", [])
    assert stored_content(site, receipt, added["sha256"]) is None
    (kept,) = stu.get(f"{INSTANCES}/{request}/evidence").json["attachments"]
    assert (kept["sha256"], kept["removed"]) == (added["sha256"], True)


def test_removing_a_file_from_one_request_leaves_it_in_another(site, receipt):
    site.publish(one_step())
    one, other = (start(site, {}, attachments=[receipt]).data["instance"]["id"] for _ in range(2))
    assert remove(site.by("stu"), one, receipt).status == 200
    site.pass_minutes(WEEK + 1)
    assert content(site, site.by("ann"), other, receipt) == b"taxi"


@pytest.mark.parametrize(
    ("action", "body"), [("approve", {}), ("add-signers", {"position": "after", "users": ["cat"]})]
)
def test_a_file_stays_once_someone_has_approved_with_it(site, receipt, action, body):
    site.publish(Graph().approval("A", "ann").approval("B", "bob").line())
    request, stu = start(site, {}, attachments=[receipt]).data["instance"]["id"], site.by("stu")
    assert site.act(request, "ann", action, **body).status == 200
    later = attach(site, "stu", request, "wrong.pdf", b"wrong")
    assert removable(stu, request) == [later]
    assert [remove(stu, request, each).status for each in (receipt, later)] == [409, 200]


def test_a_fields_file_is_removed_only_after_it_was_replaced(site, receipt):
    site.publish(one_step(), schema=RECEIPT)
    request, stu = start(site, {"receipt": receipt}).data["instance"]["id"], site.by("stu")
    assert remove(stu, request, receipt).error["details"]["field"] == "receipt"
    site.act(request, "ann", "return", target="start")
    assert site.act(request, "stu", "resubmit", data={"receipt": stage(site, stu, "right.pdf", b"right")}).status == 200
    assert (remove(stu, request, receipt).status, listed(stu, request)) == (200, [("right.pdf", "receipt")])
