"""MISSING_FIELD: a condition that a blank field would stop."""

from itertools import product

import pytest

from signoff_core import conditions
from signoff_core.checks import check_specification
from signoff_core.conditions import reads
from signoff_core.model.specification import Frozen, FrozenForm, normalise_specification
from tests.definitions.helpers import V1, fields, release
from tests.instances.helpers import codes
from tests.support.graphs import REJECTED, Graph

NUMBERS = fields("a", a="number", x="number")
REQUIRES = {"fieldPermissions": {"x": "required"}}


def gateway(*tests, graph=None, before=("start",)):
    graph = (graph or Graph()).node("G", "condition").approval("Z", "cfo").chain(*before, "G", "end").edge("Z", "end")
    for order, test in enumerate(tests):
        graph.edge("G", "Z", condition=test, order=order)
    return graph


def after(test="x > 5", **step):
    return gateway(test, graph=Graph().approval("A", "ann", **step), before=("start", "A"))


def found(graph, schema=NUMBERS, form=None, **keys):
    frozen = Frozen({"form": FrozenForm("form", 1, form)} if form else {})
    report = check_specification(normalise_specification(graph.specification(schema=schema, **keys)), frozen)
    assert [problem for problem in report.problems if problem.code != "MISSING_FIELD"] == []
    return report.problems, [warning for warning in report.warnings if warning.code == "MISSING_FIELD"]


def blank(*arguments, **keys):
    problems, warnings = found(*arguments, **keys)
    assert warnings == []
    return [".".join(problem.remedies.field) for problem in problems]


TRIP = fields("days", days="number", cost="number")


@pytest.mark.parametrize(
    ("test", "schema", "field"),
    [
        ("x > 5", NUMBERS, "x"),
        ("a > 1 || x > 5", NUMBERS, "x"),
        ("x > 5 && x != null", NUMBERS, "x"),
        ("x == null && x > 5", NUMBERS, "x"),
        ("(a > 1 ? x : 0) + 1 > 5", NUMBERS, "x"),
        ("(x != null || a > 1) && x > 5", NUMBERS, "x"),
        ("!x", fields(x="boolean"), "x"),
        ("x > 5", fields("x", x={"type": ["number", "null"]}), "x"),
        ("x > 5", fields(x={"type": ["number", "null"], "default": 1}), "x"),
        ("trip.days > 5", fields(trip=TRIP), "trip.days"),
        ("trip.cost > 5", fields("trip", trip=TRIP), "trip.cost"),
        ("trip != null && trip.cost > 5", fields(trip=TRIP), "trip.cost"),
    ],
)
def test_the_sample_stops_a_request_and_the_guard_mends_it(site, monkeypatch, test, schema, field):
    (problem,), _ = found(gateway(test), schema)
    assert (problem.node_id, problem.edge_id, ".".join(problem.remedies.field)) == ("G", "e4", field)
    assert (problem.remedies.setting, problem.remedies.can_require) == (["condition"], True)
    assert site.post(V1, {"name": "flow"}).data
    refused = site.post(f"{V1}/flow/versions", release(gateway(test).specification(schema=schema)))
    assert [each["sample"] for each in refused.error["details"]["problems"]] == [problem.sample]
    site.publish(gateway(problem.remedies.guarded), schema=schema)
    assert codes(site, site.start(problem.sample)) == []
    # A version that was published before this check still starts.
    with monkeypatch.context() as patch:
        patch.setattr("signoff_core.checks.blanks.check", lambda *_: None)
        site.publish(gateway(test), version="old", schema=schema)
    assert codes(site, site.start(problem.sample)) == ["MISSING_FIELD"]


@pytest.mark.parametrize(
    ("tests", "schema"),
    [
        (["a > 5"], NUMBERS),
        (["x != null && x > 5"], NUMBERS),
        (["x == null || x > 5"], NUMBERS),
        (["!(x == null) && x > 5"], NUMBERS),
        (["(x == null ? 0 : x) > 5"], NUMBERS),
        (["x == null", "x > 5"], NUMBERS),
        (["x == null && a > 1", "a > 2 && x > 5"], NUMBERS),
        (["x > 5"], fields(x={"type": "number", "default": 0})),
        (["x > 5"], {"allOf": [NUMBERS, {"required": ["x"]}]}),
        (["trip != null && trip.days > 5"], fields(trip=TRIP)),
        (["trip.cost != null && trip.cost > trip.days"], fields(trip=TRIP)),
        (["trip.days > 5"], fields("trip", trip=fields(days={"type": "number", "default": 1}))),
    ],
)
def test_a_field_that_is_required_guarded_or_has_a_default_passes(tests, schema):
    assert blank(gateway(*tests), schema) == []


def test_an_earlier_gateway_guards_every_later_step_of_its_branch():
    def routed(test):
        graph = Graph().node("F", "condition").approval("A", "ann").edge("start", "F").edge("F", "end")
        return gateway("x > 5", graph=graph.edge("F", "A", condition=test, order=1), before=("A",))

    assert blank(routed("x != null")) == []
    (problem,), _ = found(routed("a > 100"))
    assert problem.sample["a"] > 100


@pytest.mark.parametrize(
    ("step", "form", "expected"),
    [
        (REQUIRES, None, []),
        ({"formDefinitionId": "form"}, fields("x", x="number"), []),
        ({"formDefinitionId": "form"}, fields(x={"type": "number", "default": 1}), []),
        ({"formDefinitionId": "form"}, fields(x="number"), ["x"]),
        ({"fieldPermissions": {"x": "write"}}, None, ["x"]),
        ({**REQUIRES, "skipWhen": "a < 1"}, None, ["x"]),
        ({**REQUIRES, "emptyAssignee": "approve"}, None, ["x"]),
        ({**REQUIRES, "selfApproval": "skip"}, None, ["x"]),
        ({**REQUIRES, "timeoutMinutes": 5, "timeoutAction": "approve"}, None, ["x"]),
    ],
)
def test_a_step_fills_a_field_only_if_it_must_be_asked_and_must_fill_it(step, form, expected):
    assert blank(after(**step), form=form) == expected


def test_a_field_must_be_filled_on_every_route_or_in_any_parallel_branch():
    def two():
        return Graph().approval("A", "ann", **REQUIRES).approval("B", "bob")

    rejected = two().chain("start", "A").edge("A", "B", edgeType=REJECTED).edge("B", "G")
    assert blank(gateway("x > 5", graph=rejected, before=("A",))) == ["x"]
    forked = two().parallel("fork", "join").chain("start", "fork", "A", "join").chain("fork", "B", "join")
    assert blank(gateway("x > 5", graph=forked, before=("join",))) == []
    cleared = Graph().approval("A", "ann", **REQUIRES).approval("B", "bob", fieldPermissions={"x": "write"})
    assert blank(gateway("x > 5", graph=cleared, before=("start", "A", "B"))) == ["x"]


def test_a_worker_fills_its_output_field_but_says_nothing_of_what_is_in_it():
    def checked(test):
        return gateway(test, graph=Graph().node("W", "task", queue="q", outputField="risk"), before=("start", "W"))

    assert blank(checked("risk > 5")) == []
    assert [len(each) for each in found(checked("risk.score > 5"))] == [0, 1]


@pytest.mark.parametrize(
    ("graph", "setting", "guarded"),
    [
        (Graph().approval("A", "ann", skipWhen="a < 1 || x < 5"), ["skipWhen"], "a < 1 || x != null && x < 5"),
        (
            Graph().node("A", "approval", assigneeRules=["user:ann", 'expr:x > 5 ? "cfo" : "bob"']),
            ["assigneeRules", 1],
            'expr:x != null && x > 5 ? "cfo" : "bob"',
        ),
        (
            Graph().node("A", "subprocess", definitionId="child", inputs={"n": "x * 2"}),
            ["inputs", "n"],
            "x == null ? null : x * 2",
        ),
    ],
)
def test_every_expression_of_a_step_is_checked(graph, setting, guarded):
    (problem,), _ = found(graph.line())
    assert (problem.node_id, problem.remedies.setting, problem.remedies.guarded) == ("A", setting, guarded)


def test_a_policy_is_checked_as_it_is_evaluated_at_the_end():
    settings = {"policies": [{"name": "Large", "when": "x > 5", "require": ["A"]}]}
    (problem,), _ = found(Graph().approval("A", "cfo").line(), settings=settings)
    assert (problem.remedies.setting, "Large" in problem.message) == (["policies", 0, "when"], True)
    assert blank(Graph().approval("A", "cfo", **REQUIRES).line(), settings=settings) == []


def test_the_outputs_of_a_sub_process_are_checked_against_the_child(site):
    site.publish(Graph().approval("A", "ann").line(), name="child", schema=NUMBERS)

    def problems(output):
        graph = Graph().node("P", "subprocess", definitionId="child", outputs={"n": output}).line()
        return site.post("/v1/validate", {"specification": graph.specification(schema=NUMBERS)}).data["problems"]

    (problem,) = problems("x")
    assert (problem["code"], problem["remedies"]["can_require"]) == ("MISSING_FIELD", False)
    assert problems(problem["remedies"]["guarded"]) == problems("a") == []


@pytest.mark.parametrize(
    ("graph", "schema"),
    [
        (gateway("x > 5"), None),
        (gateway("extra.x > 5"), fields("extra", extra="object")),
        (gateway("a > 1 && x > 5"), NUMBERS | {"dependentRequired": {"a": ["x"]}}),
        (Graph().approval("A", "field:x").line(), fields(x="string")),
    ],
)
def test_what_is_free_form_undecided_or_a_rule_for_people_only_warns(graph, schema):
    assert [len(each) for each in found(graph, schema)] == [0, 1]


def test_a_field_that_a_starter_cannot_fill_is_not_offered_as_required():
    for graph, schema, form in (
        (gateway("x > 5"), fields(x={"type": "number", "readOnly": True}), None),
        (after(formDefinitionId="form"), fields(a="number"), fields(x="number")),
    ):
        assert [problem.remedies.can_require for problem in found(graph, schema, form)[0]] == [False]


@pytest.mark.parametrize(
    "text",
    ["a > 1 || x > 1", "!(x > 1) && a > 1", "(x > 1 ? a : 0) > 1", "a > 1 ? x > 1 : x < 1 || a == 0", "x in [a, 2]"],
)
def test_a_guard_changes_no_answer_that_there_was_and_leaves_none_to_fail(text):
    expr = conditions.parse(text)
    mended = conditions.parse(conditions.to_text(reads.guarded(expr, ("x",), is_test=True)))
    for a, x in product((0, 2), (None, 0, 2)):
        scope = conditions.Scope({"a": a, "x": x}, None)
        answer = conditions.holds(mended, scope)
        if x is not None or (text.startswith("a > 1 ||") and a > 1):
            assert answer == conditions.holds(expr, scope)


def test_a_field_with_a_default_goes_back_to_it_when_it_is_cleared(site):
    site.publish(after(fieldPermissions={"x": "write"}), schema=fields(x={"type": "number", "default": 9}))
    request = site.start({"x": 1})
    assert site.approve(request, "ann", data={"x": None})["data"] == {"x": 9}
    assert site.open_tasks(request) == ["Z:cfo"]
