"""Stored forms, collections and their records."""

from decimal import Decimal

import pytest

from signoff_core.services.common.call import Call, Caller
from signoff_core.services.definitions import changes, drafts, lookup
from signoff_core.services.definitions.repository import Draft
from signoff_core.store.session import Session
from tests.definitions.helpers import DESIGNS, READ, V1, at_once, fields, one_step, problems, release
from tests.support.graphs import Graph

FORM, RECORDS = "/v1/forms/leave", "/v1/collections/leaves/records"
DAYS = fields("days", days="number", note="string")
WITH_KIND = fields("days", "kind", days="number", note="string", kind="string")


def bound(graph=None, **input_type):
    return {**(graph or one_step()).specification(), "input_type": {"kind": "OBJECT", **input_type}}


@pytest.fixture
def hr(site):
    assert site.post("/v1/forms", {"name": "leave", "schema": DAYS}).status == 201
    return site


@pytest.fixture
def leaves(hr):
    assert hr.post("/v1/collections", {"name": "leaves", "form": "leave"}).status == 201
    return hr


def import_draft(site, forms):
    call = Call(Session(site.runtime, site.namespace), Caller("importer", None, frozenset()), "request")
    drafts.open_with(call.session, changes.new(call, "flow", "Flow"), Draft(bound(form="leave"), forms))
    call.session.commit()


def test_only_a_different_schema_is_a_new_version(hr):
    assert hr.put(FORM, {"title": "Leave", "schema": dict(reversed(DAYS.items()))}).data["version"] == 1
    assert hr.put(FORM, {"schema": WITH_KIND}).data["version"] == 2
    assert (hr.get(FORM).data["title"], hr.get(f"{FORM}/versions/1").data["schema"]) == ("Leave", DAYS)
    assert [item["schema"] for item in hr.items(f"{FORM}/versions?limit=1")] == [WITH_KIND, DAYS]
    assert {hr.get(f"{FORM}/versions/{number}").status for number in ("3", "0", "x", "9" * 100)} == {404}
    assert hr.post("/v1/forms", {"name": "leave", "schema": DAYS}).status == 409


def test_racing_edits_each_get_a_version(hr):
    answers = at_once(5, lambda n: hr.put(FORM, {"schema": {**DAYS, "title": str(n)}}))
    assert sorted(answer.data["version"] for answer in answers) == [2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    ("schema", "named"),
    [
        ({"properties": {"a": {"$ref": "https://forms.invalid/a.json"}}}, "forms.invalid"),
        ({"$ref": "#/$defs/absent"}, "absent"),
        ({"required": ["a"], "properties": {"a": {"$ref": "#/required"}}}, "'#/required' points at an invalid"),
        ({"x-a": {"minimum": "one"}, "properties": {"a": {"$ref": "#/x-a"}}}, "minimum"),
        ({"default": {"$ref": "other.json"}, "properties": {"a": {"$ref": "#/default"}}}, "other.json"),
        ({"anyOf": [{"$ref": "#"}]}, "back to itself"),
        ({"$defs": {str(n): {"allOf": [{"$ref": f"#/$defs/{n + 1}"}] * 2} for n in range(30)} | {"30": {}}}, "10,000"),
        ({"properties": {"a": {"$schema": "http://json-schema.org/draft-04/schema#"}}}, "$schema"),
        ({"properties": {"a": {"pattern": "a{99999999999999}"}}}, "pattern"),
        ({"properties": {"a": {"pattern": "(" * 2000 + ")" * 2000}}}, "pattern"),
        ({"type": "thing"}, "type"),
        ({"type": "string"}, "object"),
        ({"title": "t" * 65536}, "64 KiB"),
    ],
)
def test_a_bad_schema_is_refused_by_name(hr, schema, named):
    for answer in (hr.post("/v1/forms", {"name": "new", "schema": schema}), hr.put(FORM, {"schema": schema})):
        assert answer.status == 400
        assert named in answer.error["message"]
    assert [(form["name"], form["version"]) for form in hr.items("/v1/forms")] == [("leave", 1)]


def test_reading_forms_does_not_allow_changing_them(hr):
    reader = hr.credential(READ)
    assert (reader.get(FORM).status, reader.put(FORM, {}).status, reader.delete(FORM).status) == (200, 403, 403)
    assert hr.neighbour().get(FORM).status == 404


def test_a_form_is_frozen_at_publish(hr):
    first = hr.publish(bound(form="leave"))
    hr.put(FORM, {"schema": WITH_KIND})
    assert hr.publish(bound(form="leave"), version="v2")["content_digest"] == first["content_digest"]
    hr.delete(FORM)
    start = {"definition": "flow", "input": {"days": 1}}
    assert [hr.by("stu").post("/v1/instances", {**start, "version": v}).status for v in ("v1", "v2")] == [201, 400]
    assert hr.post(f"{V1}/flow/versions", release(bound(form="leave"))).status == 200
    assert problems(hr.post(f"{V1}/flow/versions", release(bound(form="leave"), "v3"))) == [("UNKNOWN_FORM", None)]


def test_a_form_made_again_goes_on_counting(hr):
    hr.delete(FORM)
    assert hr.get(FORM).status == 404
    assert hr.post("/v1/forms", {"name": "leave", "schema": WITH_KIND}).data["form"]["version"] == 2


def test_the_forms_of_one_version_have_a_limit(site):
    graph = Graph()
    for name in "abc":
        site.post("/v1/forms", {"name": name, "schema": {**DAYS, "description": "." * 60_000}})
        graph.approval(name, "ann", formDefinitionId=name)
    found = site.post("/v1/validate", {"specification": graph.line().specification()}).data
    assert [problem["code"] for problem in found["problems"]] == ["FORMS_TOO_LARGE"]


@pytest.mark.parametrize("binding", [{"form": "leave"}, {"collection": "leaves"}])
def test_conditions_are_checked_against_the_form(leaves, binding):
    found = leaves.post("/v1/validate", {"specification": bound(one_step(skipWhen="dyas < 2"), **binding)}).data
    assert [problem["code"] for problem in found["problems"]] == ["UNKNOWN_FIELD"]


def test_an_imported_form_stays_in_the_draft_until_it_is_published(site):
    import_draft(site, {"leave": DAYS, "unused": DAYS})
    assert site.put(f"{DESIGNS}/flow", {"name": "Saved"}).data["forms"]["leave"] == DAYS
    assert site.items("/v1/forms") == []
    assert site.post(f"{DESIGNS}/flow/publish").data["forms"] == {}
    assert [form["name"] for form in site.items("/v1/forms")] == ["leave"]
    session = Session(site.runtime, site.namespace)
    assert drafts.with_forms(session, lookup.find(session, "flow")).forms == {"leave": DAYS}


@pytest.mark.parametrize(("schema", "version", "warned"), [(DAYS, 1, []), (WITH_KIND, 2, ["FORM_REPLACED"])])
def test_an_imported_form_that_differs_becomes_the_next_version(hr, schema, version, warned):
    import_draft(hr, {"leave": schema})
    assert [warning["code"] for warning in hr.post(f"{DESIGNS}/flow/publish").data["warnings"]] == warned
    assert (hr.get(FORM).data["version"], hr.get(FORM).data["schema"]) == (version, schema)


@pytest.mark.parametrize(("schema", "code"), [(WITH_KIND, "FORM_IN_USE"), ({"$ref": "other.json"}, "INVALID_FORM")])
def test_an_imported_form_cannot_be_unsound_or_change_a_collection(leaves, schema, code):
    import_draft(leaves, {"leave": schema})
    assert problems(leaves.post(f"{DESIGNS}/flow/publish")) == [(code, None)]


def test_a_collection_needs_its_form_and_keeps_it(leaves):
    assert leaves.post("/v1/collections", {"name": "other", "form": "absent"}).status == 400
    assert leaves.post("/v1/collections", {"name": "leaves", "form": "leave"}).status == 409
    assert leaves.delete(FORM).status == 409
    assert leaves.get(FORM).data["collections"] == ["leaves"]


def test_a_collections_form_stays_live(leaves):
    leaves.publish(bound(collection="leaves"))
    leaves.put(FORM, {"schema": WITH_KIND})
    assert leaves.by("stu").get("/v1/startable/flow").data["schema"] == WITH_KIND
    assert leaves.post(RECORDS, {"data": {"days": 1}}).status == 400
    assert leaves.by("stu").post("/v1/instances", {"definition": "flow", "input": {"days": 1}}).status == 400


def test_a_record_is_changed_by_merge_and_stays_exact(leaves):
    leaves.post(RECORDS, {"id": "r1", "data": {"days": Decimal("1.50"), "note": "a", "more": {"x": 1, "y": 2}}})
    changed = leaves.patch(f"{RECORDS}/r1", {"data": {"note": None, "more": {"y": 3}}})
    assert b'"data":{"days":1.50,"more":{"x":1,"y":3}}' in changed.content
    assert leaves.patch(f"{RECORDS}/r1", {"data": {"days": "many"}}).status == 400
    assert leaves.post(RECORDS, {"id": "r1", "data": {"days": 1}}).status == 409
    assert leaves.items(RECORDS) == [changed.data]
    assert (leaves.delete(f"{RECORDS}/r1").status, leaves.get(f"{RECORDS}/r1").status) == (200, 404)


@pytest.mark.parametrize("name", ["process_status", "process_instance_id"])
def test_only_the_engine_writes_the_process_fields(leaves, name):
    leaves.post(RECORDS, {"id": "r1", "data": {"days": 1}})
    for body in ({"data": {"days": 1, name: 2}}, {"data": {"days": 1}, name: 2}):
        for answer in (leaves.post(RECORDS, body), leaves.patch(f"{RECORDS}/r1", body)):
            assert answer.status == 400
            assert name in answer.error["message"]


def test_records_need_the_permissions_for_requests(leaves):
    leaves.post(RECORDS, {"id": "r1", "data": {"days": 1}})
    for caller in (leaves.by("stu"), leaves.credential(READ)):
        assert {caller.get(RECORDS).status, caller.get(f"{RECORDS}/r1").status} == {403}
    assert leaves.credential("instances:read").patch(f"{RECORDS}/r1", {"data": {}}).status == 403


def test_a_page_of_large_records_ends_early_and_loses_none(leaves):
    for _ in range(20):
        leaves.post(RECORDS, {"data": {"days": 1, "note": "." * 130_000}})
    assert len(leaves.get(RECORDS).data["items"]) < 20
    assert len({record["id"] for record in leaves.items(RECORDS)}) == 20
    assert "128 KiB" in leaves.post(RECORDS, {"data": {"days": 1, "note": "." * 131_072}}).error["message"]


def test_a_step_that_writes_two_fields_of_a_record_leaves_the_other_eight(leaves):
    ten = {"days": 1, **{f"f{n}": n for n in range(9)}}
    leaves.put(FORM, {"schema": fields(**dict.fromkeys(ten, "number"))})
    leaves.post("/v1/forms", {"name": "step", "schema": fields(f0="number", f1="number")})
    leaves.publish(bound(one_step(formDefinitionId="step"), collection="leaves"))
    request = leaves.start(ten)
    [record] = leaves.items(RECORDS)
    assert (record["process_instance_id"], record["process_status"]) == (request, 1)
    path = f"{RECORDS}/{record['id']}"
    assert leaves.patch(path, {"data": {"days": 9}}).status == leaves.delete(path).status == 409
    leaves.approve(request, "ann", data={"f0": 10, "f1": 11})
    record = leaves.patch(path, {"data": {}}).data
    assert (record["data"], record["process_status"]) == ({**ten, "f0": 10, "f1": 11}, 2)


def test_a_running_request_keeps_the_collection_that_it_started_with(leaves):
    leaves.post("/v1/collections", {"name": "newer", "form": "leave"})
    leaves.publish(bound(collection="leaves"))
    request = leaves.start({"days": 1})
    leaves.publish(bound(collection="newer"), version="v2")
    assert leaves.act(request, "ann", "reject").status == 200
    assert [record["process_status"] for record in leaves.items(RECORDS)] == [3]
    assert leaves.items("/v1/collections/newer/records") == []
