"""Unsaved changes, two people on one draft, and replies that never arrive."""

import pytest
from playwright.sync_api import expect

from tests.browser.designing import Designer, drawing, stored, stored_data
from tests.support.graphs import Graph

pytestmark = pytest.mark.browser


def two_steps(first="sofia", second="omar"):
    return drawing(Graph().approval("first", first).approval("second", second).line())


def shared(visit, demo, code):
    """Lina has the designer open on a process that Omar may edit too."""
    designer = Designer.on(visit, demo, code, two_steps())
    grants = [{"right": "MANAGE", "subject": "user:lina,omar"}]
    assert demo.put(f"/v1/workflow-definitions/{code}/grants", {"grants": grants}).data
    return designer


def omar_saves(demo, code, **rules):
    assert demo.by("omar").put(f"/workflow-definitions/{code}", {"definitionJson": two_steps(**rules)}).data


def retitle(designer, old, new):
    designer.node(old).click()
    designer.field("Title").fill(new)


def titles_and_rules(demo, code):
    data = stored_data(demo, code)
    return [(data[node]["title"], data[node]["assigneeRule"]) for node in ("first", "second")]


def expect_saved(designer):
    expect(designer.page.get_by_text("Unsaved changes", exact=True)).to_be_hidden()


def test_leaving_with_unsaved_changes_asks_first(visit, demo):
    designer = Designer.on(visit, demo, "unsaved", two_steps())
    designer.button("Timer").click()
    designer.page.get_by_role("link", name="Back").click()
    designer.button("Cancel").click()
    expect(designer.node("Timer")).to_be_visible()
    designer.save()
    designer.page.get_by_role("link", name="Back").click()
    expect(designer.page.get_by_role("tab", name="Versions")).to_be_visible()


def test_unsaved_changes_outlive_a_reload_and_are_merged_with_another_step(visit, demo):
    designer = shared(visit, demo, "merged")
    retitle(designer, "first", "Mine")
    omar_saves(demo, "merged", second="grace")
    designer.page.on("dialog", lambda question: question.accept())
    designer.page.reload()
    expect(designer.node("Mine")).to_be_visible()
    designer.button("Save").click()
    expect(designer.page.get_by_role("alert").filter(has_text="Changed by Omar")).to_contain_text("“second” Approvers")
    expect_saved(designer)
    assert titles_and_rules(demo, "merged") == [("Mine", "user:sofia"), ("second", "user:grace")]
    expect(designer.button("Undo")).to_be_disabled()


def clashing(visit, demo, code):
    designer = shared(visit, demo, code)
    retitle(designer, "first", "Mine")
    omar_saves(demo, code, first="grace", second="grace")
    designer.button("Save").click()
    dialog = designer.page.get_by_role("dialog")
    expect(dialog).to_contain_text("Changed by Omar")
    expect(dialog.get_by_role("listitem").filter(has_text="Clashes with yours")).to_contain_text("“first” Approvers")
    assert titles_and_rules(demo, code) == [("first", "user:grace"), ("second", "user:grace")]
    return designer


def test_a_clash_says_who_changed_what_and_mine_can_be_saved_as_a_copy(visit, demo):
    designer = clashing(visit, demo, "clash")
    designer.button("Save mine as a copy").click()
    expect(designer.page.get_by_role("heading", level=1)).to_have_text("clash (copy)")
    assert titles_and_rules(demo, "clash-copy") == [("Mine", "user:sofia"), ("second", "user:omar")]
    assert titles_and_rules(demo, "clash") == [("first", "user:grace"), ("second", "user:grace")]


def test_keeping_mine_in_a_clash_keeps_their_other_changes(visit, demo):
    designer = clashing(visit, demo, "kept-mine")
    designer.button("Keep mine").click()
    expect_saved(designer)
    assert titles_and_rules(demo, "kept-mine") == [("Mine", "user:sofia"), ("second", "user:grace")]


def test_a_lost_reply_is_not_taken_for_someone_elses_change_and_hides_none(visit, demo):
    designer = shared(visit, demo, "lost")
    page = designer.page

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    def save_unanswered():
        page.route("**/workflow-definitions/*", lose_the_reply)
        designer.button("Save").click()
        expect(page.locator(".ant-message-error")).to_be_visible()
        page.unroute("**/workflow-definitions/*")
        expect(page.locator(".ant-message-error")).to_be_hidden()

    retitle(designer, "first", "Once")
    save_unanswered()
    retitle(designer, "Once", "Twice")
    designer.button("Save").click()
    expect_saved(designer)
    expect(page.get_by_text("Changed by")).to_have_count(0)

    retitle(designer, "Twice", "first")
    save_unanswered()
    omar_saves(demo, "lost", second="grace")
    retitle(designer, "first", "Last")
    designer.button("Save").click()
    expect_saved(designer)
    assert titles_and_rules(demo, "lost") == [("Last", "user:sofia"), ("second", "user:grace")]


def test_publishing_stops_at_changes_that_the_publisher_has_not_seen(visit, demo):
    designer = shared(visit, demo, "unseen")
    designer.expect_sound()
    omar_saves(demo, "unseen", second="grace")
    designer.button("Publish").click()
    designer.page.get_by_role("dialog").get_by_role("button", name="Publish").click()
    expect(designer.page.get_by_text("Nothing was published")).to_be_visible()
    expect(designer.node("second")).to_contain_text("Grace")
    assert stored(demo, "unseen")["version"] == 0


def test_a_save_after_someone_published_opens_a_draft_that_can_be_compared_with_the_live_version(visit, demo):
    designer = shared(visit, demo, "compared")
    assert demo.by("omar").post("/workflow-definitions/compared/publish", {}).data
    designer.button("Timer").click()
    designer.button("Save").click()
    expect(designer.page.get_by_text("Version 1 was published")).to_be_visible()
    expect_saved(designer)
    designer.button("Compare").click()
    added = designer.page.get_by_role("listitem").filter(has_text="Added").first
    expect(added).to_contain_text("Timer")

    page = visit("/definitions/compared")
    page.get_by_role("tab", name="Versions").click()
    page.get_by_role("button", name="The draft").click()
    expect(page.get_by_role("listitem").filter(has_text="Added").first).to_contain_text("Timer")
