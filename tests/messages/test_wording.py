"""A refusal carries an id, its parameters and the field at fault."""

import subprocess
import sys
from decimal import Decimal

import pytest

from signoff_core.model import schemas
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg


def refusal(field, value):
    schema = {"properties": {"rows": {"title": "Trips", "items": {"properties": {"x": {"title": "Days", **field}}}}}}
    with pytest.raises(InvalidArgument) as refused:
        schemas.validate(schema, {"rows": [{}, {"x": value}]}, "input")
    return refused.value


@pytest.mark.parametrize(
    ("field", "value", "words"),
    [
        ({"multipleOf": Decimal("0.5")}, Decimal("7.3"), "must be a multiple of 0.5, such as 1 or 1.5"),
        ({"multipleOf": 50}, 7, "must be a multiple of 50, such as 100 or 150"),
        ({"multipleOf": Decimal("0.010")}, Decimal("7.333"), "can have at most 2 decimal places"),
        ({"minimum": 1000}, 7, "must be at least 1,000"),
        ({"exclusiveMaximum": 5}, 7, "must be less than 5"),
        ({"minLength": 1}, "", "cannot be empty"),
        ({"maxLength": 1}, "secret", "can have at most 1 character"),
        ({"maxItems": 0}, ["secret"], "can have at most 0 entries"),
        ({"type": ["integer", "null"]}, "secret", "must have the type integer or null"),
        ({"enum": ["a", 2]}, "secret", "must be 'a' or '2'"),
        ({"format": "date"}, "secret", "must have the format date"),
        ({"pattern": "^C"}, "secret", "must match the pattern ^C"),
        ({"uniqueItems": True}, ["secret", "secret"], "has the same entry twice"),
        ({"not": {"type": "string"}}, "secret", "breaks the schema's not"),
    ],
)
def test_a_violation_names_the_field_and_its_rule_but_not_the_value(field, value, words):
    refused = refusal(field, value)
    assert refused.message == f"Invalid input: 'rows.1.x' {words}"
    assert refused.details == {"field": "rows.1.x"}
    assert refused.msg.params["cause"]["message_params"]["field"] == {"id": "rows.1.x", "title": "Trips / 2 / Days"}
    assert "secret" not in repr(refused.msg)


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ({"required": ["a", "b"]}, {"a": 1}, "value.required"),
        ({"dependentRequired": {"a": ["b"]}}, {"a": 1}, "value.required"),
        ({"additionalProperties": False, "patternProperties": {"^a": {}}}, {"a": 1, "b": 1}, "value.unknown"),
    ],
)
def test_a_missing_or_unknown_field_is_itself_the_one_at_fault(field, value, cause):
    refused = refusal(field, value)
    assert (refused.details["field"], refused.msg.params["cause"]["message_id"]) == ("rows.1.x.b", cause)


@pytest.mark.parametrize(
    ("path", "body", "field", "cause"),
    [
        ("credentials", {"name": "", "permissions": []}, "name", "value.empty"),
        ("credentials", {"name": "a" * 999, "permissions": []}, "name", "value.too_long"),
        ("credentials", {"name": "a"}, "permissions", "value.required"),
        ("credentials", {"name": 1, "permissions": []}, "name", "value.type"),
        ("credentials", {"name": "a", "permissions": [], "colour": 1}, "colour", "value.unknown"),
        ("credentials", {"name": "a", "permissions": [], "expires_at": "soon"}, "expires_at", "value.format"),
        ("credentials", {"name": "a", "permissions": [], "expires_at": "1900-01-01T00:00:00Z"}, "", "value.because"),
        ("directory/import", {"users": [{"id": "a\n"}]}, "users.0.id", "value.must_be"),
        ("tasks/t/add-signers", {"position": "under"}, "position", "value.choices"),
    ],
)
def test_a_body_that_cannot_be_decoded_names_its_field_and_why(empty_site, path, body, field, cause):
    error = empty_site.post(f"/v1/{path}", body).error
    details = error["details"]
    assert (error["code"], details["field"]) == ("INVALID_ARGUMENT", field)
    assert details["message_params"]["cause"]["message_id"] == cause


def test_a_query_out_of_range_gives_its_bound(empty_site):
    cause = empty_site.get("/v1/credentials?limit=0").error["details"]["message_params"]["cause"]
    assert cause == msg("value.too_small", field="limit", least=1).fields()


def test_a_message_is_capitalised_on_its_own_unless_it_starts_with_a_parameter():
    assert msg("condition.empty").sentence() == "It is empty"
    assert msg("common.at", where="days", fault=msg("condition.empty")).sentence() == "days: it is empty"


@pytest.mark.parametrize("function", ["instances", "tasks"])
def test_loading_a_function_reads_no_catalogue(function):
    program = f"""
import sys, functions.{function}.app
from signoff_core.model.messages import catalogue
assert catalogue.cache_info().currsize == 0
assert "signoff_core.model.violations" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
