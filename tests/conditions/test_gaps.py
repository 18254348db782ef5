import random
from collections import Counter
from decimal import Decimal

import pytest

from signoff_core.checks import check_specification, gaps
from signoff_core.conditions import EvaluationError, Scope, holds, parse
from signoff_core.model import schemas
from signoff_core.model.specification import Frozen, FrozenForm
from tests.conditions.drawing import SCHEMA, some_condition, some_input
from tests.support.engine import Case
from tests.support.graphs import Graph, compiled


def gateway(*conditions):
    graph = Graph().node("G", "condition").edge("start", "G")
    for order, condition in enumerate(conditions):
        graph.edge("G", "end", condition=condition, order=order)
    return graph


def findings(*conditions, schema=SCHEMA):
    problems, warnings = gaps.check(compiled(gateway(*conditions).specification(schema=schema)))
    return problems + warnings


def codes(*conditions, schema=SCHEMA):
    return [finding.code for finding in findings(*conditions, schema=schema)]


@pytest.mark.parametrize("schema", [SCHEMA, None], ids=["schema", "free-form"])
@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        (["amount < 5000", "amount > 5000"], {"amount": 5000}),
        (["amount <= 5000", "amount >= 5000.01"], {"amount": Decimal("5000.001")}),
        (["amount * 4 < 1", "0.25 < amount"], {"amount": Decimal("0.25")}),
        (["urgent"], {"urgent": False}),
        (["false"], {}),
        (["kind == 'travel'", "kind in ['meal']"], {}),
        (["due < '2026-01-31'", "due > '2026-01-31'"], {"due": "2026-01-31"}),
        (["sent < '2026-01-31T09:00:00Z'", "sent > '2026-01-31T09:00:00Z'"], {}),
        (["due < sent", "due > sent"], {}),
        (["amount < budget", "amount > budget", "amount < 70"], {"amount": 70, "budget": 70}),
        (["amount * days < 5000", "days * amount > 5000"], {}),
        (["amount / budget < 0.9", "amount / budget > 0.9"], {}),
        (["supplier.score != 3"], {"supplier": {"score": 3}}),
        (["sent != null"], {}),
        (["!(tags contains 'a')", "'b' not in tags", "city not in tags"], {}),
    ],
    ids=str,
)
def test_a_gap_is_refused_with_an_input_that_stops_there(conditions, expected, schema):
    specification = gateway(*conditions).specification(schema=schema)
    [problem] = [each for each in check_specification(specification).problems if each.code != "MISSING_FIELD"]
    assert (problem.code, problem.node_id) == ("CONDITION_GAP", "G")
    assert expected.items() <= problem.sample.items()
    assert [incident.code for incident in Case(specification, problem.sample).incidents] == ["NO_BRANCH"]


@pytest.mark.parametrize(
    "conditions",
    [
        ["amount <= 5000", "amount > 5000"],
        ["amount >= 0"],
        ["days <= 2", "days >= 3"],
        ["days in [1, 2]", "days == 3", "days > 3"],
        ["kind == 'travel'", "kind contains 'ea'", "kind == 'gift'"],
        ["due <= '2026-01-31'", "due >= '2026-02-01'"],
        ["urgent && amount > 5", "!urgent", "amount <= 5"],
        ["amount * days > 100", "100 >= days * amount"],
        ["amount > budget", "budget - amount >= 0"],
        ["amount + days >= 1"],
        ["sent == null", "sent < due", "due <= sent"],
        ["$starter.roles contains 'x'", "'x' not in $starter.roles"],
        ["amount < 1", "true"],
    ],
    ids=str,
)
def test_branches_that_cover_every_valid_input_pass_in_silence(conditions):
    assert findings(*conditions) == []


def test_cents_leave_no_gap_when_the_schema_says_cents():
    schema = {"properties": {"amount": {"type": "number", "multipleOf": Decimal("0.01")}}}
    assert findings("amount <= 5000", "amount >= 5000.01", schema=schema) == []


def test_the_choices_of_a_step_form_are_known():
    form = {"required": ["verdict"], "properties": {"verdict": {"oneOf": [{"const": "buy"}, {"const": "lease"}]}}}

    def problems(*conditions):
        graph = gateway(*conditions).approval("A", "ann", formDefinitionId="f")
        closed = {"properties": {"amount": {}}, "additionalProperties": False}
        return gaps.check(compiled(graph.specification(schema=closed), Frozen({"f": FrozenForm("f", 1, form)})))[0]

    assert problems("verdict == 'buy'", "verdict == 'lease'") == []
    assert problems("verdict == 'buy'")[0].sample == {"verdict": "lease"}


def test_a_sample_has_everything_else_that_the_schema_requires():
    line = {"type": "object", "required": ["qty"], "properties": {"qty": {"type": "integer", "exclusiveMinimum": 0}}}
    properties = {
        "amount": {"type": "number"},
        "mail": {"type": "string", "format": "email"},
        "id": {"type": "string", "format": "uuid"},
        "reason": {"type": "string", "minLength": 20},
        "currency": {"type": "string", "maxLength": 3},
        "iban": {"type": "string", "pattern": r"^(DE|FR)\d{2}[^a-z ]+$", "minLength": 15},
        "name": {"type": "string", "pattern": r"^[\u4e00-\u9fa5]{2,4}$"},
        "phone": {"type": "string", "pattern": r"^(?=\()(?:\+\d+ )?\((?P<area>[2-9]\d{2})\) \d{3,}(x|-)\d*?$"},
        "lines": {"type": "array", "minItems": 2, "uniqueItems": True, "items": {"type": "string"}},
        "line": {"$ref": "#/$defs/line"},
    }
    schema = {"$defs": {"line": line}, "properties": properties, "required": list(properties)}
    schema["dependentRequired"] = {"amount": ["unit"]}
    [problem] = findings("amount != 7", schema=schema)
    assert problem.sample["amount"] == 7
    schemas.validate(schema, problem.sample, "sample")


def test_a_gap_that_depends_on_the_starter_says_who():
    [problem] = findings("$starter.department != 'sales'", "'boss' not in $starter.roles", schema=None)
    assert 'department is "sales"' in problem.message
    assert 'roles is ["boss"]' in problem.message


def test_what_cannot_be_decided_is_a_warning():
    report = check_specification(gateway("amount * amount >= 0").specification(schema=SCHEMA))
    assert (report.problems, [warning.code for warning in report.warnings]) == ([], ["COVERAGE_UNDECIDED"])


def test_a_question_that_is_too_hard_is_given_up_and_never_guessed():
    seats = range(9)
    unseated = [" && ".join(f"!p{guest}s{seat}" for seat in seats) for guest in range(10)]
    shared = [" || ".join(f"p{a}s{seat} && p{b}s{seat}" for a in range(10) for b in range(a)) for seat in seats]
    assert codes(*unseated, *shared, schema=None) == ["COVERAGE_UNDECIDED"]


@pytest.mark.parametrize(
    ("conditions", "cause"),
    [
        (["amount > 100", "amount > 500", "true"], "an earlier branch"),
        (["urgent", "amount < 0", "true"], "no valid input"),
        (["urgent", "kind == 'travle'", "true"], "no valid input"),
        (["urgent", "days > 2 && days < 3", "true"], "no valid input"),
        (["true", "urgent"], "the default edge"),
    ],
    ids=str,
)
def test_a_branch_that_can_never_be_taken_is_a_warning(conditions, cause):
    [warning] = findings(*conditions)
    assert (warning.code, warning.edge_id) == ("DEAD_BRANCH", "e3")
    assert cause in warning.message


def nested(*conditions, **manager):
    graph = Graph().node("outer", "condition").approval("A", "ann", **manager).node("G", "condition")
    graph.chain("start", "outer", "end").chain("A", "G").edge("outer", "A", condition="amount > 500", order=1)
    for order, condition in enumerate(conditions):
        graph.edge("G", "end", condition=condition, order=order)
    return check_specification(graph.specification(schema=SCHEMA))


def test_a_branch_is_dead_after_an_earlier_gateway_unless_a_step_can_change_the_field():
    [warning] = nested("amount < 100", "true").warnings
    assert "an earlier gateway" in warning.message
    assert nested("amount < 100", "true", fieldPermissions={"amount": "write"}).warnings == []


def test_a_sample_finds_its_way_to_the_gateway_where_one_can():
    assert nested("urgent").problems[0].sample["amount"] > 500
    assert nested("amount > 500").problems[0].sample["amount"] <= 500


@pytest.mark.parametrize("broken", ["amount >", "ammount > 5", "amount > 'a'"])
def test_a_gateway_with_a_broken_condition_gets_only_that_problem(broken):
    report = check_specification(gateway("amount < 5", broken).specification(schema=SCHEMA))
    assert [problem.edge_id for problem in report.problems + report.warnings] == ["e3"]


def taken(conditions, data, schema):
    try:
        return next((n for n, expr in enumerate(conditions) if holds(expr, Scope(data, None, schema))), "none")
    except EvaluationError:
        return "failure"


def judge_gateway(seed):
    rng = random.Random(seed)
    texts = [some_condition(rng) for _ in range(rng.randint(1, 4))]
    texts += [f"!({rng.choice(texts)})"] if rng.random() < 0.2 else []
    schema = SCHEMA if rng.random() < 0.7 else None
    conditions, found = [parse(text) for text in texts], findings(*texts, schema=schema)
    seen = {taken(conditions, some_input(rng), schema) for _ in range(150)}
    verdict = next((finding for finding in found if finding.code != "DEAD_BRANCH"), None)
    if verdict is None:
        assert "none" not in seen, (seed, texts)
    elif verdict.code == "CONDITION_GAP":
        schemas.validate(schema or {}, verdict.sample, "sample")
        assert taken(conditions, verdict.sample, schema) == "none", (seed, texts)
    dead = {int(finding.edge_id[1:]) - 2 for finding in found if finding.code == "DEAD_BRANCH"}
    assert not dead & seen, (seed, texts)
    return verdict.code if verdict else "covered"


def test_on_random_gateways_every_sample_is_in_its_gap_and_no_input_contradicts_a_proof():
    verdicts = Counter(map(judge_gateway, range(400)))
    assert verdicts["CONDITION_GAP"] > 100
    assert verdicts["covered"] > 60
    assert verdicts["COVERAGE_UNDECIDED"] < 20
