"""Calendars, due times and notification settings."""

import pytest
from playwright.sync_api import expect

from tests.browser.desk import button, confirm, field, row
from tests.support.graphs import one_step

pytestmark = pytest.mark.browser


def test_a_calendar_keeps_what_was_typed_after_a_mistake(visit, demo):
    page = visit("/calendars")
    button(page, "New calendar").click()
    for label, text in {
        "Name": "beijing",
        "Public holidays of": "cn",
        "Monday": "9:00 – 12:00，13:00-18:00",
        "Friday": "nine",
    }.items():
        field(page, label).fill(text)
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_contain_text("such as 09:00-17:00")
    field(page, "Friday").fill("")
    confirm(page, "Save")
    expect(row(page, "beijing")).to_contain_text("CN")
    hours = demo.get("/v1/calendars/beijing").data["hours"]
    assert (hours["mon"], "fri" in hours) == (["09:00-12:00", "13:00-18:00"], False)


def test_the_inbox_shows_when_a_task_is_due(visit, demo):
    demo.publish(one_step("tom", timeoutMinutes="900 days"), "due-soon")
    demo.start(definition="due-soon", starter="alex", title="Has a deadline")
    expect(visit("/todo?sort=due", "tom").get_by_role("listitem").filter(has_text="Has a deadline")).to_contain_text(
        "Due "
    )


def test_an_administrator_connects_slack_and_a_person_turns_it_off(visit, demo):
    page = visit("/chat")
    button(page, "Connect").first.click()
    expect(page.get_by_role("dialog")).to_contain_text(f"{demo.url}/v1/chat/slack/callbacks/")
    for label, text in {
        "Bot token": "xoxb-1 ",
        "Signing secret": "s",
        "Base address of the API": "https://127.0.0.1:1",
    }.items():
        field(page, label).fill(text)
    button(page.get_by_role("dialog"), "Connect").click()
    expect(page.get_by_text("Connected to 127.0.0.1")).to_be_visible()
    own = visit("/notifications", "fang")
    with own.expect_response(lambda reply: reply.request.method == "PUT"):
        field(own, "Slack").click()
    assert "slack" not in demo.by("fang").get("/v1/notifications/preferences").data["channels"]
    button(page, "Disconnect").click()
    confirm(page, "Disconnect")
    expect(page.get_by_text("Connected to")).to_have_count(0)
