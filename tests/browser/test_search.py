"""Finding requests, exporting them, and deciding with their amounts in view."""

import re
from datetime import datetime, timedelta
from decimal import Decimal

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.browser.designing import choose
from tests.browser.desk import button, confirm, field, row
from tests.host.processes import eventually, served
from tests.jobs.driving import begin_job
from tests.search.finding import SCHEMA
from tests.support.graphs import one_step

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """An installation of its own, since a year goes by in it."""
    with served(tmp_path_factory.mktemp("search") / "data", "--demo", "--test-clock") as site:
        settings = {
            "title_template": "Buy {item}",
            "summary_fields": ["amount", "vendor"],
            "number_format": "B-{seq:3}",
        }
        site.publish(one_step("lina"), "buying", schema=SCHEMA, settings=settings)
        yield site


def buy(demo, item, amount):
    return demo.start({"item": item, "amount": amount, "vendor": "Acme"}, "buying", "alex")


def test_last_years_archived_purchase_is_found_by_a_word_and_a_quarter_is_exported(visit, demo):
    old = [buy(demo, item, amount) for item, amount in (("Plotter", 25000), ("Stapler", 12), ("Kiln", 40000))]
    ended = datetime.fromisoformat(demo.approve(old[0], "lina")["ended_at"]).date()
    demo.approve(old[1], "lina")
    assert demo.act(old[2], "lina", "reject").data
    demo.pass_minutes(400 * 24 * 60)
    demo.approve(buy(demo, "Lathe", 30000), "lina")
    path = begin_job(demo, "archive")
    eventually(lambda: demo.get(path).data["state"] == "done")

    page = visit("/todo", "alex")
    field(page, "Search requests").fill("PLOTTER")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Buy Plotter").click()
    expect(page.get_by_text("This request is in the archive")).to_be_visible()
    expect(page.get_by_text("25,000")).to_be_visible()
    expect(button(page, "Restore from the archive")).to_be_hidden()
    page.go_back()
    expect(field(page, "Search requests")).to_have_value("PLOTTER")

    page.goto("/#/search")
    button(page, "Approved").click()
    choose(field(page, "Process"), "buying")
    button(page, "More filters").click()
    field(page, "Condition on the fields").fill("amuont > 10000")
    expect(page.get_by_text("amount", exact=False).filter(has_text="mean")).to_be_visible()
    field(page, "Condition on the fields").fill("amount > 10000")
    field(page, "Ended from").fill(str(ended - timedelta(days=45)))
    field(page, "Ended up to").fill(str(ended + timedelta(days=45)))
    expect(page.get_by_role("listitem")).to_have_count(1)
    button(page, "Save this view").click()
    field(page.get_by_role("dialog"), "Name").fill("Large, that quarter")
    confirm(page, "Save")
    page.goto("/#/started")
    page.get_by_role("link", name="Large, that quarter").click()
    expect(field(page, "Condition on the fields")).to_have_value("amount > 10000")
    button(page, "Export").click()
    button(page.get_by_role("dialog"), "Export").click()
    with page.expect_download() as download:
        button(page, "Download").click()
    with download.value.path().open("rb") as file:
        headings, *rows = openpyxl.load_workbook(file).active.values
    assert [(each[0], each[headings.index("amount")]) for each in rows] == [("B-001", 25000)]


def test_the_inbox_and_the_batch_dialog_show_amounts_and_their_sum(visit, demo):
    for item, amount in (("Zinc sheet", Decimal("0.1")), ("Zinc rod", Decimal("1000.2")), ("Copper", 5)):
        buy(demo, item, amount)
    page = visit("/todo", "lina")
    field(page, "Find a task").fill("zinc")
    choose(field(page, "Order"), "Largest amount first")
    expect(page.get_by_role("listitem")).to_have_text([re.compile("Zinc rod.*1,000.2"), re.compile("Zinc sheet")])
    field(page, "Select all").check()
    button(page, "Approve").click()
    expect(page.get_by_role("dialog")).to_contain_text("Amount, sum of 2 1,000.3")
    confirm(page, "Approve")
    assert [task["title"] for task in demo.by("lina").items("/v1/tasks?definition=buying")] == ["Buy Copper"]


def test_the_audit_log_is_searched_by_a_name_and_says_what_changed(visit, demo):
    assert demo.patch("/v1/users/omar", {"manager": "lina"}).data
    page = visit("/audit")
    field(page, "Search").fill("omar update")
    expect(row(page, "Omar").first).to_contain_text(re.compile("Manager Chen Ming.*→ Li Na"))
