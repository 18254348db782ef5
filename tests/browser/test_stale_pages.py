"""A page that was loaded before someone else's change never overwrites it, and keeps what was typed."""

import pytest
from playwright.sync_api import expect

from tests.browser.desk import button, card, confirm, field, lose_reply, row
from tests.support.graphs import one_step

pytestmark = pytest.mark.browser

TEXT = {"type": "string"}


def clash(page):
    button(page, "Save").click()
    notice = page.get_by_role("alert").filter(has_text="someone else changed this")
    expect(notice).to_be_visible()
    return notice


def test_editing_an_email_from_an_older_list_leaves_a_leaver_inactive(visit, demo):
    demo.hire([{"id": "leaver", "name": "Lee Leaver", "roles": ["old-role"]}], [])
    token = demo.credential(user_id="leaver")
    page = visit("/directory?q=leaver")
    expect(row(page, "Lee Leaver")).to_contain_text("Active")
    demo.hire([{"id": "leaver", "name": "Lee Leaver", "active": False, "roles": []}], [])
    button(row(page, "Lee Leaver"), "Edit").click()
    field(page, "Email").fill("lee@example.com")
    field(page, "Roles").press_sequentially("new-role")
    field(page, "Roles").press("Enter")
    expect(clash(page)).to_contain_text("Status, to Inactive")
    with page.expect_request(lambda request: request.method == "PATCH") as sent:
        confirm(page, "Save")
    assert sent.value.post_data_json == {"email": "lee@example.com", "roles": ["new-role"]}
    assert demo.get("/v1/users/leaver").data["email"] == "lee@example.com"
    assert token.get("/v1/me").status == 401


def test_a_lost_reply_is_not_reported_as_someone_else_s_change(visit, demo):
    assert demo.post("/v1/categories", {"name": "lossy"}).data
    page = visit("/definitions/library")
    button(page, "Edit lossy").click()
    field(page, "Name").fill("Arrived")
    lose_reply(page, "**/v1/categories/lossy")
    confirm(page, "Save")
    expect(card(page, "Categories")).to_contain_text("Arrived")


@pytest.mark.parametrize("reloads", [False, True])
def test_saving_an_older_access_tab_keeps_a_newer_denial(visit, demo, reloads):
    name = f"contested-{reloads}"
    demo.publish(one_step("grace"), name)
    route = f"/v1/workflow-definitions/{name}/grants"
    page = visit(f"/definitions/{name}/grants")
    designers = card(page, "Edit and publish")
    button(designers, "Add a rule").click()
    designers.get_by_role("combobox", name="Who").press_sequentially("tom")
    designers.get_by_role("combobox", name="Who").press("Enter")
    expect(designers).to_contain_text("Tom")
    denial = {"right": "START", "subject": "user:alex", "effect": "deny"}
    newer = demo.put(route, {"grants": [*demo.get(route).data["grants"], denial]}).data["grants"]
    if reloads:
        page.reload()
    else:
        clash(page)
    expect(card(page, "Start requests")).to_contain_text("Deny")
    button(page, "Save").click()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    mine = {"right": "DESIGN", "subject": "user:tom", "effect": "allow"}
    assert sorted(map(str, demo.get(route).data["grants"])) == sorted(map(str, [*newer, mine]))


def test_saving_an_older_form_keeps_a_newer_field_and_description(visit, demo):
    assert demo.post("/v1/forms", {"name": "shared", "schema": {"type": "object", "properties": {"a": TEXT}}}).data
    page = visit("/forms/shared")
    field(page, "Title").fill("Mine")
    theirs = {"description": "Theirs", "schema": {"type": "object", "properties": {"a": TEXT, "b": TEXT}}}
    assert demo.put("/v1/forms/shared", theirs).data
    expect(clash(page)).to_contain_text("Description, to Theirs")
    expect(card(page, "Preview").locator("label")).to_have_text(["a", "b"])
    button(page, "Save").click()
    expect(page.get_by_role("heading", name="Mine")).to_be_visible()
    assert demo.get("/v1/forms/shared").data.items() >= theirs.items()


def test_an_older_list_neither_overwrites_nor_deletes_a_changed_record(visit, demo):
    schema = {"type": "object", "properties": {"tag": TEXT, "note": TEXT}}
    assert demo.post("/v1/forms", {"name": "kit", "schema": schema}).data
    assert demo.post("/v1/collections", {"name": "kit", "form": "kit"}).data
    assert demo.post("/v1/collections/kit/records", {"id": "1", "data": {"tag": "Laptop", "note": "Old"}}).data
    route = "/v1/collections/kit/records/1"
    page = visit("/collections/kit")
    button(row(page, "Laptop"), "Edit").click()
    field(page, "note").fill("Mine")
    assert demo.patch(route, {"data": {"tag": "Tablet", "note": "Theirs"}}).data
    expect(clash(page)).to_contain_text("note, to Theirs")
    expect(field(page, "tag")).to_have_value("Tablet")
    confirm(page, "Save")
    assert demo.get(route).data["data"] == {"tag": "Tablet", "note": "Mine"}

    assert demo.patch(route, {"data": {"note": "Keep it"}}).data
    button(row(page, "Tablet"), "Delete").click()
    confirm(page, "Delete")
    expect(page.get_by_text("Someone else has changed this")).to_be_visible()
    expect(row(page, "Tablet")).to_contain_text("Keep it")
