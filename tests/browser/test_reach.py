"""People can reach what is theirs."""

import pytest
from playwright.sync_api import expect

from tests.browser.desk import button, field, pick
from tests.definitions.helpers import grant
from tests.support.graphs import one_step

pytestmark = pytest.mark.browser


def offered(scope, label):
    """Open a picker, and give its options."""
    field(scope, label).click()
    options = field(scope, label).page.locator(".ant-select-dropdown:visible .ant-select-item-option")
    expect(options.first).to_be_visible()
    return options


def test_a_grant_brings_its_menu_entries(visit, demo):
    demo.publish(one_step("grace"), "entitled")
    demo.start({}, "entitled", "alex", title="Under my management")
    page = visit("/todo", "noah")
    entries = page.get_by_role("navigation").get_by_role("link")
    for grants, design, manage in [((), 0, 0), (["DESIGN user:noah"], 1, 0), (["MANAGE user:noah"], 1, 1)]:
        assert grant(demo, "MANAGE user:lina", *grants, definition="entitled").data
        page.reload()
        expect(entries.first).to_be_visible()
        for name, count in {"Processes": design, "Forms": design, "All requests": manage, "Incidents": manage}.items():
            expect(entries.filter(has_text=name)).to_have_count(count)
    entries.filter(has_text="All requests").click()
    pick(page, "Process", "entitled")
    expect(page.get_by_role("link", name="Under my management")).to_be_visible()
    assert grant(demo, "MANAGE user:lina", definition="entitled").data


def test_a_leaver_is_found_for_a_handover_and_in_the_audit_log_but_not_as_a_deputy(visit, demo):
    assert demo.post("/v1/directory/import", {"users": [{"id": "left", "name": "Lee Left", "active": False}]}).data
    page = visit("/audit")
    expect(offered(page, "Who").filter(has_text="Lee Left")).to_contain_text("inactive")
    page = visit("/jobs")
    page.get_by_role("button", name="Hand over").click()
    pick(page.get_by_role("dialog"), "Whose tasks", "Lee Left")
    page = visit("/away", "tom")
    button(page, "Plan time away").click()
    options = offered(page, "Deputy")
    expect(options.filter(has_text="Lee Left").or_(options.filter(has_text="Tom Becker"))).to_have_count(0)
