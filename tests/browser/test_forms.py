from decimal import Decimal

import pytest
from playwright.sync_api import expect

from tests.browser.designing import choose
from tests.browser.desk import act, button, card, confirm, field, pick, row, submit
from tests.support.graphs import Graph, one_step

pytestmark = pytest.mark.browser

TEXT = {"type": "string"}
AMOUNT = {"type": "number", "multipleOf": Decimal("0.01"), "title": "Amount"}


def form(*required, **properties):
    return {"type": "object", "required": required, "properties": properties}


def test_amounts_keep_every_digit_through_typing_showing_and_editing(visit, demo):
    graph = one_step("grace", fieldPermissions={"amount": "write", "rate": "write"})
    demo.publish(graph, "exact", schema=form(amount=AMOUNT, rate={"type": "number"}))
    alex = visit("/start/exact", "alex")
    field(alex, "Amount").fill("12345678901234567890.01")
    field(alex, "rate").fill("0.100000000000000000001")
    request = submit(alex)
    expect(card(alex, "Details")).to_contain_text("12,345,678,901,234,567,890.01")

    grace = visit(f"/requests/{request}", "grace")
    field(grace, "Amount").fill("12345678901234567890.02")
    field(grace, "rate").click()
    act(grace, "Approve")
    expected = {"amount": Decimal("12345678901234567890.02"), "rate": Decimal("0.100000000000000000001")}
    assert demo.instance(request)["data"] == expected
    assert list(demo.history(request, "data.changed")[0]["values"]) == ["amount"]


def test_each_kind_of_field_gives_its_json_whatever_it_is_named(visit, demo):
    properties = {
        "No. of days": {"type": "integer", "minimum": 1},
        "2027": {"type": "boolean"},
        "部门/成本[0]": {"type": "string", "format": "department"},
        "owner": {"type": "string", "format": "user"},
        "size": {"oneOf": [{"const": 1, "title": "Small"}, {"const": 2, "title": "Large"}]},
        "day": {"type": "string", "format": "date"},
        "lines": {"type": "array", "items": {"$ref": "#/$defs/line"}},
        "address": form("street", street=TEXT),
        "source": {"type": "string", "default": "desk"},
        "risk": {"type": "string", "readOnly": True},
    }
    schema = form("No. of days", **properties) | {"$defs": {"line": form("cost", cost=AMOUNT)}}
    demo.publish(one_step("grace"), "kinds", schema=schema)
    page = visit("/start/kinds", "alex")
    field(page, "No. of days").fill("0")
    expect(field(page, "risk")).to_have_count(0)
    for _ in range(2):
        button(page, "Add a row").click()
    field(page, "Amount").first.fill("1.005")
    button(page, "Submit").click()
    expect(page.get_by_role("alert")).to_have_text(
        ["No. of days must be at least 1.", "Amount can have at most 2 decimal places.", "Fill this in"]
    )

    field(page, "No. of days").fill("3")
    field(page, "Amount").last.fill("0.07")
    button(page, "Remove row 1").click()
    field(page, "No").check()
    pick(page, "部门/成本[0]", "Finance")
    pick(page, "owner", "Tom")
    pick(page, "size", "Large")
    field(page, "day").fill("2027-02-28")
    field(page, "street").fill("High Street")
    field(page, "street").clear()
    assert demo.instance(submit(page))["data"] == {
        "No. of days": 3,
        "2027": False,
        "部门/成本[0]": "finance",
        "owner": "tom",
        "size": 2,
        "day": "2027-02-28",
        "lines": [{"cost": Decimal("0.07")}],
        "source": "desk",
    }
    for shown in ("Tom Becker", "Large", "28 Feb 2027"):
        expect(card(page, "Details")).to_contain_text(shown)


def test_a_step_reads_hides_writes_and_requires_fields_as_its_permissions_say(visit, demo):
    assert demo.post("/v1/forms", {"name": "booking", "schema": form("ledger", ledger=TEXT)}).data
    permissions = {"salary": "hidden", "note": "write", "code": "required"}
    graph = one_step("sofia", fieldPermissions=permissions, formDefinitionId="booking")
    demo.publish(graph, "permitted", schema=form(name=TEXT, salary=TEXT, note=TEXT, code=TEXT))
    request = demo.start({"name": "Priya", "salary": "secret", "note": "Drop me"}, "permitted", "alex")
    page = visit(f"/requests/{request}", "sofia")
    expect(card(page, "Details").get_by_role("definition")).to_have_text(["Priya"])
    expect(card(page, "For you to fill in").locator("label")).to_have_text(["note", "code", "ledger"])
    button(page, "Approve").click()
    expect(page.get_by_role("alert")).to_have_text(["Fill this in"] * 2)
    field(page, "note").clear()
    field(page, "code").fill("C1")
    field(page, "ledger").fill("L2")
    act(page, "Approve")
    assert demo.instance(request)["data"] == {"name": "Priya", "salary": "secret", "code": "C1", "ledger": "L2"}


def test_free_form_data_is_typed_as_named_values_with_a_chosen_type(visit, demo):
    demo.publish(one_step("grace"), "free")
    page = visit("/start/free", "alex")
    for name, value in [("code", "007"), ("code", "9007199254740993")]:
        button(page, "Add a field").click()
        field(page, "Field name").last.fill(name)
        field(page, "Value").last.fill(value)
    button(page, "Submit").click()
    expect(field(page, "Field name").last).to_have_js_property("validationMessage", "Another field has this name")
    field(page, "Field name").last.fill("count")
    choose(page.get_by_role("combobox", name="Type").last, "Number")
    assert demo.instance(submit(page))["data"] == {"code": "007", "count": 9007199254740993}


def test_an_input_that_is_not_an_object_is_asked_for_as_one_value(visit, demo):
    demo.publish(Graph().line().specification() | {"input_type": {"kind": "INTEGER"}}, "scalar")
    page = visit("/start/scalar", "alex")
    field(page, "Value").fill("0")
    assert demo.instance(submit(page))["data"] == 0


def test_the_editor_builds_a_form_keeps_what_it_has_no_box_for_and_restores_a_version(visit, demo):
    code = {"type": "string", "pattern": "^[A-Z]+$", "x-ours": True}
    assert demo.post("/v1/forms", {"name": "edited", "schema": form(code=code) | {"minProperties": 1}}).data
    page = visit("/forms/edited")
    button(page, "Add a field").click()
    button(page, "Amount").click()
    field(page, "Label").fill("Price")
    field(page, "Field name").fill("price")
    field(page, "Largest").fill("99999999999999999.99")
    field(page, "Required").check()
    button(page, "Move Price up").click()
    expect(card(page, "Preview").locator("label")).to_have_text(["Price", "code"])
    page.get_by_role("link", name="Collections").click()
    expect(button(page, "New collection")).to_be_visible()
    page.go_back()
    button(page, "Save").click()
    expect(page.get_by_text("edited · Version 2")).to_be_visible()
    price = AMOUNT | {"title": "Price", "maximum": Decimal("99999999999999999.99")}
    assert demo.get("/v1/forms/edited").data["schema"] == {
        "type": "object",
        "minProperties": 1,
        "required": ["price"],
        "properties": {"price": price, "code": code},
        "x-order": ["price", "code"],
    }
    button(page, "Versions").click()
    button(row(page, "Version 1"), "Open in the editor").click()
    expect(card(page, "Preview").locator("label")).to_have_text(["code"])


def test_a_collection_s_records_are_added_edited_and_deleted(visit, demo):
    assert demo.post("/v1/forms", {"name": "asset", "schema": form("tag", tag=TEXT, note=TEXT)}).data
    page = visit("/collections")
    button(page, "New collection").click()
    field(page, "Title").fill("Assets")
    field(page, "Key").fill("资产")
    pick(page, "Form", "asset")
    confirm(page, "Create")
    page.get_by_role("link", name="Assets").click()
    button(page, "New record").click()
    field(page, "tag").fill("Laptop")
    field(page, "note").fill("Old")
    confirm(page, "Save")
    button(row(page, "Laptop"), "Edit").click()
    field(page, "note").clear()
    confirm(page, "Save")
    assert [each["data"] for each in demo.items("/v1/collections/%E8%B5%84%E4%BA%A7/records")] == [{"tag": "Laptop"}]
    button(row(page, "Laptop"), "Delete").click()
    confirm(page, "Delete")
    expect(page.get_by_text("There are no records yet")).to_be_visible()
