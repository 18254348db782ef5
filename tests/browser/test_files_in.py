"""Bringing models and people in from files."""

import pytest
from playwright.sync_api import expect

from tests.browser.designing import choose, stored
from tests.browser.desk import button, confirm

pytestmark = pytest.mark.browser

MODEL = """<?xml version="1.0" encoding="GBK"?>
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="asks" name="请假" isExecutable="true">
<startEvent id="s"/><userTask id="t" name="经理审批"/><endEvent id="e"/>
<sequenceFlow id="a" sourceRef="s" targetRef="t"/><sequenceFlow id="b" sourceRef="t" targetRef="e"/>
</process></definitions>"""


def upload(page, name, content):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def test_a_gbk_model_asks_who_approves_beside_its_drawing(visit, demo):
    page = visit("/definitions/import")
    upload(page, "leave.bpmn", MODEL.encode("gbk"))
    expect(page.get_by_role("group", name="Process graph")).to_contain_text("经理审批")
    expect(button(page, "Import")).to_be_hidden()
    question = page.get_by_role("form", name="What the model does not say").get_by_role("group", name="经理审批")
    choose(question.get_by_role("combobox").first, "Role")
    choose(question.get_by_role("combobox", name="Who"), "finance")
    button(page, "Use these answers").click()
    expect(button(page, "Import")).to_be_enabled()
    button(page, "Import").click()
    page.wait_for_url("**/design")
    design = stored(demo, "asks")
    assert (design["name"], "role:finance" in str(design["definitionJson"])) == ("请假", True)


def test_a_file_of_people_is_explained_rehearsed_and_imported(visit, demo):
    page = visit("/directory")
    button(page, "Import a file").click()
    dialog = page.get_by_role("dialog")
    upload(page, "teams.csv", "id;name;HR activity\nfiled;Zoë Filed;left".encode("utf-16"))
    expect(dialog.get_by_role("alert")).to_contain_text("could list people or departments")
    dialog.get_by_label("People").check()
    expect(dialog.get_by_role("alert")).to_contain_text("may say who has left")
    expect(button(dialog, "Import")).to_be_disabled()
    choose(dialog.get_by_label("HR activity"), "Status")
    expect(dialog.get_by_role("alert")).to_contain_text("People: 1 new, 0 changed")
    assert demo.get("/v1/users/filed").status == 404
    confirm(page, "Import")
    expect(page.get_by_text("Zoë Filed")).to_be_visible()
    assert demo.get("/v1/users/filed").data["active"] is False
