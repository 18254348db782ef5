"""Whatever a schema states is enforced, or the schema is refused. Values that were stored before stay usable."""

from contextlib import contextmanager
from unittest.mock import patch

import pytest

from signoff_core.model import formats, schemas
from signoff_core.model.errors import InvalidArgument
from tests.definitions.helpers import V1, fields, problems, release
from tests.instances.helpers import INSTANCES, calling, child_of, status
from tests.support.graphs import Graph, one_step

WRONG = {
    "date": ["2030-02-30", "20300101"],
    "date-time": ["2030-01-01T12:00:00", "2030-01-01 12:00:00Z", "20300101T120000Z", "2030-01-01T24:00:00Z"],
    "time": ["banana", "25:00:00Z", "09:30", "09:30:00", "09:30:00Z\n", "０9:30:00Z"],
    "duration": ["3 days", "P"],
    "email": ["@", "a@", "@b.c", "a b@c.d", "a@b@c.d", "a..b@c.d", "a@-b.c", "Ann <a@b.c>", "a@b.c\n", "张@例.cn"],
    "idn-email": ["@", "张 三@例.cn"],
    "hostname": ["a_b", "-a"],
    "idn-hostname": ["a b"],
    "ipv4": ["256.0.0.1"],
    "ipv6": ["1::2::3"],
    "uri": ["example.com", "https://a b"],
    "uri-reference": ["a b"],
    "iri": ["路"],
    "iri-reference": ["a\\b"],
    "uri-template": ["/{name"],
    "uuid": ["banana", "00000000-0000-4000-8000-00000000-0001"],
    "json-pointer": ["a"],
    "relative-json-pointer": ["/a"],
    "regex": ["("],
    "attachment": ["banana"],
}
TIME = {"type": "string", "format": "time"}
DEPENDS = {"$schema": "http://json-schema.org/draft-07/schema#", "dependencies": {"card": ["expiry"]}}


def fits(schema, value):
    schemas.check_schema(schema)
    try:
        schemas.validate(schema, value, "input")
    except InvalidArgument:
        return False
    return True


@pytest.mark.parametrize("name", formats.EXAMPLES)
def test_every_format_is_enforced_on_text_alone(name):
    assert [fits({"format": name}, value) for value in (formats.EXAMPLES[name].format(1), 5, None)] == [True] * 3
    assert [text for text in [*WRONG[name], "\ud800"] if fits({"format": name}, text)] == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("email", "o'neil+tag@mail.example.co.uk"),
        ("email", '"a b"@example.com'),
        ("idn-email", "张三@例子.中国"),
        ("time", "23:59:59.123456789+08:00"),
        ("date-time", "2030-01-01T00:00:00.5-05:00"),
        *((name, "any text") for name in formats.DISPLAYED),
    ],
)
def test_what_is_unusual_but_valid_passes(name, text):
    assert fits({"format": name}, text)


def test_dependencies_are_enforced_as_lists_and_as_schemas():
    assert [fits(DEPENDS, value) for value in ({"card": 1}, {"card": 1, "expiry": 1}, {})] == [False, True, True]
    assert not fits({"dependencies": {"card": fields(n="number")}}, {"card": 1, "n": "one"})
    with pytest.raises(InvalidArgument, match="back to itself"):
        schemas.check_schema({"dependencies": {"card": {"$ref": "#"}}})


@pytest.mark.parametrize(
    ("part", "words"),
    [
        ({"format": "phone"}, "'phone' at #/properties/a"),
        ({"maxlength": 3}, "Did you mean 'maxLength'"),
        ({"items": {"nullable": True}}, "'nullable' at #/properties/a/items"),
        ({"anyOf": [{"divisibleBy": 2}]}, "'divisibleBy'"),
        ({"additionalItems": False}, "'additionalItems'"),
        ({"$recursiveRef": "#"}, "'$recursiveRef'"),
        ({"$ref": "#/properties/a/x-shared", "x-shared": {"disallow": "string"}}, "'disallow'"),
        ({**TIME, "default": "09:00"}, "like 12:01:00Z"),
    ],
)
def test_a_new_schema_that_states_what_would_be_ignored_is_refused(site, part, words):
    assert words in site.post("/v1/forms", {"name": "form", "schema": fields(a=part)}).error["message"]
    assert site.post(V1, {"name": "flow"}).data
    refused = site.post(f"{V1}/flow/versions", release(one_step().specification(schema=fields(a=part))))
    assert problems(refused) == [("INVALID_SCHEMA", None)]


def test_annotations_notes_and_fields_named_like_anything_stay_legal():
    notes = {"title": "A", "deprecated": True, "writeOnly": True, "$comment": "", "contentMediaType": "text/plain"}
    data = {"default": {"nullable": 1}, "examples": [{"format": "phone"}], "x-ui": {"widget": {"format": "phone"}}}
    assert fits(fields(nullable=notes, format=data) | {"dependencies": {"maxlength": ["format"]}}, {})


@contextmanager
def unchecked():
    """Store data as a release did that did not enforce these."""
    with patch.object(schemas, "validate"), patch("signoff_core.model.vocabulary.check"):
        yield


SCHEMA = fields(at=TIME, until={"anyOf": [TIME, {"type": "null"}]}, rows={"items": fields(at=TIME)}, n="number")
OLD = {"at": "banana", "until": "late", "rows": [{"at": "noon"}, {"at": "dusk"}], "card": 1}


def test_a_running_request_keeps_its_old_values_but_takes_no_new_ones(site):
    schema = SCHEMA | DEPENDS
    assert site.post("/v1/forms", {"name": "step", "schema": schema}).data
    graph = Graph().approval("A", "ann", formDefinitionId="step").node("P", "subprocess", definitionId="child").line()
    output = {"kind": "REFERENCE", "reference": {"source": "data"}}
    keys = {"schema": schema, "body": {"output_type": {"kind": "OBJECT", "schema": schema}, "output": output}}
    site.publish(one_step("bob"), name="child", schema=schema)
    site.publish(graph, **keys)
    with unchecked():
        request = site.start(OLD)
    assert site.post(INSTANCES, {"definition": "flow", "input": OLD}).status == 400
    site.publish(graph, version="v2", **keys | {"schema": schema | {"title": "New"}})
    assert site.post(f"{INSTANCES}/{request}/migrate", {"version": "v2"}).status == 200
    for edit in ({"at": "cherry"}, {"until": "banana"}, {"rows": [{"at": "dawn"}]}):
        assert site.act(request, "ann", "approve", data=edit).status == 400
    site.approve(request, "ann", data={"n": 1, "rows": [{"at": "dusk"}]})
    site.approve(child_of(site, request), "bob")
    site.settle()
    assert status(site, request) == "approved"


def test_a_step_form_checks_what_is_written_at_the_step(site):
    assert site.post("/v1/forms", {"name": "step", "schema": SCHEMA}).data
    site.publish(one_step(formDefinitionId="step"))
    request = site.start()
    assert [site.act(request, "ann", action, data={"at": "banana"}).status for action in ("approve", "reject")] == [
        400,
        400,
    ]


def test_an_old_record_can_be_edited_and_started(site):
    assert site.post("/v1/forms", {"name": "shift", "schema": SCHEMA | DEPENDS}).data
    assert site.post("/v1/collections", {"name": "shifts", "form": "shift"}).data
    with unchecked():
        assert site.post("/v1/collections/shifts/records", {"id": "r", "data": OLD}).data
    edits = ({"at": "cherry"}, {"n": 1})
    assert [site.patch("/v1/collections/shifts/records/r", {"data": data}).status for data in edits] == [400, 200]
    site.publish(one_step().specification() | {"input_type": {"kind": "OBJECT", "collection": "shifts"}})
    starts = ({"definition": "flow", "record_id": "r", "input": data} for data in edits)
    assert [site.post(INSTANCES, body).status for body in starts] == [400, 201]


def test_a_version_published_with_what_is_now_refused_still_starts(site):
    with unchecked():
        site.publish(one_step(), schema=fields(at={**TIME, "default": "09:00"}, tel={"format": "phone", "mask": "0"}))
    assert site.instance(site.start({"tel": "1"}))["data"] == {"at": "09:00", "tel": "1"}


def test_what_was_always_refused_is_not_excused(site):
    site.publish(one_step("bob"), name="child", schema=fields(day={"format": "date"}))
    site.publish(calling())
    assert status(site, child_of(site, site.start({"day": "banana"}))) == "failed"
