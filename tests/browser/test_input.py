"""What a person types is sent as they meant it, or not at all, and is not lost on the way."""

from decimal import Decimal

import pytest
from playwright.sync_api import expect

from tests.browser.designing import choose
from tests.browser.desk import button, card, confirm, field, offer, submit
from tests.browser.test_forms import AMOUNT, TEXT, form
from tests.support.graphs import one_step

pytestmark = pytest.mark.browser


def sign_in_as(page, demo, user):
    token = next(each["token"] for each in demo.get("/_dev/demo").json["users"] if each["id"] == user)
    assert page.request.post(f"{demo.url}/v1/sessions", headers={"Authorization": f"Bearer {token}"}).ok
    page.reload()


def test_a_number_that_cannot_be_read_stays_in_its_box_and_stops_the_form(visit, demo):
    demo.publish(one_step("grace"), "figures", schema=form(amount=AMOUNT, days={"type": "number", "default": 1}))
    page = visit("/start/figures", "alex")
    for label, text in (("Amount", "12,50"), ("Amount", "5k"), ("days", "1,5")):
        field(page, "Amount").clear()
        field(page, label).clear()
        field(page, label).press_sequentially(text)
        expect(page.get_by_text("This is not a number")).to_be_visible()
        button(page, "Submit").click()
        expect(field(page, label)).to_be_focused()
        expect(field(page, label)).to_have_value(text)
    assert demo.items("/v1/instances?definition=figures") == []
    field(page, "Amount").fill("1,250.50")
    field(page, "days").fill("１．５")
    assert demo.instance(submit(page))["data"] == {"amount": Decimal("1250.5"), "days": Decimal("1.5")}


def test_a_german_browser_reads_and_shows_a_decimal_comma(visit, demo):
    demo.publish(one_step("grace"), "comma", schema=form(amount=AMOUNT))
    page = visit("/start/comma", "alex", locale="de-DE")
    field(page, "Amount").fill("1.250")
    expect(page.get_by_text("This could mean 1250 or 1,25")).to_be_visible()
    field(page, "Amount").fill("1250,5")
    assert demo.instance(submit(page))["data"] == {"amount": Decimal("1250.5")}
    expect(card(page, "Details")).to_contain_text("1.250,50")


def test_a_rejection_does_not_drop_a_number_that_cannot_be_read(visit, demo):
    demo.publish(one_step("grace", fieldPermissions={"amount": "write"}), "mistyped", schema=form(amount=AMOUNT))
    page = visit(f"/requests/{demo.start({'amount': 5}, 'mistyped', 'alex')}", "grace")
    field(page, "Amount").fill("4,5")
    button(page, "Reject").click()
    expect(field(page, "Amount")).to_be_focused()
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_an_emptied_field_is_not_stored_as_its_default_and_spaces_fill_nothing(visit, demo):
    trip = form(city=TEXT, seat=TEXT | {"default": "Economy"})
    fields = {"purpose": TEXT, "note": TEXT | {"default": "None"}, "days": {"type": "number", "default": 1}}
    demo.publish(one_step("grace"), "emptied", schema=form("purpose", **fields, trip=trip))
    page = visit("/start/emptied", "alex")
    field(page, "purpose").fill("   ")
    field(page, "note").clear()
    field(page, "days").clear()
    field(page, "city").fill("Oslo")
    expect(field(page, "seat")).to_have_value("Economy")
    button(page, "Submit").click()
    expect(page.get_by_role("alert")).to_have_text(["Fill this in", "Fill this in. It cannot be left empty."])
    field(page, "purpose").fill("Visit")
    field(page, "days").fill("2")
    expected = {"purpose": "Visit", "note": "", "days": 2, "trip": {"city": "Oslo", "seat": "Economy"}}
    assert demo.instance(submit(page))["data"] == expected


def test_removing_a_row_keeps_the_text_of_the_others(visit, demo):
    demo.publish(one_step("grace"), "rows", schema=form(lines={"type": "array", "items": form(cost=AMOUNT)}))
    page = visit("/start/rows", "alex")
    for text in ("1", "2,5"):
        button(page, "Add a row").click()
        field(page, "Amount").last.fill(text)
    button(page, "Remove row 1").click()
    expect(field(page, "Amount")).to_have_value("2,5")


def test_a_role_that_is_followed_at_once_by_enter_is_kept(visit, demo):
    assert demo.post("/v1/directory/import", {"users": [{"id": "hasty", "name": "Hasty Typist"}]}).data
    page = visit("/directory")
    button(page.get_by_role("row").filter(has_text="Hasty Typist"), "Edit").click()
    field(page, "Roles").press_sequentially("night-shift")
    field(page, "Roles").press("Enter")
    confirm(page, "Save")
    assert demo.get("/v1/users/hasty").data["roles"] == ["night-shift"]


def test_a_half_filled_form_comes_back_to_its_author_alone_until_it_is_sent(visit, demo):
    demo.publish(one_step("grace"), "half-filled", schema=form(purpose=TEXT, amount=AMOUNT))
    page = visit("/start/half-filled", "alex")
    field(page, "purpose").fill("Taxi")
    field(page, "Amount").fill("12.5")
    page.get_by_role("link", name="My requests").click()
    page.wait_for_url("**/started")
    page.go_back()
    expect(field(page, "purpose")).to_have_value("Taxi")
    sign_in_as(page, demo, "tom")
    expect(field(page, "purpose")).to_have_value("")
    sign_in_as(page, demo, "alex")
    expect(page.get_by_text("What you typed earlier is still here")).to_be_visible()
    assert demo.instance(submit(page))["data"] == {"purpose": "Taxi", "amount": Decimal("12.5")}
    page.goto("/#/start/half-filled")
    expect(field(page, "purpose")).to_have_value("")


def test_an_approvers_edits_and_comments_survive_a_reload(visit, demo):
    demo.publish(one_step("grace", fieldPermissions={"note": "write"}), "pondered", schema=form(note=TEXT))
    request = demo.start({"note": "Old"}, "pondered", "alex")
    page = visit(f"/requests/{request}", "grace")
    field(page, "note").fill("New")
    field(page, "Add a comment").fill("Which hotel?")
    field(offer(page, "Approve"), "Comment").fill("Fine by me")
    page.reload()
    expect(field(page, "Add a comment")).to_have_value("Which hotel?")
    expect(field(offer(page, "Approve"), "Comment")).to_have_value("Fine by me")
    confirm(page, "Approve")
    assert demo.instance(request)["data"] == {"note": "New"}
    assert demo.history(request, "task.approved")[0]["comment"] == "Fine by me"


def editing(visit, demo, name, **properties):
    assert demo.post("/v1/forms", {"name": name, "schema": form(**properties)}).data
    return visit(f"/forms/{name}")


def saved_fields(page, demo, name):
    button(page, "Save").click()
    expect(page.get_by_text(f"{name} · Version 2")).to_be_visible()
    return demo.get(f"/v1/forms/{name}").data["schema"]["properties"]


def test_a_new_fields_name_follows_its_label_and_a_stored_one_does_not(visit, demo):
    page = editing(visit, demo, "labelled", amount=AMOUNT)
    page.get_by_role("button", name="Amount Amount").click()
    field(page, "Label").fill("Total")
    for label in ("Days", "Nights"):
        button(page, "Add a field").click()
        button(page, "Whole number").click()
        if label == "Nights":
            field(page, "Field name").fill("stay")
        field(page, "Label").clear()
        field(page, "Label").press_sequentially(label)
    assert list(saved_fields(page, demo, "labelled")) == ["amount", "days", "stay"]


def test_a_duplicate_name_is_neither_saved_nor_cut_short(visit, demo):
    page = editing(visit, demo, "twins", days=TEXT, other=TEXT)
    page.get_by_role("button", name="other Text").click()
    field(page, "Label").fill("Other")
    field(page, "Field name").clear()
    field(page, "Field name").press_sequentially("days")
    for name in ("Save", "Move Other up"):
        button(page, name).click()
        expect(field(page, "Field name")).to_be_focused()
    expect(field(page, "Field name")).to_have_value("days")
    assert demo.get("/v1/forms/twins").data["version"] == 1
    field(page, "Field name").fill("nights")
    assert list(saved_fields(page, demo, "twins")) == ["days", "nights"]


def test_the_editor_discards_nothing_without_asking(visit, demo):
    lines = {"type": "array", "items": {"type": "object", "properties": {"cost": AMOUNT}}}
    page = editing(visit, demo, "careful", lines=lines, size=TEXT | {"enum": ["S", "M"], "default": "M"})
    page.get_by_role("button", name="lines Table").click()
    expect(button(page, "Remove Amount")).to_be_disabled()
    choose(field(page, "Type"), "List")
    confirm(page, "Cancel")
    page.get_by_role("button", name="size One choice").click()
    field(page, "Options").press("Backspace")
    field(page, "Options").press_sequentially("L")
    field(page, "Options").press("Enter")
    assert saved_fields(page, demo, "careful") == {"lines": lines, "size": TEXT | {"enum": ["S", "L"]}}
