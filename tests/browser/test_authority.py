"""Decision tables, totals, computed fields and signing limits, as people meet them."""

import re

import pytest
from playwright.sync_api import expect

from tests.authority.company import SCHEMA, flow, matrix
from tests.browser.designing import Designer, choose, drawing, stored, stored_data
from tests.browser.desk import act, button, card, confirm, field, pick, row, submit
from tests.browser.test_files_in import upload
from tests.support.graphs import Graph

pytestmark = pytest.mark.browser


def test_a_purchase_adds_up_as_one_types_and_its_approver_sees_the_budget(visit):
    page = visit("/start/purchase", "tom")
    for label, text in {"What is bought": "Chairs", "Supplier": "Seats Ltd", "Quote number": "S-1"}.items():
        field(page, label).fill(text)
    pick(page, "Cost centre", "Operations")
    button(page, "Add a row").click()
    page.get_by_label(re.compile("^Quantity")).fill("3")
    page.get_by_label(re.compile("^Unit price")).fill("400.10")
    expect(field(page, "Amount")).to_contain_text("1,200.30")
    request = submit(page)
    expect(card(page, "Progress")).to_be_visible()
    expect(card(page, "Totals")).to_be_hidden()

    approver = visit(f"/requests/{request}", "ming")
    expect(card(approver, "Totals")).to_contain_text(re.compile(r"Limit\s*40,000\s*Remaining\s*38,799.7"))
    act(approver, "Approve")
    expect(card(approver, "Progress")).to_contain_text("approved, within their limit of 1,000,000")
    page.reload()
    expect(card(page, "Progress")).to_contain_text("approved, with the authority required")

    finance = visit(f"/requests/{request}", "sofia")
    finance.get_by_label(re.compile("^Quantity")).fill("4")
    expect(field(finance, "Amount")).to_contain_text("1,600.40")
    act(finance, "Approve")
    expect(card(finance, "Progress")).to_contain_text("Earlier approvals became void")


def test_the_grid_marks_gaps_and_overlaps_and_keeps_its_rows_through_a_reload(visit, demo):
    page = visit("/tables")
    button(page, "New table").click()
    field(page, "Name").fill("grid")
    confirm(page, "Create")
    for number, test in enumerate(["< 5000", "> 5000"], 1):
        button(page, "Add a row").click()
        field(page, f"amount, row {number}").fill(test)
    expect(page.get_by_text(re.compile("No row matches.*5000"))).to_be_visible()
    field(page, "amount, row 2").fill(">= 4000")
    page.reload()
    expect(page.locator("tr.marked")).to_have_count(2)
    field(page, "amount, row 2").fill(">= 5000")
    page.get_by_title("approvers, row 2").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("button", name="Add").click()
    choose(dialog.get_by_role("combobox").first, "Starter’s manager")
    button(dialog, "Done").click()
    expect(page.get_by_text("The table has no problems.")).to_be_visible()
    button(page, "Save").click()
    field(page, "Reason for the change").fill("First")
    confirm(page, "Save")
    expect(page.get_by_text("Unsaved")).to_be_hidden()
    saved = demo.get("/v1/tables/grid").data
    assert (saved["reason"], saved["rows"][1]) == ("First", {"when": [">= 5000"], "then": [["starter-manager"]]})


def test_a_stale_grid_neither_overwrites_nor_mixes_in_a_newer_table(visit, demo):
    assert demo.put("/v1/tables/stale", matrix()).data
    page = visit("/tables/stale")
    field(page, "amount, row 1").fill("<5000")
    assert demo.put("/v1/tables/stale", matrix(1)).data
    for newest in (2, 3):
        button(page, "Save").click()
        confirm(page, "Save")
        expect(page.get_by_text("Version 2 was saved meanwhile")).to_be_visible(visible=newest == 2)
        assert demo.get("/v1/tables/stale").data["version"] == newest
    assert [each["when"][0] for each in demo.get("/v1/tables/stale").data["rows"]] == ["<5000", ">= 5000", ">= 5000"]


def test_a_table_goes_out_as_a_workbook_and_comes_back(visit, tmp_path):
    page = visit("/tables/doa")
    with page.expect_download() as download:
        button(page, "Export XLSX").click()
    download.value.save_as(tmp_path / "doa.xlsx")
    other = visit("/tables/from-a-file")
    other.locator("input[type=file]").set_input_files(tmp_path / "doa.xlsx")
    expect(field(other, "category, row 3")).to_have_value('not("Software")')


def test_a_total_is_created_but_never_replaced_by_mistake(visit, demo):
    page = visit("/totals")
    button(page, "New total").click()
    field(page, "Name").fill("spend")
    button(page.get_by_role("dialog"), "Save").click()
    expect(page.get_by_text("A total with this name exists already.")).to_be_visible()
    field(page, "Name").fill("gifts")
    pick(page, "Period", "A rolling")
    field(page, "Days").fill("7")
    confirm(page, "Save")
    expect(row(page, "gifts")).to_contain_text("The last 7 days")
    page.get_by_role("link", name="recent").click()
    expect(row(page, "Zhang Wei")).to_contain_text("68,000")


def test_a_person_gets_a_manager_and_a_limit(visit, demo):
    demo.hire([{"id": "limited", "name": "Aaron Limited", "attributes": {"limit": 5}}], [])
    page = visit("/directory?q=Aaron")
    button(row(page, "Aaron Limited"), "Edit").click()
    pick(page, "Manager", "Alex Morgan")
    page.get_by_role("group", name="Attributes").locator("input[inputmode=decimal]").fill("2500")
    confirm(page, "Save")
    person = demo.get("/v1/users/limited").data
    assert (person["manager"], person["attributes"]) == ("alex", {"limit": 2500})


def test_the_designer_has_a_control_for_each_rule_of_authority(visit, demo):
    graph = drawing(Graph().approval("Sign", "lina").line())
    designer = Designer.on(visit, demo, "ruled", graph, options={"input_type": {"kind": "OBJECT", "schema": SCHEMA}})
    page, drawer = designer.page, designer.drawer
    designer.node("Sign").click()
    choose(drawer.get_by_role("combobox", name=re.compile("rule", re.IGNORECASE)).first, "Decision table")
    pick(drawer, "Decision table", "doa")
    button(drawer, "Special cases").click()
    field(drawer, "Every voter must meet").fill("$approver.attributes.limit >= amount")
    button(page, "Settings").click()
    button(drawer, "Formulas, budgets and duplicates").click()
    button(drawer, "Add a computed field").click()
    group = drawer.get_by_role("group", name="Computed fields")
    field(group, "Field").fill("gross")
    field(group, "Expression").fill("amount * 1.2")
    button(drawer, "Add to a total").click()
    field(drawer.get_by_role("group", name="Amounts added to totals"), "Expression").fill("gross")
    button(drawer, "Add a validation").click()
    field(drawer, "What must be true").fill("gross < 9")
    field(drawer, "Message when it is not").fill("Too much")
    button(drawer, "Add a set of fields").click()
    pick(drawer, "Fields that identify a request", "invoice")
    button(drawer, "Controls for audit").click()
    button(drawer, "Add a policy").click()
    field(drawer, "Some approver must meet").fill("$approver.attributes.limit >= gross")
    with page.expect_response(lambda reply: reply.request.method == "PUT"):
        button(page, "Save").click()
    step, settings = stored_data(demo, "ruled")["Sign"], stored(demo, "ruled")["options"]["settings"]
    assert (step["assigneeRules"], step["eligibleWhen"]) == (["table:doa"], "$approver.attributes.limit >= amount")
    assert settings.pop("policies")[0]["authority"] == "$approver.attributes.limit >= gross"
    assert list(settings.pop("totals").values()) == ["gross"]
    assert settings == {
        "computed": {"gross": "amount * 1.2"},
        "validations": [{"check": "gross < 9", "message": "Too much"}],
        "unique": [["invoice"]],
    }


def test_a_request_that_nobody_may_approve_says_so_in_the_readers_language(visit, demo):
    data = {"item": "Desk", "lines": [{"qty": 1, "price": 5}], "supplier": "Desks Ltd", "quote": "D-1"}
    page = visit(f"/requests/{demo.start(data, 'purchase', 'noah')}", "noah", language="zh")
    expect(page.get_by_text("没有上级具备此申请所需的权限。")).to_be_visible()
    expect(page.locator(".remark")).to_have_text(re.compile("^[^a-z]+$"))


def test_a_mistyped_cell_is_named_and_not_saved_and_outlives_back(visit, demo):
    assert demo.put("/v1/tables/mistyped", matrix()).data
    page = visit("/tables")
    page.get_by_role("link", name="mistyped").click()
    field(page, "amount, row 1").fill("< 5,000")
    expect(page.get_by_role("alert")).to_contain_text("Row 1, amount")
    button(page, "Save").click()
    button(page.get_by_role("dialog"), "Save").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("can be read in two ways")
    page.go_back()
    expect(button(page, "New table")).to_be_visible()
    page.go_forward()
    expect(field(page, "amount, row 1")).to_have_value("< 5,000")
    assert demo.get("/v1/tables/mistyped").data["version"] == 1


def test_an_earlier_version_is_loaded_and_an_unsaved_table_is_back_tested(visit, demo):
    for limit in (7, 5000):
        assert demo.put("/v1/tables/tried", matrix(limit)).data
    demo.publish(flow("table:tried"), "tried-table")
    demo.start({"amount": 100, "category": "IT"}, "tried-table", "alex")
    page = visit("/tables/tried")
    button(page, "Versions").click()
    button(row(page.get_by_role("dialog"), "Version 1"), "Load into the editor").click()
    expect(field(page, "amount, row 1")).to_have_value("< 7")
    button(page, "Back-test").click()
    pick(page, "Process", "tried-table")
    button(page.get_by_role("dialog"), "Back-test").click()
    page.wait_for_url("**/jobs/*")
    expect(card(page, "Report").get_by_role("link")).to_have_count(1)
    page.go_back()
    expect(field(page, "amount, row 1")).to_have_value("< 7")


def test_a_stale_total_is_not_overwritten(visit, demo):
    assert demo.put("/v1/totals/stale", {"period": "year"}).data
    page = visit("/totals")
    button(row(page, "stale"), "Edit").click()
    pick(page, "Period", "Calendar month")
    assert demo.put("/v1/totals/stale", {"period": "year", "by": ["centre"]}).data
    button(page.get_by_role("dialog"), "Save").click()
    expect(page.get_by_text("someone else changed this meanwhile")).to_be_visible()
    confirm(page, "Save")
    total = demo.get("/v1/totals/stale").data
    assert (total["period"], total["by"]) == ("month", ["centre"])


def test_a_column_becomes_an_attribute_after_its_name_is_mistyped(visit, demo):
    page = visit("/directory")
    button(page, "Import a file").click()
    dialog = page.get_by_role("dialog")
    upload(page, "people.csv", b"id,name,Signing Limit\nzed,Zed Mapped,2500")
    choose(field(dialog, "Signing Limit"), "An attribute")
    name = field(dialog, "Name of the attribute in Signing Limit")
    for typed, is_usable in (("my limit!", False), ("limit", True)):
        name.fill(typed)
        name.blur()
        expect(dialog.get_by_role("alert")).to_contain_text("1 new" if is_usable else "There is no field")
        expect(button(dialog, "Import")).to_be_enabled(enabled=is_usable)
    confirm(page, "Import")
    assert demo.get("/v1/users/zed").data["attributes"] == {"limit": 2500}
