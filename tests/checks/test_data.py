"""Settings that name fields, and the input and output types."""

import pytest

from signoff_core.checks import check_specification
from signoff_core.model.specification import Frozen, FrozenForm
from tests.checks.sketch import sketch

SCHEMA = {
    "type": "object",
    "additionalProperties": False,
    "properties": {
        "amount": {"type": "number"},
        "days": {"type": "integer"},
        "urgent": {"type": "boolean"},
        "owner": {"$ref": "#/$defs/person"},
    },
    "$defs": {
        "person": {"type": "object", "properties": {"id": {"type": "string"}, "boss": {"$ref": "#/$defs/person"}}}
    },
}
EXPENSE = {"kind": "OBJECT", "schema": SCHEMA}
FROZEN = Frozen(forms={"review": FrozenForm("f", 1, {"properties": {"score": {"type": "integer"}}})})


def problems(text="S>A>E", input_type=EXPENSE, title=None, body=None, **data):
    document = sketch(text, **data) | {"input_type": input_type, "settings": {"title_template": title} if title else {}}
    document["body"] |= body or {}
    return check_specification(document, FROZEN).problems


def codes(*arguments, **keys):
    return [problem.code for problem in problems(*arguments, **keys)]


def output(kind, path="", source="data", **stated):
    reference = {"source": source, "path": path.split()}
    return {"output_type": {"kind": kind, **stated}, "output": {"kind": "REFERENCE", "reference": reference}}


def test_a_misspelt_field_gets_a_suggestion():
    (problem,) = problems(A={"fieldPermissions": {"amout": "hidden"}})
    assert (problem.code, problem.node_id) == ("UNKNOWN_FIELD", "A")
    assert "Did you mean amount?" in problem.message


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"fieldPermissions": {"amount": "write"}}, []),
        ({"fieldPermissions": {"score": "required"}, "formDefinitionId": "review"}, []),
        ({"fieldPermissions": {"other": "read"}, "formDefinitionId": "review"}, ["UNKNOWN_FIELD"]),
        ({"fieldPermissions": {"other": "read"}, "formDefinitionId": "not-looked-up"}, []),
        ({"fieldPermissions": {"owner.id": "hidden"}}, ["NO_EFFECT"]),
        ({"assigneeRule": "field:owner.boss.id"}, []),
        ({"assigneeRule": "field:owner.name"}, ["UNKNOWN_FIELD"]),
        ({"assigneeRule": "field:owner..id"}, ["UNKNOWN_FIELD"]),
        ({"assigneeRule": "field:urgent"}, ["TYPE_MISMATCH"]),
        ({"emptyAssignee": "field-dept-leader:centre"}, ["UNKNOWN_FIELD"]),
    ],
)
def test_a_step_names_fields_that_the_data_can_have(settings, expected):
    assert codes(A=settings) == expected


def test_free_form_data_may_have_any_field():
    settings = {"fieldPermissions": {"x": "write"}, "assigneeRule": "field:y.z"}
    assert codes(input_type={"kind": "OBJECT"}, title="{w}", A=settings) == []


@pytest.mark.parametrize(
    ("node", "settings", "code"),
    [
        ("A", {"fieldPermissions": {"x": "read"}}, "NO_EFFECT"),
        ("A", {"formDefinitionId": "review"}, "NO_EFFECT"),
        ("A", {"assigneeRule": "field:x"}, "UNKNOWN_FIELD"),
        ("W", {"outputField": "x"}, "NO_EFFECT"),
        ("P", {"outputs": {"x": "y"}}, "NO_EFFECT"),
    ],
)
def test_only_an_object_has_fields(node, settings, code):
    assert codes(f"S>{node}>E", {"kind": "STRING"}, **{node: settings}) == [code]


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("{amount} for {owner.id} by {$starter.name} ({$starter.id})", []),
        ("{total}", ["UNKNOWN_FIELD"]),
        ("{amount.net}", ["UNKNOWN_FIELD"]),
        ("{$starter.email}", ["UNKNOWN_FIELD"]),
        ("{days}", ["HIDDEN_FIELD_IN_TITLE"]),
    ],
)
def test_a_title_shows_real_fields_that_no_step_hides(title, expected):
    assert codes(title=title, A={"fieldPermissions": {"days": "hidden"}}) == expected


def test_a_title_may_not_show_what_the_form_of_a_copy_leaves_out():
    assert codes("S>C>E", title="{amount}", C={"formDefinitionId": "review"}) == ["HIDDEN_FIELD_IN_TITLE"]


@pytest.mark.parametrize(
    "schema", [{"type": "thing"}, {"properties": 3}, {"$ref": "https://example.com/x"}, {"type": "string"}]
)
def test_a_bad_schema_is_one_problem(schema):
    assert codes("S>G>E,X", {"kind": "OBJECT", "schema": schema}) == ["INVALID_SCHEMA"]
    assert codes(body=output("OBJECT", schema=schema)) == ["INVALID_SCHEMA"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (output("OBJECT"), []),
        (output("OBJECT", schema=SCHEMA), []),
        (output("NUMBER", "days"), []),
        (output("INTEGER", "days"), []),
        (output("STRING", "owner id", "input"), []),
        (output("STRING", "result"), []),
        (output("STRING", "result", "input"), ["UNKNOWN_FIELD"]),
        (output("STRING", "nothing"), ["UNKNOWN_FIELD"]),
        (output("STRING"), ["OUTPUT_MISMATCH"]),
        (output("INTEGER", "amount"), ["OUTPUT_MISMATCH"]),
        (output("OBJECT", schema={"properties": {"amount": {"type": "string"}}}), ["OUTPUT_MISMATCH"]),
        (output("OBJECT", schema={"required": ["result"]}), []),
        (output("OBJECT", source="input", schema={"required": ["result"]}), ["OUTPUT_MISMATCH"]),
        (output("OBJECT", collection="orders"), ["NO_EFFECT"]),
    ],
)
def test_the_output_fits_its_type(body, expected):
    assert codes("S>W>E", body=body, W={"outputField": "result"}) == expected


@pytest.mark.parametrize(
    ("given", "body", "expected"),
    [
        ("INTEGER", output("NUMBER"), []),
        ("NUMBER", output("INTEGER"), ["OUTPUT_MISMATCH"]),
        ("ARRAY", output("OBJECT"), ["OUTPUT_MISMATCH"]),
        ("OBJECT", output("STRING", source="input"), ["OUTPUT_MISMATCH"]),
        ("OBJECT", output("INTEGER", "anything"), []),
        ("STRING", output("STRING", "length"), ["UNKNOWN_FIELD"]),
    ],
)
def test_kinds_are_compared_where_there_is_no_schema(given, body, expected):
    assert codes(input_type={"kind": given}, body=body) == expected
