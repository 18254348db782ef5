import pytest

from signoff_core.checks import check_specification, formulas
from signoff_core.model.specification import Frozen, FrozenForm
from tests.conditions.drawing import SCHEMA
from tests.support.graphs import Graph, compiled


def problems_of(graph, schema=SCHEMA, frozen=None, **keys):
    return formulas.check(compiled(graph.specification(schema=schema, **keys), frozen))[0]


def skipping(condition):
    return Graph().approval("A", "ann", skipWhen=condition)


@pytest.mark.parametrize(
    ("condition", "code", "words"),
    [
        ("ammount > 5", "UNKNOWN_FIELD", "Did you mean amount?"),
        ("AMOUNT == null", "UNKNOWN_FIELD", "Did you mean amount?"),
        ("supplier.scor > 5", "UNKNOWN_FIELD", "Did you mean supplier.score?"),
        ("amount.net > 5", "UNKNOWN_FIELD", "amount.net"),
        ("amount > '5000'", "TYPE_MISMATCH", 'amount is a number and "5000" is text'),
        ("kind == 1", "TYPE_MISMATCH", "kind is text"),
        ("urgent == 'true'", "TYPE_MISMATCH", "urgent is true or false"),
        ("amount", "TYPE_MISMATCH", "where true or false is needed"),
        ("urgent ? true : 1", "TYPE_MISMATCH", "1 is a number"),
        ("city * 2 > 1", "TYPE_MISMATCH", "city is text"),
        ("days in [1, '2']", "TYPE_MISMATCH", '"2" is text'),
        ("tags contains 5", "TYPE_MISMATCH", "tags holds text"),
        ("amount contains 5", "TYPE_MISMATCH", "a list or text"),
        ("$starter.roles == 'finance'", "TYPE_MISMATCH", "a list"),
        ("due == '31/01/2026'", "TYPE_MISMATCH", "not a date"),
        ("due > '2026-02-30'", "TYPE_MISMATCH", "not a date"),
        ("sent > '2026-02-01T09:00'", "TYPE_MISMATCH", "settings.timezone"),
        ("amount > null", "TYPE_MISMATCH", "null"),
        ("amount / 0 > 1", "ARITHMETIC", "zero"),
    ],
)
def test_a_condition_that_can_only_fail_is_refused(condition, code, words):
    [problem] = problems_of(skipping(condition).line())
    assert (problem.code, problem.node_id) == (code, "A")
    assert words in problem.message


def test_without_a_schema_any_field_may_exist_but_constants_are_still_checked():
    assert problems_of(skipping("a.b > c && d contains 1 && e").line(), None) == []
    assert [problem.code for problem in problems_of(skipping("1 > 'a'").line(), None)] == ["TYPE_MISMATCH"]


def test_fields_are_found_through_references_branches_and_open_objects():
    schema = {
        "$defs": {"part": {"properties": {"n": {"type": "integer"}, "next": {"$ref": "#/$defs/part"}}}},
        "allOf": [{"properties": {"part": {"$ref": "#/$defs/part"}}}],
        "properties": {
            "free": {"type": "object"},
            "costs": {"type": "object", "additionalProperties": {"type": "number"}},
            "either": {"anyOf": [{"type": "number"}, {"type": "string"}]},
        },
    }
    fine = "part.next.next.n > 1 && free.x.y && costs.hotel > 1 && (either == 1 || either == 'a')"
    assert problems_of(skipping(fine).line(), schema) == []
    wrong = problems_of(skipping("part.next.m > 1 || costs.hotel == 'a' || either == true").line(), schema)
    assert [problem.code for problem in wrong] == ["UNKNOWN_FIELD", "TYPE_MISMATCH", "TYPE_MISMATCH"]


def test_steps_add_fields():
    frozen = Frozen(forms={"review": FrozenForm("review", 1, {"properties": {"grade": {"type": "integer"}}})})

    def graph(condition):
        steps = skipping(condition).approval("B", "bob", formDefinitionId="review")
        return steps.node("W", "task", outputField="scan").node("C", "subprocess", outputs={"ok": "theirs"}).line()

    assert problems_of(graph("grade > 1 && scan.risk > 1 && ok"), frozen=frozen) == []
    wrong = problems_of(graph("grade == 'A' || theirs"), frozen=frozen)
    assert [problem.code for problem in wrong] == ["TYPE_MISMATCH", "UNKNOWN_FIELD"]
    assert problems_of(graph("in_a_form_not_looked_up")) == []


def test_every_place_that_holds_an_expression_is_checked():
    graph = Graph().approval("A", "expr:f1", escalateTo="expr:f2", emptyAssignee="expr:f3", skipWhen="f4")
    graph.node("C", "cc", recipients=["expr:f5"]).node("S", "subprocess", inputs={"x": "f6"}).line()
    graph.edge("A", "end", condition="f7")
    controls = {"policies": [{"name": "p", "when": "f8", "require": ["A"]}], "separation": {"exclude": ["expr:f9"]}}
    messages = [problem.message for problem in problems_of(graph, settings=controls)]
    assert sorted(message.split("no field ")[1][:2] for message in messages) == [f"f{n}" for n in range(1, 10)]


def test_an_assignee_expression_must_give_ids():
    assert problems_of(Graph().approval("A", "expr:urgent ? 'ann' : tags").line()) == []
    [problem] = check_specification(Graph().approval("A", "expr:amount > 5").line().specification()).problems
    assert problem.code == "TYPE_MISMATCH"
