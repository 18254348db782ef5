import hashlib
import re
from decimal import Decimal

import pytest
from playwright.sync_api import expect

from tests.browser.designing import choose
from tests.browser.desk import act, button, card, confirm, field, offer, pick, row, submit
from tests.host.processes import signoff
from tests.support.graphs import Graph, one_step

pytestmark = pytest.mark.browser

MARKUP = '<img src=x onerror="document.title=1"><b>{{ 7 * 7 }}</b> @:x {n} | $t'


def test_a_newcomer_approves_a_request_in_three_clicks_and_becomes_someone_else(visit, demo):
    page = visit("/", None)
    page.get_by_role("link", name="Flights to the Berlin summit").click()
    expect(card(page, "Details")).to_contain_text("1,280.90")
    graph = card(page, "Process graph")
    expect(graph.locator(".x6-node", has_text="Manager approval")).to_have_text(re.compile(r"^Manager approval\s*Now$"))
    expect(graph).not_to_contain_text("Otherwise")
    act(page, "Approve")
    expect(card(page, "Progress")).to_contain_text("Li Na 李娜 approved")
    assert demo.instance(re.search(r"requests/(\w+)", page.url)[1])["status"] == "approved"

    page.get_by_role("button", name="Account").click()
    page.get_by_role("button", name="Alex Morgan").click()
    page.get_by_role("link", name="To do").click()
    expect(page.get_by_role("listitem").filter(has_text="Team dinner")).to_contain_text("Returned to you")


def test_a_request_is_started_returned_resubmitted_and_approved_by_different_people(visit, demo):
    alex = visit("/start", "alex")
    alex.get_by_role("link", name="Expense claim").click()
    field(alex, "Purpose").fill("Trade fair stand")
    field(alex, "Amount").fill("5000.01")
    expect(card(alex, "Who will approve")).to_contain_text("Sofia Rossi")
    request = submit(alex)

    lina = visit(f"/tasks/{demo.task_id(request, 'lina')}")
    act(lina, "Return", "Leave out the coffee")

    alex.get_by_role("link", name="To do").click()
    alex.get_by_role("link", name="Trade fair stand").click()
    expect(alex.get_by_role("alert").filter(has_text="returned this request")).to_contain_text("Leave out the coffee")
    field(alex, "Amount").fill("4990.10")
    act(alex, "Resubmit")

    button(lina, "Refresh").click()
    expect(card(lina, "Details")).to_contain_text("4,990.10")
    act(lina, "Approve")
    expect(card(lina, "Progress")).to_contain_text("The request was approved")
    assert demo.instance(request)["data"]["amount"] == Decimal("4990.10")


def test_a_double_click_starts_once_and_approves_once(visit, demo):
    demo.publish(Graph().approval("A", "grace").approval("B", "grace").line(), "twice")
    alex = visit("/start/twice", "alex")
    button(alex, "Submit").dblclick()
    expect(card(alex, "Progress")).to_be_visible()
    [request] = demo.items("/v1/instances?definition=twice")

    grace = visit(f"/requests/{request['id']}", "grace")
    button(offer(grace, "Approve"), "Approve").dblclick()
    expect(card(grace, "Progress")).to_contain_text("Grace Okafor approved")
    assert demo.open_tasks(request["id"]) == ["B:grace"]


def test_markup_in_titles_comments_and_values_shows_as_text(visit, demo):
    schema = {"type": "object", "properties": {"note": {"type": "string", "title": MARKUP}}}
    demo.publish(one_step("omar", title=MARKUP), "markup", schema=schema)
    request = demo.start({"note": MARKUP, MARKUP + "key": [{"a": MARKUP}]}, "markup", "alex", title=MARKUP)
    page = visit("/todo", "omar")
    page.get_by_role("link", name=MARKUP).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(card(page, "Details").get_by_text(MARKUP)).to_have_count(4)
    field(page, "Add a comment").fill(MARKUP)
    button(page, "Send").click()
    expect(card(page, "Progress").get_by_text(MARKUP, exact=True)).to_have_count(2)
    field(offer(page, "Reject"), "Comment").fill("No")
    expect(page.locator("main img, main b, [role=dialog] img")).to_have_count(0)
    assert demo.history(request, "comment.added")[0]["comment"] == MARKUP


def test_a_task_is_lent_shared_transferred_and_recalled(visit, demo):
    demo.publish(Graph().approval("A", "grace").approval("B", "ming").line(), "passing")
    request = demo.start({}, "passing", "alex")
    grace = visit(f"/requests/{request}", "grace")
    for action, label, name, then in [
        ("Copy to", "People", "Noah", ["A:grace"]),
        ("Add signers", "People", "Tom", ["A:tom"]),
        ("Remove signers", None, "Tom Becker", ["A:grace"]),
        ("Ask for an opinion", "Person", "Omar", ["A:omar"]),
    ]:
        dialog = offer(grace, action)
        pick(dialog, label, name) if label else field(dialog, name).check()
        confirm(grace, action)
        assert demo.open_tasks(request) == then

    omar = visit(f"/requests/{request}", "omar")
    act(omar, "Give opinion", "Lawful")
    button(grace, "Refresh").click()
    expect(card(grace, "Progress")).to_contain_text("Lawful")
    pick(offer(grace, "Transfer"), "Person", "Omar")
    confirm(grace, "Transfer")
    button(omar, "Refresh").click()
    expect(button(omar, "Approve")).to_be_visible()
    act(omar, "Approve")
    assert demo.open_tasks(request) == ["B:ming"]
    act(omar, "Recall my approval")
    assert demo.open_tasks(request) == ["A:omar"]
    assert request in [each["id"] for each in demo.by("noah").items("/v1/instances?view=copied")]


def test_a_stale_page_says_why_it_was_refused_and_then_catches_up(visit, demo):
    demo.publish(one_step("grace,ming"), "race")
    request = demo.start({}, "race", "alex")
    page = visit(f"/tasks/{demo.task_id(request, 'grace')}", "grace")
    act(page, "Claim")
    assert demo.open_tasks(request) == ["A:grace"]
    act(page, "Release")
    dialog = offer(page, "Reject")
    field(dialog, "Comment").fill("Too dear")
    demo.approve(request, "ming")
    button(dialog, "Reject").click()
    expect(dialog.get_by_role("alert")).to_contain_text("closed")
    expect(field(dialog, "Comment")).to_have_value("Too dear")
    confirm(page, "Cancel")
    expect(page.get_by_text("This task no longer needs you.")).to_be_visible()


def test_a_starter_urges_and_withdraws_and_a_manager_reassigns_moves_and_cancels(visit, demo):
    demo.publish(one_step("grace", title="Old name"), "managed")
    own, other = (demo.start({"why": "Rent"}, "managed", "alex") for _ in range(2))
    demo.publish(Graph().approval("A2", "grace", title="New name").line(), "managed", "v2")
    alex = visit(f"/requests/{own}", "alex")
    act(alex, "Send a reminder")
    expect(card(alex, "Progress")).to_contain_text("Alex Morgan reminded Grace Okafor")
    offer(alex, "Withdraw")
    confirm(alex, "Withdraw")
    button(alex, "Start one like this").click()
    expect(field(alex, "Value")).to_have_value("Rent")

    lina = visit(f"/requests/{other}")
    pick(offer(lina, "Reassign"), "Person", "Omar")
    confirm(lina, "Reassign")
    dialog = offer(lina, "Move to another version")
    pick(dialog, "To version", "v2")
    choose(dialog.get_by_role("combobox", name="Old name"), "New name")
    button(dialog, "Check").click()
    expect(dialog).to_contain_text("Nothing has changed yet")
    assert demo.open_tasks(other) == ["A:omar"]
    confirm(lina, "Move")
    assert demo.open_tasks(other) == ["A2:omar"]
    offer(lina, "Cancel request")
    confirm(lina, "Cancel request")
    assert [demo.instance(each)["status"] for each in (own, other)] == ["cancelled", "cancelled"]


def test_starters_and_approvers_choose_the_people_of_later_steps(visit, demo):
    graph = Graph().approval("A", "starter-choice", title="Check").approval("B", "approver-choice", title="Sign")
    demo.publish(graph.line(), "chosen")
    alex = visit("/start/chosen", "alex")
    button(alex, "Submit").click()
    expect(alex.locator(".ant-alert-error")).to_contain_text("Choose who should handle “Check”")
    pick(alex, "People for “Check”", "Grace")
    request = submit(alex)
    grace = visit(f"/requests/{request}", "grace")
    pick(offer(grace, "Approve"), "People for “Sign”", "Omar")
    confirm(grace, "Approve")
    assert demo.open_tasks(request) == ["B:omar"]


def test_a_batch_approves_what_it_can_and_names_the_rest(visit, demo):
    demo.publish(one_step("jing"), "easy")
    demo.publish(one_step("jing", commentRequired=True), "strict")
    titles = {"Batch one": "easy", "Batch two": "easy", "Batch three": "strict"}
    requests = [demo.start({}, definition, "alex", title=title) for title, definition in titles.items()]
    page = visit("/todo", "jing")
    for title in titles:
        field(page, f"Select {title}").check()
    button(page, "Approve").click()
    confirm(page, "Approve")
    expect(page.get_by_role("alert").filter(has_text="Batch three")).to_contain_text("requires a comment")
    assert [demo.instance(each)["status"] for each in requests] == ["approved", "approved", "running"]


def test_the_page_shows_the_change_that_voided_approvals(visit, demo):
    graph = Graph().approval("A", "grace").approval("B", "omar", fieldPermissions={"amount": "write"}).line()
    schema = {"type": "object", "properties": {"amount": {"type": "number", "title": "Amount"}}}
    demo.publish(graph, "bound", schema=schema, settings={"material_fields": ["amount"]})
    request = demo.start({"amount": 1000}, "bound", "alex")
    demo.approve(request, "grace")
    demo.approve(request, "omar", data={"amount": 9000})
    notice = visit(f"/requests/{request}", "grace").get_by_role("alert").filter(has_text="approvals are void")
    expect(notice).to_contain_text(re.compile(r"Amount\s*1,000\s*→\s*9,000"))


def test_attachments_and_evidence_come_back_intact(visit, demo, tmp_path):
    demo.publish(one_step("grace"), "papers")
    receipt = tmp_path / "发票 1.html"
    receipt.write_bytes(bytes(range(256)))
    page = visit("/start/papers", "alex")
    with page.expect_file_chooser() as chooser:
        button(page, "Attach files").click()
    chooser.value.set_files(receipt)
    request = submit(page)
    assert demo.history(request, "attachment.added")[0]["sha256"] == hashlib.sha256(receipt.read_bytes()).hexdigest()

    with page.expect_download() as download:
        page.get_by_role("button", name=receipt.name, exact=True).click()
    assert download.value.path().read_bytes() == receipt.read_bytes()
    with page.expect_download() as download:
        button(page, "Download evidence").click()
    key = demo.items("/v1/evidence-keys")[0]["fingerprint"]
    assert signoff("verify", download.value.path(), "--key", key).returncode == 0
    with page.expect_popup() as printable:
        button(page, "Printable page").click()
    expect(printable.value.locator("body")).to_contain_text(request)


def test_an_out_of_office_rule_sends_new_tasks_to_the_deputy_until_it_is_ended(visit, demo):
    demo.publish(one_step("tom"), "holiday")
    page = visit("/away", "tom")
    button(page, "Plan time away").click()
    pick(page, "Deputy", "Omar")
    field(page, "Until").fill("2999-01-01T09:00")
    pick(page, "Processes", "holiday")
    confirm(page, "Save")
    assert demo.open_tasks(demo.start({}, "holiday", "alex")) == ["A:omar"]
    button(row(page, "Omar Haddad"), "End").click()
    confirm(page, "End")
    expect(page.get_by_text("No time away is planned")).to_be_visible()
    assert demo.open_tasks(demo.start({}, "holiday", "alex")) == ["A:tom"]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_request_is_approved_by_keyboard_at_phone_width(visit, demo, language):
    approve = {"en": "Approve", "zh": "同意"}[language]
    demo.publish(one_step("sofia"), f"keys-{language}")
    request = demo.start({"long": "x" * 300}, f"keys-{language}", "alex", title=f"Keys {language}")
    page = visit("/todo", "sofia", phone=True, language=language)

    def press(target):
        expect(target).to_be_visible()
        for _ in range(60):
            if target.evaluate("element => element === document.activeElement"):
                return page.keyboard.press("Enter")
            page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {target}")

    press(page.get_by_role("link", name=f"Keys {language}"))
    press(button(page, approve))
    expect(page.get_by_role("dialog").get_by_role("textbox")).to_be_focused()
    press(button(page.get_by_role("dialog"), approve))
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert demo.instance(request)["status"] == "approved"
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.go_back()
    done, verdict = {"en": ("Done", "You approved"), "zh": ("已办", "我已同意")}[language]
    page.get_by_role("navigation").get_by_role("link", name=done).click()
    expect(page.get_by_role("listitem").filter(has_text=f"Keys {language}")).to_contain_text(verdict)
