"""Functions, computed fields and validations."""

from decimal import Decimal

import pytest

from signoff_core.conditions import Scope, evaluate, parse, to_text
from signoff_core.process.renaming import rename_fields
from tests.authority.company import (
    codes,
    flow,
    organise,
    try_start,
)
from tests.support.graphs import Graph


@pytest.fixture
def site(site):
    return organise(site)


ROW = {
    "type": "object",
    "required": ["qty", "price"],
    "properties": {name: {"type": "number"} for name in ("qty", "price", "tax")},
}
ORDER = {
    "type": "object",
    "required": ["lines"],
    "properties": {"lines": {"type": "array", "items": ROW}, "note": {"type": "string"}},
}
LINES = [{"qty": 3, "price": Decimal("0.1")}, {"qty": 1, "price": 20}]
TOTAL = {"computed": {"doubled": "total * 2", "total": "sum(lines, qty * price)"}}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("sum(lines, qty * price)", Decimal("20.3")),
        ("sum(absent, qty) + count(absent)", 0),
        ("count(lines) * 10 + count(lines, qty > 1)", 21),
        ("any(lines, price > days) && !all(lines, price > days)", True),
        ("[min(lines, price), max(lines, price), max(1, days, 2), min([4, 3])]", [Decimal("0.1"), 20, 5, 3]),
        (
            "[round(2.5), round(-2.5), round(1.005, 2), round(10 / 3, 2), round(1250, -2)]",
            [3, -3, Decimal("1.01"), Decimal("3.33"), 1300],
        ),
        ('days("2028-02-27", "2028-03-01") + days', 8),
    ],
)
def test_functions_are_exact(text, value):
    expr = parse(text)
    assert (evaluate(expr, Scope({"lines": LINES, "days": 5})), parse(to_text(expr))) == (value, expr)


def test_the_server_computes_at_the_start_and_after_each_change(site):
    site.publish(flow(settings=TOTAL, schema=ORDER))
    assert try_start(site, {"lines": LINES, "total": 1}).status == 400
    assert "qty" in try_start(site, {"lines": [{"qty": "x", "price": 1}]}).error["message"]
    request = site.start({"lines": LINES})
    assert site.instance(request)["data"]["doubled"] == Decimal("40.6")
    assert site.act(request, "ann", "approve", data={"total": 1}).status == 403
    edit = {"lines": LINES[1:]}
    assert site.by("ann").post(f"/v1/instances/{request}/compute", {"data": edit}).data["values"] == {
        "total": 20,
        "doubled": 40,
    }
    assert site.approve(request, "ann", data=edit)["data"]["doubled"] == 40


def test_a_form_that_is_half_filled_in_gets_what_can_be_computed(site):
    site.publish(flow(settings=TOTAL, schema=ORDER))
    answer = site.by("stu").post("/v1/startable/flow/compute", {"data": {"lines": [{"qty": "x"}]}})
    assert answer.data["values"] == {"total": None, "doubled": None}


@pytest.mark.parametrize(("stated", "shown"), [({}, set()), ({"total": "read"}, {"total"})])
def test_a_field_computed_from_a_hidden_one_is_hidden(site, stated, shown):
    site.publish(flow(settings=TOTAL, schema=ORDER, fieldPermissions={"lines": "hidden"} | stated))
    request = site.start({"lines": LINES})
    assert site.by("ann").get(f"/v1/instances/{request}").data["data"].keys() == shown
    assert site.by("ann").post(f"/v1/instances/{request}/compute", {"data": {}}).data["values"].keys() == shown


def test_a_start_or_an_edit_that_fails_a_validation_gets_its_message(site):
    site.publish(flow(settings={"validations": [{"check": "amount <= 100", "message": "at most {100}"}]}))
    for refused in (
        try_start(site, {"amount": 101}),
        site.act(site.start({"amount": 1}), "ann", "approve", data={"amount": 101}),
    ):
        assert (refused.status, refused.error["message"]) == (400, "at most {100}")


@pytest.mark.parametrize(
    ("computed", "code"),
    [
        ({"a": "b + 1", "b": "a"}, "INVALID_SETTING"),
        ({"a": "sum(lines, qty * prize)"}, "UNKNOWN_FIELD"),
        ({"a": "sum(lines, tax)"}, "MISSING_FIELD"),
        ({"a": "sum(note)"}, "TYPE_MISMATCH"),
        ({"note": "1"}, "TYPE_MISMATCH"),
        ({"a": "$total.spend"}, "UNKNOWN_FIELD"),
    ],
)
def test_publishing_checks_what_is_computed(site, computed, code):
    assert set(codes(site, flow(settings={"computed": computed}, schema=ORDER))) == {code}


@pytest.mark.parametrize("left", ["total", "sum(lines, qty * price)", 'lookup("fx").rate'])
@pytest.mark.parametrize(("op", "problems"), [("<=", []), ("<", ["CONDITION_GAP"])])
def test_the_proof_covers_sums_and_assumes_nothing_of_a_table(site, left, op, problems):
    rates = {"inputs": [{"field": "note", "type": "string"}], "outputs": [{"name": "rate", "type": "number"}]}
    site.put("/v1/tables/fx", rates | {"rows": [{"when": ["-"], "then": [1]}]})
    graph = Graph().node("g", "condition").approval("A", "ann").chain("start", "g").chain("A", "end")
    graph.edge("g", "A", condition=f"{left} > 50", order=1).edge("g", "end", condition=f"{left} {op} 50", order=2)
    assert codes(site, graph.specification(schema=ORDER, settings=TOTAL)) == problems


def test_renaming_follows_a_rows_field_and_spares_a_function():
    document = {"settings": {"computed": {"total": "sum(lines, qty * sum) + qty"}, "unique": [["qty"]]}}
    renamed = rename_fields(document, {("lines", "qty"): "units", ("qty",): "extra", ("sum",): "x"})["settings"]
    assert renamed == {"computed": {"total": "sum(lines, units * sum) + extra"}, "unique": [["extra"]]}
