import subprocess
import sys
from contextlib import suppress
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from signoff_core.conditions import (
    EvaluationError,
    ParseError,
    Scope,
    evaluate,
    fields,
    holds,
    parse,
    to_text,
    tree,
    uses_starter,
)
from signoff_core.conditions.scope import fact_of
from signoff_core.conditions.shapes import DataShape
from signoff_core.conditions.solver import Claim, Solver
from signoff_core.model.people import User

DATA = {
    "amount": Decimal("1000.10"),
    "count": 3,
    "部门": "研发",
    "urgent": False,
    "secret": "hunter2",
    "blank": None,
    "order": {"in": {"total": 5}},
    "unit price": 2,
    "tags": ["a", "b"],
    "flags": [True],
    "due": "2026-03-01",
    "sent": "2026-02-28T23:30:00Z",
    "loose": "2026-02-28T23:30:00Z",
}
SCHEMA = {
    "$defs": {"moment": {"type": "string", "format": "date-time"}},
    "properties": {"due": {"format": "date"}, "sent": {"anyOf": [{"$ref": "#/$defs/moment"}, {"type": "null"}]}},
}
SCOPE = Scope(DATA, lambda fact: fact_of(User("stu", "Stu", roles=("buyer",)), fact.name), SCHEMA)


@pytest.mark.parametrize(
    "text",
    [
        "amount <= 1000.10",
        "amount == 1000.1 && amount < 1000.100000000000000000000000000001",
        "0.1 + 0.2 == 0.3",
        "1 / 3 * 3 == 1",
        "2 / 3 < 0.66666666666666666666666666666666666667",
        f"{'9' * 38} * {'9' * 38} + 1 > {'9' * 38} * {'9' * 38}",
        "1 + 2 * 3 == 7 and 10 - 3 - 2 == 5 and -count == 0 - 3 and 1e3 == 1000",
        '${ amount > 500.50 && (部门 == "研发" || urgent) }',
        "NOT urgent AND True",
        "not count == 4",
        "!urgent == true",
        "true || false && false",
        "count in [1, 2, 3] && count not in [] && 部门 not in ['x']",
        "tags contains 'a' && 'b' in tags && secret contains 'hunt' && tags == ['a', 'b'] && flags != [1]",
        "(urgent ? 1 : count > 2 ? 2 : 3) == 2",
        "order.in.total == 5 && `unit price` == 2",
        "absent == null && blank == null && amount.below == null && null != amount && $starter.department == null",
        "!(absent != null && absent > 5)",
        "$starter.id == 'stu' && $starter.roles contains 'buyer'",
        r"""'it\'s' == "it's" """,
        "sent == '2026-03-01T00:30:00+01:00' && loose != '2026-03-01T00:30:00+01:00'",
        "sent <= '2026-02-28' && sent < due && due in ['2026-03-01T05:00:00Z']",
        "loose > '2026-03-01T00:00:00+01:00'",
    ],
)
def test_a_true_condition_holds_and_its_denial_does_not(text):
    assert holds(parse(text), SCOPE)
    assert not holds(tree.Not(parse(text)), SCOPE)


@pytest.mark.parametrize(
    ("text", "code", "named"),
    [
        ("absent > 5", "MISSING_FIELD", "absent"),
        ("blank != 5", "MISSING_FIELD", "blank"),
        ("order.out.total > 5 || true", "MISSING_FIELD", "order.out.total"),
        ("$starter.department == 'x'", "MISSING_FIELD", "$starter.department"),
        ("secret > 5", "TYPE_MISMATCH", "secret is text and 5 is a number"),
        ("secret != 5", "TYPE_MISMATCH", "secret"),
        ("urgent == 0", "TYPE_MISMATCH", "urgent is true or false"),
        ("count in [3, '3']", "TYPE_MISMATCH", "holds text"),
        ("count contains 3", "TYPE_MISMATCH", "count is a number"),
        ("secret", "TYPE_MISMATCH", "where true or false is needed"),
        ("count && true", "TYPE_MISMATCH", "count"),
        ("secret + 1 > 0", "TYPE_MISMATCH", "secret"),
        ("secret > 'a'", "TYPE_MISMATCH", "secret is compared as a date"),
        ("'9000' > '10000'", "TYPE_MISMATCH", "date"),
        ("due == 'soon'", "TYPE_MISMATCH", "date"),
        ("sent > '2026-01-01T09:00'", "TYPE_MISMATCH", "settings.timezone"),
        ("amount / (count - 3) > 1", "ARITHMETIC", "divides by zero"),
        (" * ".join(["9" * 38] * 40) + " > 1", "ARITHMETIC", "too long"),
    ],
)
def test_a_fault_is_a_failure_that_names_the_field_and_never_its_value(text, code, named):
    with pytest.raises(EvaluationError) as failure:
        holds(parse(text), SCOPE)
    assert failure.value.code == code
    assert named in failure.value.message
    assert "hunter2" not in failure.value.message
    assert "1000.1" not in failure.value.message


def test_days_and_local_times_are_those_of_the_zone():
    berlin = Scope(DATA, SCOPE.outside, SCHEMA, ZoneInfo("Europe/Berlin"))
    assert holds(parse("sent == due && sent == '2026-03-01T00:30'"), berlin)


def test_a_result_is_rounded_only_when_its_decimal_never_ends():
    assert evaluate(parse("[amount * count, 6 / 3, 1 / 3]"), SCOPE) == [Decimal("3000.3"), 2, Decimal("0." + "3" * 38)]
    assert type(evaluate(parse("due"), SCOPE)) is str
    with pytest.raises(EvaluationError, match="38 digits"):
        evaluate(parse(f"{'9' * 38} + 0.5"), SCOPE)


def test_the_starter_is_looked_up_only_when_it_is_read():
    scope = Scope(DATA, lambda _: pytest.fail("looked up"))
    expr = parse("order.in.total > 1 || $starter.id == 部门")
    assert holds(expr, scope)
    assert uses_starter(expr)
    assert fields(expr) == {("order", "in", "total"), ("部门",)}


def test_text_a_tree_and_a_tree_in_a_string_become_one_tree():
    as_object = {
        "or": [
            {"and": [{"field": "a.b", "op": ">", "value": Decimal("-5.50")}]},
            {"not": {"field": "$starter.id", "op": "in", "value": ["x"]}},
        ]
    }
    as_string = (
        '{"or": [{"field": "a.b", "op": ">", "value": -5.5}, {"field": "$starter.id", "op": "not in", "value": ["x"]}]}'
    )
    assert len({parse(as_object), parse(as_string), parse("a.b > -5.5 or $starter.id not in ['x']")}) == 1
    assert parse(True) == parse("true") != parse("1")


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("", "empty"),
        ("amount = 5", "character 8: write =="),
        ("${amount = 5}", "character 10"),
        ("1 < a < 3", "between two comparisons"),
        ("a >", "a value is missing"),
        ("(a > 1", "closing bracket"),
        ("a == 'x", "never closed"),
        ("a == “x”", "straight quotes"),
        ("size(a) > 1", "no function 'size'"),
        ("$starter.name == 'x'", ".id, .department, .roles or .attributes"),
        ("$amount > 1", "only $starter"),
        ("a > 1e99", "38 digits"),
        ("a > " + "1" * 39, "38 digits"),
        ("a || " * 900 + "a", "4,096 characters"),
        ("a." * 2000 + "a", "more than 32 parts"),
        ("!" * 4000 + "a", "64 deep"),
        ("[" * 2000 + "]" * 2000, "64 deep"),
        ('{"not":' * 500 + "true" + "}" * 500, "depth"),
        ('{"field": "a"', "Malformed JSON"),
        ({"field": "a", "op": "~", "value": 1}, '"op"'),
        ({"field": "a..b", "op": ">", "value": 1}, '"field"'),
        ({"field": "a", "op": "==", "value": {}}, '"value"'),
        ({"field": "a", "op": ">", "value": 1, "unit": "EUR"}, "unit"),
        ({"and": []}, "one or more"),
        (None, "a condition is text"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_what_does_not_parse_is_refused_with_the_reason(source, reason):
    with pytest.raises(ParseError) as refusal:
        parse(source)
    assert reason in str(refusal.value)


LEAVES = st.one_of(
    st.builds(tree.Const, st.none() | st.text(max_size=5) | st.decimals(-(10**9), 10**9, places=3)),
    st.builds(tree.Truth, st.booleans()),
    st.builds(tree.Field, st.lists(st.text(min_size=1, max_size=4) | st.just("In"), min_size=1, max_size=2).map(tuple)),
    st.builds(tree.Fact, st.just("starter"), st.sampled_from(tree.PERSON_FACTS)),
    st.sampled_from([tree.Field((name,)) for name in DATA]),
)
TREES = st.recursive(
    LEAVES,
    lambda part: st.one_of(
        st.builds(tree.Not, part),
        st.builds(tree.Items, st.lists(part, max_size=2).map(tuple)),
        st.builds(tree.Logic, st.sampled_from(["and", "or"]), st.tuples(part, part)),
        st.builds(tree.Compare, st.sampled_from(tree.COMPARISONS), part, part),
        st.builds(tree.Arithmetic, st.sampled_from("+-*/"), part, part),
        st.builds(tree.Conditional, part, part, part),
    ),
    max_leaves=8,
)


@settings(derandomize=True, database=None, max_examples=300)
@given(TREES)
def test_every_tree_reads_back_from_its_text(expr):
    assert parse(to_text(expr)) == expr


@settings(derandomize=True, database=None, max_examples=300)
@given(TREES, st.sampled_from([SCHEMA, None]))
def test_the_solver_never_rules_out_what_an_input_shows(expr, schema):
    solver = Solver(DataShape(schema), None)
    solver.allow(20_000, in_all=20_000)
    with suppress(EvaluationError):
        claim = Claim(expr, holds(expr, Scope(DATA, SCOPE.outside, schema)))
        assert not solver.impossible([claim])


def test_importing_the_language_does_not_import_the_parser_library():
    script = "import sys, signoff_core.conditions; sys.exit('lark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
