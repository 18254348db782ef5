"""The drawer keeps what is typed, and offers what a field can hold."""

import pytest
from playwright.sync_api import expect

from tests.browser.designing import Designer, choose, drawing, stored, stored_data
from tests.support.graphs import Graph

pytestmark = pytest.mark.browser

FIELDS = {
    "amount": {"type": "number", "title": "Amount"},
    "unit": {"type": "string", "format": "department", "title": "Unit"},
    "owner": {"type": "string", "format": "user", "title": "Owner"},
    "kind": {"type": "string", "title": "Kind", "oneOf": [{"const": "t", "title": "Travel"}, {"const": "m"}]},
}


def form(required=FIELDS, **options):
    schema = {"type": "object", "required": list(required), "properties": FIELDS}
    return {"input_type": {"kind": "OBJECT", "schema": schema}, **options}


def three_ways(first="amount > 9"):
    """The edges e2, e3 and e4 lead to large, medium and the end."""
    graph = Graph().node("size", "condition").approval("large", "grace").approval("medium", "sofia")
    graph.edge("start", "size").edge("size", "large", condition=first, order=1)
    graph.edge("size", "medium", condition="amount > 1", order=2).edge("size", "end")
    return drawing(graph.edge("large", "end").edge("medium", "end"))


def one_step(rule="sofia", **settings):
    return drawing(Graph().approval("check", rule, **settings).line())


def test_retyping_a_time_limit_keeps_its_escalation_and_a_bad_number_stops_the_save(visit, demo):
    escalation = {"timeoutAction": "escalate", "escalateTo": "post:cfo"}
    designer = Designer.on(visit, demo, "retyped", one_step(timeoutMinutes=60, **escalation))
    designer.node("check").click()
    limit = designer.field("Time to decide")
    limit.fill("5k")
    designer.button("Save").click()
    expect(limit).to_be_focused()
    expect(limit).to_have_value("5k")
    assert stored(demo, "retyped")["change"] == 1
    limit.clear()
    limit.press_sequentially("2.05")
    designer.save()
    assert stored_data(demo, "retyped")["check"].items() >= {"timeoutMinutes": 123, **escalation}.items()


def test_entering_a_condition_again_keeps_the_branch_in_its_place(visit, demo):
    designer = Designer.on(visit, demo, "reentered", three_ways())
    designer.open_edge("size", "large")
    designer.drawer.get_by_text("Text", exact=True).click()
    designer.field("Condition as text").clear()
    designer.field("Condition as text").press_sequentially("true_cost > 8")
    designer.drawer.get_by_text("Builder", exact=True).click()
    expect(designer.field("Value")).to_have_value("8")
    designer.save()
    assert stored_data(demo, "reentered")["e2"] == {"condition": "true_cost > 8", "order": 1}


def test_departments_people_and_choices_are_picked_and_a_name_in_place_of_an_id_is_warned_of(visit, demo):
    designer = Designer.on(visit, demo, "picked", three_ways('unit == "Finance"'), options=form())
    designer.button("Publish").click()
    expect(designer.page.get_by_role("dialog")).to_contain_text("no department has that id")
    designer.button("Cancel").click()
    designer.open_edge("size", "large")
    choose(designer.field("Value"), "Finance")
    for field, value in (("Owner", "Omar"), ("Kind", "Travel")):
        designer.button("Add a condition").click()
        choose(designer.field("Field").last, field)
        choose(designer.field("Value").last, value)
    designer.expect_sound()
    designer.save()
    assert stored_data(demo, "picked")["e2"]["condition"] == 'unit == "finance" && owner == "omar" && kind == "t"'


def test_a_chain_of_leaders_is_shown_as_deciding_in_turn(visit, demo):
    designer = Designer.on(visit, demo, "chain", one_step("starter-leaders:3"))
    expect(designer.node("check")).to_contain_text("In turn")
    designer.node("check").click()
    expect(designer.drawer).to_contain_text("Everyone, in turn")
    choose(designer.field("When there are several"), "One decides")
    designer.button("Special cases").click()
    designer.button("Add people").last.click()
    choose(designer.field("Kind of rule").last, "Department and those below it")
    choose(designer.field("Who"), "Finance")
    designer.save()
    expected = {"approvalMode": "single", "eligible": ["dept-tree:finance"]}
    assert stored_data(demo, "chain")["check"].items() >= expected.items()


def test_every_field_some_fields_or_no_field_is_material(visit, demo):
    designer = Designer.on(visit, demo, "material", one_step(), options=form(settings={"material_fields": ["unit"]}))
    designer.button("Settings").click()
    for choice, expected in (("No field", []), ("Only the fields", ["unit"]), ("Every field", None)):
        choose(designer.field("Material fields"), choice)
        designer.save()
        assert stored(demo, "material")["options"].get("settings", {}).get("material_fields") == expected


def test_changing_the_source_of_the_input_asks_before_discarding_fields(visit, demo):
    designer = Designer.on(visit, demo, "source", one_step(), options=form())
    designer.button("Settings").click()
    choose(designer.field("What the starter fills in"), "Free-form data")
    expect(designer.page.get_by_text("Discard its 4 fields?")).to_be_visible()
    designer.button("Cancel").click()
    expect(designer.button("Edit the fields (4)")).to_be_visible()


def test_a_name_that_is_on_its_way_past_another_is_left_as_typed(visit, demo):
    graph = Graph().node("call", "subprocess", definitionId="leave", inputs={"cost": "1", "other": "2"}).line()
    designer = Designer.on(visit, demo, "mapped", drawing(graph))
    designer.node("call").click()
    designer.field("Field").last.clear()
    designer.field("Field").last.press_sequentially("costs")
    designer.save()
    assert stored_data(demo, "mapped")["call"]["inputs"] == {"cost": "1", "costs": "2"}


def test_a_preview_drops_its_route_when_an_input_changes(visit, demo):
    designer = Designer.on(visit, demo, "repreviewed", three_ways(), options=form(["amount"]))
    designer.button("Preview").click()
    designer.drawer.get_by_label("Amount").fill("10")
    designer.button("Show the route").click()
    expect(designer.drawer).to_contain_text("Grace Okafor")
    designer.drawer.get_by_label("Amount").fill("2")
    expect(designer.drawer).not_to_contain_text("Grace Okafor")
    expect(designer.canvas.locator("[data-tone]")).to_have_count(0)
