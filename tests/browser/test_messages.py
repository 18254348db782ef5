"""What goes wrong is told in the reader's language, with labels, titles and names, at the field that is at fault."""

import re
from decimal import Decimal

import pytest
from playwright.sync_api import expect

from tests.browser.designing import create, drawing
from tests.browser.desk import button, field
from tests.support.graphs import Graph, one_step

pytestmark = pytest.mark.browser

GENERATED = "node_1761c01a-5b7e-4c1d-9f00-3a2b1c0d9e8f"
LEAVE = {
    "type": "object",
    "properties": {
        "days": {"type": "number", "multipleOf": Decimal("0.5"), "title": "Days"},
        "cost_centre": {"type": "string", "pattern": "^C[0-9]+$", "title": "Cost centre"},
    },
}


def submit_button(page):
    return page.get_by_role("button", name=re.compile(r"^(Submit|提\s?交)$"))


@pytest.mark.parametrize(
    ("language", "off_step", "off_pattern"),
    [
        ("en", "Days must be a multiple of 0.5, such as 1 or 1.5.", "Cost centre is not written in the form"),
        ("zh", "Days必须是 0.5 的倍数，例如 1或1.5。", "Cost centre的格式不符合要求。"),
    ],
)
def test_a_broken_form_rule_is_told_at_its_field(visit, demo, language, off_step, off_pattern):
    demo.publish(one_step("grace"), f"worded-{language}", schema=LEAVE)
    page = visit(f"/start/worded-{language}", "alex", language=language)
    field(page, "Days").fill("1.3")
    submit_button(page).click()
    expect(page.locator(".mistaken").get_by_role("alert")).to_have_text(off_step)

    # Only the server checks a pattern.
    field(page, "Days").fill("1.5")
    field(page, "Cost centre").fill("sales")
    submit_button(page).click()
    marked = page.locator(".mistaken")
    expect(marked).to_contain_text(off_pattern)
    expect(field(marked, "Cost centre")).to_have_value("sales")
    field(page, "Cost centre").fill("C1")
    expect(marked).to_have_count(0)


def test_a_refusal_of_an_approvers_edit_marks_the_field_behind_the_dialog(visit, demo):
    demo.publish(one_step("grace", fieldPermissions={"cost_centre": "write"}), "worded-edit", schema=LEAVE)
    page = visit(f"/requests/{demo.start({'cost_centre': 'C1'}, 'worded-edit', 'alex')}", "grace")
    field(page, "Cost centre").fill("sales")
    button(page, "Approve").click()
    button(page.get_by_role("dialog"), "Approve").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("Cost centre is not written")
    expect(field(page.locator(".mistaken"), "Cost centre")).to_have_value("sales")


def open_only_problem(visit, demo, code, graph, language, **fields):
    create(demo, code, drawing(graph) if isinstance(graph, Graph) else graph, **fields)
    page = visit(f"/definitions/{code}/design", language=language)
    panel = page.get_by_role("region", name=re.compile("^(Problems|问题)$"))
    panel.get_by_role("button", name=re.compile(r"1 (problem|个问题)")).click()
    panel.get_by_role("listitem").get_by_role("button").first.click()
    return panel


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", "“Skip this step when” is not valid: it ends too early: a value is missing."),
        ("zh", "“满足条件时跳过”有误：内容不完整，末尾缺少一个值。"),
    ],
)
def test_a_syntax_error_names_the_setting_by_its_label(visit, demo, language, words):
    panel = open_only_problem(visit, demo, f"syntax-{language}", one_step("grace", skipWhen="days >"), language)
    expect(panel).to_contain_text(words)
