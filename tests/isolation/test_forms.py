"""No form and no data makes a check run away. Work is counted, not timed."""

import pytest
from jsonschema import _keywords

from signoff_core.model import patterns, schemas
from signoff_core.model.errors import InvalidArgument
from tests.support.graphs import one_step

NAMES = "^([A-Za-z]+ ?)*$"
ENDLESS, ENDLESS_TEXT = r"^(a|aa|a{3})+(?=b)\1$", "a" * 200


def refusal(part, value):
    try:
        schemas.validate({"properties": {"x": part}}, {"x": value}, "input")
    except InvalidArgument as error:
        return error.msg.id
    return None


def test_a_name_that_would_freeze_a_backtracking_engine_is_refused_and_a_good_one_passes(site):
    site.publish(one_step(), schema={"properties": {"name": {"type": "string", "pattern": NAMES}}})
    body = {"definition": "flow", "input": {"name": "Maria Fernanda Gonzalez Rodriguez Jr."}}
    assert site.by("stu").post("/v1/instances", body).refusal == (400, "INVALID_ARGUMENT")
    assert site.start({"name": "Maria Fernanda Gonzalez Rodriguez Jr"})


@pytest.mark.parametrize(
    ("part", "value"),
    [
        ({"pattern": ENDLESS}, ENDLESS_TEXT),
        ({"items": {"pattern": ENDLESS}}, [ENDLESS_TEXT] * 500),
        ({"patternProperties": {ENDLESS: True}}, {ENDLESS_TEXT: 1}),
        ({"additionalProperties": False, "patternProperties": {ENDLESS: True}}, {ENDLESS_TEXT: 1}),
        ({"unevaluatedProperties": False, "patternProperties": {ENDLESS: True}}, {ENDLESS_TEXT: 1}),
    ],
)
def test_every_keyword_that_takes_a_pattern_gives_up(part, value, monkeypatch):
    monkeypatch.setattr(patterns, "MATCHING_SECONDS", 0.02)
    assert refusal(part, value) == "schema.pattern_slow"


@pytest.mark.parametrize(
    ("pattern", "text", "matches"),
    [
        (r"^\d+$", "12", True),
        (r"^\d+$", "12\n", False),
        (r"^\d+$", "\uff11\uff12", False),
        (r"^[\d-]+$", "\u0661-2", False),
        (r"^[^\D]$", "7", True),
        (r"^\$[$]\\d$", r"$$\d", True),
        (r"(?m)^a$", "a\nb", True),
        (r"^(?P<twice>\w)(?P=twice)$", "发发", True),
        (r"^(?!x)\u4e00$", "一", True),
    ],
)
def test_dollar_and_digits_mean_what_json_schema_says_and_python_syntax_still_works(pattern, text, matches):
    assert patterns.search(pattern, text) is matches


CODES = [f"code-{number}" for number in range(2000)]


@pytest.mark.parametrize(
    "part",
    [
        {"uniqueItems": True},
        {"items": {"properties": {"code": {"enum": CODES}}}},
        {"items": {"properties": {"code": {"oneOf": [{"const": code, "title": code} for code in CODES]}}}},
    ],
)
def test_rows_are_not_compared_with_each_other_or_with_each_choice(part, monkeypatch):
    compared = []
    monkeypatch.setattr("jsonschema._utils.equal", lambda *pair: compared.append(pair))
    monkeypatch.setattr(_keywords, "equal", lambda *pair: compared.append(pair))
    assert (refusal(part, [{"code": code} for code in CODES]), compared) == (None, [])


@pytest.mark.parametrize(
    ("rows", "is_refused"), [([1, True], False), ([{"a": 1, "b": 2}, {"b": 2, "a": 1}], True), ([[0], [False]], False)]
)
def test_unique_items_keeps_its_meaning(rows, is_refused):
    assert bool(refusal({"uniqueItems": True}, rows)) is is_refused


def test_alternatives_that_double_at_each_level_are_given_up_on(monkeypatch):
    monkeypatch.setattr("signoff_core.model.validator.MOST_STEPS", 2000)
    twice = {"allOf": [{"items": {"$ref": "#/properties/x"}}] * 2}
    nested = []
    for _ in range(28):
        nested = [nested]
    assert refusal(twice, nested) == "schema.too_much_work"
