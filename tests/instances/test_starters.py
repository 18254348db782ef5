"""Nothing that a person sends as a starter can weaken a control. A program is trusted with more."""

import pytest

from tests.definitions.helpers import V1, audited, designer, fields, grant
from tests.instances.helpers import INSTANCES, calling, child_of, status
from tests.support.graphs import Graph, one_step

LOCKED = {"type": "boolean", "readOnly": True}
ROWS = {"type": "array", "items": fields(ok=LOCKED, item="string")}


@pytest.fixture
def stu(site):
    """Calls with a token of his own."""
    return site.credential(user_id="stu")


def start(caller, data=None, **body):
    return caller.post(INSTANCES, {"definition": "flow", "input": data or {}, **body})


def refused_field(answer):
    assert answer.refusal == (400, "INVALID_ARGUMENT")
    assert answer.error["details"]["message_id"] == "access.read_only"
    return answer.error["details"]["field"]


def returned(site, schema, data, field):
    """A request in which ann has written `field`, and which bob has then returned to the starter."""
    graph = Graph().approval("A", "ann", fieldPermissions={field: "write"}).approval("B", "bob").line()
    site.publish(graph, schema=schema)
    request = site.start({name: value for name, value in data.items() if name != field})
    site.approve(request, "ann", data={field: data[field]})
    assert site.act(request, "bob", "return", target="start").data
    return request


def resubmit(site, caller, request, data):
    return caller.post(f"/v1/tasks/{site.task_id(request, 'stu')}/resubmit", {"data": data})


@pytest.mark.parametrize(
    ("schema", "data", "field"),
    [
        (fields(ok=LOCKED), {"ok": True}, "ok"),
        (fields(ok=LOCKED), {"ok": False}, "ok"),
        (fields(ok={**LOCKED, "default": False}), {"ok": True}, "ok"),
        (fields(ok={"readOnly": True, "default": False}), {"ok": None}, "ok"),
        (fields(ok={"readOnly": True, "default": False}), {"ok": 0}, "ok"),
        (fields(ok={"$ref": "#/$defs/a"}) | {"$defs": {"a": LOCKED}}, {"ok": True}, "ok"),
        (fields(ok={"$ref": "#/$defs/a", "readOnly": False}) | {"$defs": {"a": LOCKED}}, {"ok": True}, "ok"),
        (fields(ok={"allOf": [{"title": "OK"}, LOCKED]}), {"ok": True}, "ok"),
        (fields(ok={"anyOf": [LOCKED, {"type": "null"}]}), {"ok": True}, "ok"),
        ({"allOf": [fields(ok="boolean"), fields(ok=LOCKED)]}, {"ok": True}, "ok"),
        ({"if": {"required": ["ok"]}, "then": fields(ok=LOCKED)}, {"ok": True}, "ok"),
        (
            {"$ref": "#/$defs/a", "$defs": {"a": fields(n="number") | {"$ref": "#/$defs/b"}, "b": fields(ok=LOCKED)}},
            {"ok": True},
            "ok",
        ),
        (fields(budget=fields(ok=LOCKED)), {"budget": {"ok": True}}, "budget.ok"),
        (fields(budget=fields(ok="boolean") | {"readOnly": True}), {"budget": {"ok": True}}, "budget"),
        (fields(ok=LOCKED, next={"$ref": "#"}), {"next": {"next": {"ok": True}}}, "next.next.ok"),
        (fields(rows=ROWS), {"rows": [{"item": "ink"}, {"ok": True}]}, "rows.1.ok"),
        (fields(pair={"prefixItems": [{}, LOCKED]}), {"pair": [True, True]}, "pair.1"),
        ({"patternProperties": {"^ok_": LOCKED}}, {"other": True, "ok_1": True}, "ok_1"),
        (fields(n="number") | {"additionalProperties": LOCKED}, {"n": 1, "ok": True}, "ok"),
        (fields(n="number") | {"unevaluatedProperties": LOCKED}, {"n": 1, "ok": True}, "ok"),
    ],
)
def test_only_a_program_can_set_a_read_only_field(site, stu, schema, data, field):
    site.publish(one_step(), schema=schema)
    assert refused_field(start(stu, data)) == field
    assert refused_field(stu.post(f"{V1}/flow/preview", {"input": data})) == field
    assert site.items(f"{INSTANCES}?view=managed") == []
    assert [start(caller, data).status for caller in (site, site.by("stu"))] == [201, 201]
    assert start(stu).status == 201


def test_a_person_who_acts_as_another_is_still_a_person(site):
    site.publish(one_step(), schema=fields(ok=LOCKED))
    site.hire([{"id": "sam", "name": "Sam", "permissions": ["users:act-as"]}], [])
    sam = site.credential("users:act-as", user_id="sam")
    sam.user = "stu"
    assert refused_field(start(sam, {"ok": True})) == "ok"


def test_a_default_may_be_repeated_and_a_designer_may_preview_any_value(site, stu):
    site.publish(one_step(), schema=fields(ok={**LOCKED, "default": False}, note={"readOnly": True}))
    assert start(stu, {"ok": False, "note": None}).status == 201
    designer(site, "dan")
    dan = site.credential("workflows:definitions:read", user_id="dan")
    assert dan.post(f"{V1}/flow/preview", {"input": {"ok": True}}).status == 200


def test_a_resubmit_cannot_change_or_clear_what_a_step_wrote(site, stu):
    schema = fields(budget=fields(ok={**LOCKED, "default": True}, note="string"), amount="number")
    request = returned(site, schema, {"amount": 1, "budget": {"ok": False}}, "budget")
    for patch in ({"ok": True}, {"ok": None}, None):
        assert refused_field(resubmit(site, stu, request, {"budget": patch})) == "budget.ok"
    item = {"task_id": site.task_id(request, "stu"), "action": "resubmit", "data": {"budget": {"ok": True}}}
    assert stu.post("/v1/tasks/batch", {"items": [item]}).data["results"][0]["status"] == 400
    assert resubmit(site, stu, request, {"amount": 2, "budget": {"ok": False, "note": "Less"}}).status == 200


def test_rows_may_be_moved_and_deleted_on_resubmit_but_gain_no_read_only_value(site, stu):
    ink, pens, desk = {"item": "ink", "ok": False}, {"item": "pens", "ok": True}, {"item": "desk"}
    request = returned(site, fields(rows=ROWS), {"rows": [ink, pens]}, "rows")
    assert refused_field(resubmit(site, stu, request, {"rows": [ink, pens, {**desk, "ok": True}]})) == "rows.2.ok"
    assert resubmit(site, stu, request, {"rows": [pens, desk]}).status == 200


def test_a_record_keeps_its_read_only_values_through_a_persons_start(site):
    assert site.post("/v1/forms", {"name": "order", "schema": fields(ok=LOCKED, amount="number")}).data
    assert site.post("/v1/collections", {"name": "orders", "form": "order"}).data
    assert site.post("/v1/collections/orders/records", {"id": "r", "data": {"ok": False}}).data
    site.publish(one_step().specification() | {"input_type": {"kind": "OBJECT", "collection": "orders"}})
    site.hire([{"id": "stu", "name": "Stu", "permissions": ["instances:read"]}], [])
    stu = site.credential("instances:read", user_id="stu")
    assert [refused_field(start(stu, {"ok": value}, record_id="r")) for value in (True, None)] == ["ok", "ok"]
    assert start(stu, {"amount": 1}, record_id="r").data["instance"]["data"] == {"ok": False, "amount": 1}


def test_a_read_only_field_of_a_sub_process_cannot_be_set_through_its_caller(site, stu):
    site.publish(one_step(), name="child", schema=fields(ok=LOCKED, amount={"type": "number", "readOnly": True}))
    site.publish(calling(), schema=fields(amount="number"))
    assert refused_field(start(stu, {"amount": 1, "ok": True})) == "ok"
    assert start(stu, {"amount": 1}).status == 201


def test_only_a_program_can_replace_a_templated_title(site, stu):
    site.publish(one_step(), settings={"title_template": "Purchase {amount}"})
    refused = start(stu, {"amount": 90_000}, title="Purchase 90")
    assert (refused.status, refused.error["details"]["field"]) == (400, "title")
    assert stu.get("/v1/startable/flow").data["templated_title"] is True
    assert start(stu, {"amount": 90_000}, title="").data["instance"]["title"] == "Purchase 90000"
    assert start(site.by("stu"), title="PO-7").data["instance"]["title"] == "PO-7"
    site.publish(one_step(), version="v2")
    assert start(stu, title="Mine").data["instance"]["title"] == "Mine"


@pytest.fixture
def two_versions(site):
    site.publish(one_step("ann"))
    site.publish(one_step("cfo"), version="v2")


def test_a_person_starts_only_the_latest_version(site, stu, two_versions):
    assert start(stu, version="v1").refusal == (403, "PERMISSION_DENIED")
    assert stu.post(f"{V1}/flow/preview", {"input": {}, "version": "v1"}).status == 403
    assert [start(caller, version="v1").status for caller in (site, site.by("stu"))] == [201, 201]
    body = {"definition": "flow", "input": {}, "version": "v2"}
    first = stu.post(INSTANCES, body, key="once").data["instance"]
    site.publish(one_step("ceo"), version="v3")
    assert stu.post(INSTANCES, body, key="once").data["instance"] == first


def test_nothing_starts_on_a_retired_version_or_moves_to_it(site, two_versions):
    old, new = site.start(version="v1"), site.start()
    retired = site.post(f"{V1}/flow/versions/v1/retire", {"reason": "No CFO"}).data
    assert retired["version"] == site.get(f"{V1}/flow/versions/v1").data
    assert [each["retired_at"] for each in site.items(f"{V1}/flow/versions")] == [
        None,
        retired["retired_at"],
    ]
    assert (bool(retired["retired_at"]), retired["deduplicated"]) == (True, False)
    assert start(site, version="v1").refusal == (409, "STATE_CONFLICT")
    assert "retired" in site.post(f"{INSTANCES}/{new}/migrate", {"version": "v1"}).error["message"]
    assert site.post("/v1/jobs", {"kind": "migration", "definition": "flow", "version": "v1"}).status == 409
    assert site.approve(old, "ann")["status"] == "approved"
    site.pass_minutes(1)
    assert site.post(f"{V1}/flow/versions/v1/retire").data == {**retired, "deduplicated": True}
    assert [entry["detail"]["reason"] for entry in audited(site, "retire")] == ["No CFO"]


def test_only_a_manager_retires_and_never_the_latest(site, two_versions):
    assert grant(site, "MANAGE user:ann", "DESIGN user:bob", "START everyone").data

    def retire(caller, version):
        return caller.post(f"{V1}/flow/versions/{version}/retire").status

    assert [retire(caller, "v1") for caller in (site.by("bob"), site.credential("instances:start"))] == [403, 403]
    assert [retire(site.by("ann"), version) for version in ("v2", "v9", "v1")] == [409, 404, 200]


def test_a_program_names_only_a_starter_who_could_start_it(site):
    site.publish(one_step())
    assert grant(site, "START dept:finance", "START user:fred deny").data
    assert [start(site, starter=user).status for user in ("fay", "fred", "stu")] == [201, 403, 403]
    assert start(site).status == 201


def test_a_sub_process_checks_neither_grants_nor_retirement(site, stu):
    site.publish(one_step(), name="child")
    site.publish(calling())
    site.publish(one_step("cfo"), name="child", version="v2")
    assert grant(site, definition="child").data
    assert site.post(f"{V1}/child/versions/v1/retire").data
    child = child_of(site, start(stu).data["instance"]["id"])
    assert (status(site, child), site.open_tasks(child)) == ("running", ["A:ann"])
