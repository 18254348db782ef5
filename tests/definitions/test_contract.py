"""The four routes that create and read definitions and their immutable versions."""

import hashlib
import re
from decimal import Decimal

import pytest

from signoff_core.model import exact
from tests.definitions.helpers import ECHO, PUBLISH, READ, V1, audited, create, designer, one_step, release, worker
from tests.support.graphs import Graph
from tests.support.site import Caller

VERSIONS = f"{V1}/flow/versions"
INVALID = (400, "INVALID_ARGUMENT")
MISSING = (404, "NOT_FOUND")


@pytest.fixture
def flow(empty_site):
    create(empty_site)
    return empty_site


def with_default(value):
    return {**ECHO, "input_type": {"kind": "OBJECT", "schema": {"properties": {"x": {"default": value}}}}, "body": {}}


def test_creating_gives_201_and_the_definition(empty_site):
    answer = empty_site.post(V1, {"name": "object.pipeline", "description": "通用"})
    definition = answer.data["definition"]
    assert (answer.status, answer.data["deduplicated"]) == (201, False)
    assert re.fullmatch("[0-9a-f]{32}" * 2, answer.json["request_id"] + definition["id"])
    assert (definition["name"], definition["description"], definition["revision"]) == ("object.pipeline", "通用", "1")
    assert definition["namespace_id"] == empty_site.namespace
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:.]+Z", definition["created_at"])
    assert empty_site.get(f"{V1}/{definition['id']}").data == definition


def test_metadata_holds_no_rules(flow):
    flow.publish(one_step())
    assert b"assigneeRule" not in flow.get(f"{V1}/flow").content + flow.get(V1).content + flow.get(VERSIONS).content


@pytest.mark.parametrize("name", ["", "-a", ".a", "a b", "a/b", "名", "a\n", "a" * 129, 7])
def test_a_name_is_plain_ascii(empty_site, name):
    assert empty_site.post(V1, {"name": name}).refusal == INVALID


def test_names_are_unique_and_case_sensitive(flow):
    assert flow.post(V1, {"name": "flow"}).refusal == (409, "STATE_CONFLICT")
    assert [flow.post(V1, {"name": name}).status for name in ("Flow", "9" + "a._-" * 31 + "abc")] == [201, 201]
    assert flow.neighbour().post(V1, {"name": "flow"}).status == 201


def test_a_description_is_optional_and_counted_in_characters(empty_site):
    assert create(empty_site)["description"] == ""
    assert create(empty_site, "wide", description="😀" * 1024)["description"] == "😀" * 1024
    for description in ("a" * 1025, "a\0b"):
        assert empty_site.post(V1, {"name": "x", "description": description}).refusal == INVALID


@pytest.mark.parametrize(
    "body",
    [
        b'{"name":"a","extra":1}',
        b'{"Name":"a"}',
        b'{"name":"a","name":"b"}',
        b'{"name":"a","description":"\\ud800"}',
        b'{"name":"a","description":"\xff"}',
        b'{"name":"a","description":null}',
        b'{"name":"a"} {}',
        b"null",
        b"",
    ],
)
def test_json_is_strict(empty_site, body):
    assert empty_site.post(V1, body).refusal == INVALID
    assert empty_site.items(V1) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"60000", b"NaN"),
        (b"60000", b"1e999"),
        (b"60000", b"060000"),
        (b"60000", b"null"),
        (b"60000", b'"60000"'),
        (b"60000", b'1,"timeout_ms":2'),
        (b"timeout_ms", b"Timeout_ms"),
        (b'"source"', b'"extra":1,"source"'),
        (b'"schema_version":1', b'"schema_version":2'),
    ],
)
def test_strictness_reaches_inside_the_specification(flow, old, new):
    assert flow.post(VERSIONS, exact.dumps(release()).replace(old, new)).refusal == INVALID
    assert flow.items(VERSIONS) == []


def test_depth_stops_at_32(flow):
    def nested(depth):
        return release(with_default(exact.loads("[" * (depth - 6) + "]" * (depth - 6))))

    assert "32" in flow.post(VERSIONS, nested(33)).error["message"]
    assert flow.post(VERSIONS, nested(32)).status == 201


def test_a_specification_stops_at_256_kib(flow):
    room = 256 * 1024 - len(exact.dumps(with_default("")))
    refused = flow.post(VERSIONS, release(with_default("a" * (room + 1))))
    assert refused.refusal == INVALID
    assert "256 KiB" in refused.error["message"]
    assert flow.post(VERSIONS, release(with_default("a" * room))).status == 201


def test_a_body_stops_at_512_kib(empty_site):
    assert empty_site.post(V1, b'{"name":"a"}'.ljust(512 * 1024 + 1)).refusal == (413, "BODY_TOO_LARGE")
    assert empty_site.post(V1, b'{"name":"a"}'.ljust(512 * 1024)).status == 201


@pytest.mark.parametrize("media_type", [None, "text/plain", "application/json; charset=latin-1"])
def test_a_body_is_json_in_utf_8(empty_site, media_type):
    answer = empty_site.post(V1, {"name": "a"}, headers={"Content-Type": media_type})
    assert answer.refusal == (415, "UNSUPPORTED_MEDIA_TYPE")


@pytest.mark.parametrize("key", [None, "", "a, b", "k" * 129, "é"])
def test_a_post_needs_one_well_formed_key(flow, key):
    for path, body in ((V1, {"name": "a"}), (VERSIONS, release())):
        assert flow.post(path, body, headers={"Idempotency-Key": key}).refusal == INVALID


def test_the_two_reads_take_no_query(flow):
    flow.publish(ECHO)
    assert flow.get(f"{V1}/flow?x=1").refusal == flow.get(f"{VERSIONS}/v1?x=").refusal == INVALID


def test_every_route_needs_a_live_token(flow):
    expiring = flow.credential(READ, PUBLISH, expires_at="2200-01-01T00:00:00Z")
    flow.clock.now = 8 * 10**12
    for caller in (Caller(flow.host, None), Caller(flow.host, "wrong"), expiring):
        answers = [caller.post(V1, {"name": "a"}), caller.post(VERSIONS, release())]
        answers += [caller.get(f"{V1}/flow"), caller.get(f"{VERSIONS}/v1")]
        assert {answer.refusal for answer in answers} == {(401, "UNAUTHENTICATED")}


def test_reading_and_publishing_are_separate_permissions(flow):
    publisher, reader, other = flow.credential(PUBLISH), flow.credential(READ), flow.credential("admin")
    assert [publisher.post(V1, {"name": "a"}).status, publisher.post(VERSIONS, release()).status] == [201, 201]
    assert [reader.get(f"{V1}/flow").status, reader.get(f"{VERSIONS}/v1").status] == [200, 200]
    answers = [caller.get(path) for caller in (publisher, other) for path in (f"{V1}/flow", f"{VERSIONS}/v1")]
    answers += [caller.post(V1, {"name": "b"}) for caller in (reader, other)]
    answers += [caller.post(VERSIONS, release()) for caller in (reader, other)]
    assert {answer.refusal for answer in answers} == {(403, "PERMISSION_DENIED")}


def test_what_is_absent_or_in_another_namespace_is_404(flow):
    definition_id = flow.publish(ECHO)["definition_id"]
    for caller, ref in ((flow.neighbour(), definition_id), (flow, "f" * 32)):
        answers = [caller.get(f"{V1}/{ref}"), caller.get(f"{V1}/{ref}/versions/v1")]
        assert {answer.refusal for answer in [*answers, caller.post(f"{V1}/{ref}/versions", release())]} == {MISSING}
    assert flow.get(f"{VERSIONS}/v2").refusal == MISSING


def test_publishing_gives_201_and_the_version(flow):
    answer = flow.post(VERSIONS, release())
    version = answer.data["version"]
    assert (answer.status, answer.data["deduplicated"]) == (201, False)
    assert version == {
        "id": version["id"],
        "namespace_id": flow.namespace,
        "definition_id": flow.get(f"{V1}/flow").data["id"],
        "version": "v1",
        "specification": ECHO,
        "content_digest": version["content_digest"],
        "published_by": flow.get("/v1/me").data["credential_id"],
        "published_at": version["published_at"],
        "analysis": {"steps": 0, "max_concurrency": 0, "max_task_attempts": 0, "queues": []},
    }
    assert flow.get(f"{VERSIONS}/v1").data == version


@pytest.mark.parametrize(
    "change",
    [{"version": name} for name in ("", "v" * 65, "../v1", "-1", 1)]
    + [{"reason": reason} for reason in ("", " \n\u3000", "r" * 1025, "a\0", None)]
    + [{"specification": value} for value in (None, "{}", {})],
)
def test_version_reason_and_specification_are_required_and_bounded(flow, change):
    assert flow.post(VERSIONS, {**release(), **change}).refusal == INVALID
    assert flow.post(VERSIONS, {key: value for key, value in release().items() if key not in change}).refusal == INVALID


def test_a_version_name_in_a_url_carries_no_path(flow):
    flow.publish(ECHO)
    assert flow.get(f"{VERSIONS}/..%2Fversions%2Fv1").status in (400, 404)


def test_the_digest_is_sha_256_of_the_prefixed_canonical_text(flow):
    text = (
        '{"body":{"output":{"kind":"REFERENCE","reference":{"source":"input"}},"output_type":{"kind":"STRING"}},'
        '"failure_policy":"REVIEW","input_type":{"kind":"STRING"},"schema_version":1,"timeout_ms":60000}'
    )
    assert flow.publish(ECHO)["content_digest"] == hashlib.sha256(f"orbit.weave.spec.v1\0{text}".encode()).hexdigest()


def test_key_order_and_number_spelling_are_not_content(flow):
    flow.publish(ECHO)
    respelt = dict(reversed({**ECHO, "timeout_ms": Decimal("6.00e4"), "schema_version": Decimal("1.0")}.items()))
    assert flow.post(VERSIONS, release(respelt)).status == 200


@pytest.mark.parametrize(
    ("first", "second"),
    [(["a", "b"], ["b", "a"]), (2**100, 2**100 + 1), (Decimal("0.1"), Decimal("0.10000000000000000000001"))],
)
def test_array_order_and_every_digit_are_content(flow, first, second):
    flow.publish(with_default(first))
    assert flow.post(VERSIONS, release(with_default(second))).refusal == (409, "STATE_CONFLICT")
    assert flow.get(f"{VERSIONS}/v1").data["specification"] == with_default(first)


def test_a_new_version_raises_the_revision_and_leaves_the_old_one(empty_site):
    receipt = empty_site.post(V1, {"name": "flow"}, key="made").data
    first = empty_site.publish(ECHO)
    empty_site.publish(one_step(), version="v2")
    assert empty_site.get(f"{V1}/flow").data["revision"] == "3"
    assert empty_site.get(f"{VERSIONS}/v1").data == first
    replay = empty_site.post(V1, {"name": "flow"}, key="made")
    assert (replay.status, replay.data) == (200, {**receipt, "deduplicated": True})


def test_no_route_changes_or_deletes_a_version(flow):
    flow.publish(ECHO)
    assert {flow.request(method, f"{VERSIONS}/v1").status for method in ("PUT", "PATCH", "DELETE")} == {405}


def test_the_same_content_again_gives_the_first_version_and_no_audit(flow):
    first = flow.post(VERSIONS, release(), key="first").data
    flow.clock.advance(5000)
    again = flow.credential(PUBLISH).post(VERSIONS, release(reason="later"))
    for answer in (again, flow.post(VERSIONS, release(), key="first")):
        assert (answer.status, answer.data) == (200, {**first, "deduplicated": True})
    assert flow.get(f"{V1}/flow").data["revision"] == "2"
    assert [entry["detail"]["reason"] for entry in audited(flow, "publish")] == ["first release"]


def test_a_key_is_bound_to_its_whole_command(flow):
    assert flow.post(V1, {"name": "a"}, key="k").status == flow.post(VERSIONS, release(), key="k").status == 201
    assert flow.post(VERSIONS, release(), key="confirming").status == 200
    answers = [flow.post(V1, {"name": "b"}, key="k"), flow.post(V1, {"name": "a", "description": "x"}, key="k")]
    for key in ("k", "confirming"):
        answers += [flow.post(VERSIONS, body, key=key) for body in (release(reason="x"), release(version="v2"))]
    assert {answer.refusal for answer in answers} == {(409, "IDEMPOTENCY_CONFLICT")}
    assert len(flow.items(VERSIONS)) == 1


def test_a_key_is_scoped_to_namespace_operation_and_definition(flow):
    answers = [flow.post(V1, {"name": "a"}, key="k"), flow.neighbour().post(V1, {"name": "b"}, key="k")]
    answers += [flow.post(f"{V1}/{name}/versions", release(), key="k") for name in ("flow", "a")]
    assert [answer.status for answer in answers] == [201] * 4
    assert flow.post(f"{V1}/{answers[0].data['definition']['id']}/versions", release(reason="x"), key="k").status == 409


def test_a_key_is_kept_for_90_days(small_site):
    small_site.post(V1, {"name": "a"}, key="k")
    for wait, status in ((90 * 86_400_000 - 1000, 200), (5000, 409)):
        small_site.clock.advance(wait)
        small_site.table.purge(small_site.clock() // 1000)
        assert small_site.post(V1, {"name": "a"}, key="k").status == status


def test_a_refused_publication_leaves_nothing_and_frees_its_key(flow):
    refused = flow.post(VERSIONS, release(Graph()), key="k")
    assert refused.refusal == INVALID
    assert refused.error["details"]["problems"]
    assert (flow.get(f"{V1}/flow").data["revision"], audited(flow, "publish")) == ("1", [])
    assert flow.post(VERSIONS, release(), key="k").status == 201


def test_analysis_lists_queues_sorted_and_once(flow):
    graph = Graph()
    for number, queue in enumerate(["mail", "erp", "mail"]):
        flow.post("/v1/queues", {"name": queue})
        graph.node(f"w{number}", "task", queue=queue, maxAttempts=2)
    analysis = flow.publish(graph.line())["analysis"]
    assert analysis == {"steps": 3, "max_concurrency": 1, "max_task_attempts": 6, "queues": ["erp", "mail"]}
    assert flow.items("/v1/instances") == []


def test_a_queue_that_is_missing_foreign_or_out_of_scope_is_404(flow):
    flow.neighbour().post("/v1/queues", {"name": "erp"})
    absent = flow.post(VERSIONS, release(worker("erp")))
    flow.post("/v1/queues", {"name": "erp"})
    flow.post("/v1/queues", {"name": "mail"})
    unscoped = flow.credential(PUBLISH, queues=["mail"]).post(VERSIONS, release(worker("erp")))
    assert (absent.refusal, absent.error) == (MISSING, unscoped.error)
    assert flow.credential(PUBLISH, queues=["erp"]).post(VERSIONS, release(worker("erp"))).status == 201


def test_queue_scope_limits_replays_and_version_reads_but_not_metadata(flow):
    for name in ("erp", "mail"):
        flow.post("/v1/queues", {"name": name})
    assert flow.post(VERSIONS, release(worker("erp")), key="k").status == 201
    narrow = flow.credential(READ, PUBLISH, queues=["mail"])
    answers = [narrow.post(VERSIONS, release(worker("erp")), key=key) for key in ("k", "other")]
    answers += [narrow.get(f"{VERSIONS}/v1"), narrow.get(f"{V1}/flow/diff?from=v1&to=v1")]
    assert {answer.refusal for answer in answers} == {MISSING}
    assert narrow.get("/workflow-definitions/flow").status == 404
    assert narrow.get(f"{V1}/flow").status == 200
    assert [queue["name"] for queue in narrow.items("/v1/queues")] == ["mail"]


def test_a_replay_needs_the_permission_again(flow):
    assert flow.post(VERSIONS, release(), key="k").status == 201
    assert flow.credential(READ).post(VERSIONS, release(), key="k").status == 403
    assert designer(flow, "ann").post(V1, {"name": "hers"}, key="k").status == 201
    assert designer(flow, "ann", []).post(V1, {"name": "hers"}, key="k").status == 403
