"""The desk says what happened, and who did it."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.desk import button, card, field
from tests.host.processes import eventually
from tests.support.graphs import Graph, one_step

pytestmark = pytest.mark.browser

AMOUNT = {"type": "object", "required": ["amount"], "properties": {"amount": {"type": "number", "title": "Amount"}}}


def entry(page, title):
    return page.get_by_role("listitem").filter(has_text=title)


@pytest.mark.parametrize("position", ["before", "after"])
def test_an_added_signer_s_rejection_is_told_once_and_as_his(visit, demo, position):
    name = f"signer-rejects-{position}"
    demo.publish(one_step("grace"), name)
    request = demo.start({}, name, "alex", title=name)
    assert demo.act(request, "grace", "add-signers", users=["tom"], position=position).data
    assert demo.act(request, "tom", "reject", comment="Over budget").data
    page = visit(f"/requests/{request}", "grace")
    timeline = card(page, "Progress")
    expect(timeline.get_by_text("Tom Becker rejected")).to_have_count(1)
    expect(timeline.get_by_text("Over budget")).to_have_count(1)
    expect(timeline).not_to_contain_text("Grace Okafor rejected")
    page.get_by_role("link", name="Done").click()
    expect(entry(page, name)).to_contain_text("Tom Becker rejected")


def test_an_approval_that_waited_for_a_signer_is_told_once(visit, demo):
    demo.publish(one_step("grace"), "signer-approves")
    request = demo.start({}, "signer-approves", "alex")
    assert demo.act(request, "grace", "add-signers", users=["tom"], position="after").data
    demo.approve(request, "tom")
    told = card(visit(f"/requests/{request}", "alex"), "Progress").get_by_text(re.compile(r"(Okafor|Becker) approved"))
    expect(told).to_have_text(["Grace Okafor approved, and added Tom Becker to sign next", "Tom Becker approved"])


def test_who_will_approve_groups_parallel_steps_and_leaves_out_copies(visit, demo):
    graph = Graph().parallel("fork", "join").approval("A", "grace").approval("B", "omar").approval("C", "ming")
    graph.node("note", "cc", recipients=["user:noah"])
    demo.publish(graph.chain("start", "fork", "A", "join", "C", "note", "end").chain("fork", "B", "join"), "forked")
    route = card(visit("/start/forked", "alex"), "Who will approve")
    together = route.get_by_role("group", name="At the same time")
    expect(together.get_by_role("list")).to_contain_text(["Grace Okafor", "Omar Haddad"])
    expect(route).to_contain_text("Ming")
    expect(together).not_to_contain_text("Ming")
    expect(route).not_to_contain_text("Noah")


def test_a_route_is_never_shown_beside_another_input(visit, demo):
    graph = Graph().node("G", "condition").approval("A", "grace").approval("B", "omar").chain("start", "G", "A", "end")
    demo.publish(graph.edge("G", "B", condition="amount > 100", order=1).edge("B", "end"), "routed", schema=AMOUNT)
    page, held = visit("/start/routed", "alex"), []
    route = card(page, "Who will approve")
    field(page, "Amount").fill("5")
    expect(route).to_contain_text("Grace Okafor")
    page.route("**/preview", lambda call: held.append(call))
    field(page, "Amount").fill("500")
    assert "Grace" not in route.inner_text()
    call = eventually(lambda: page.title() is not None and held).pop()
    assert "Grace" not in route.inner_text()
    call.continue_()
    expect(route).to_contain_text("Omar Haddad")


def test_a_correction_shows_the_old_value(visit, demo):
    demo.publish(one_step("grace", fieldPermissions={"amount": "write"}), "corrected", schema=AMOUNT)
    request = demo.start({"amount": 120}, "corrected", "alex")
    demo.approve(request, "grace", data={"amount": 95})
    timeline = card(visit(f"/requests/{request}", "alex"), "Progress")
    expect(timeline).to_contain_text(re.compile(r"Amount\s*120\s*→\s*95"))


def test_a_returned_request_says_so(visit, demo):
    demo.publish(one_step("grace"), "sent-back")
    request = demo.start({}, "sent-back", "alex", title="Sent back")
    assert demo.act(request, "grace", "return", target="start").data
    listed = entry(visit("/started", "alex"), "Sent back")
    expect(listed).to_contain_text(re.compile("Returned.*To be edited and resubmitted"))
    expect(listed).not_to_contain_text("Waiting for")


def test_a_task_that_waits_for_an_opinion_is_listed(visit, demo):
    demo.publish(one_step("grace"), "lent")
    request = demo.start({}, "lent", "alex", title="Lent out")
    assert demo.act(request, "grace", "delegate", user="omar").data
    page = visit("/todo", "grace")
    button(page, "Waiting for others").click()
    expect(entry(page, "Lent out")).to_be_visible()
    expect(page.get_by_role("checkbox")).to_have_count(0)


@pytest.mark.parametrize("pressed", ["Refresh", "Approve"])
def test_a_phone_catches_up_with_a_withdrawal(visit, demo, pressed):
    demo.publish(one_step("grace"), f"withdrawn-{pressed.lower()}")
    request = demo.start({}, f"withdrawn-{pressed.lower()}", "alex")
    page = visit(f"/requests/{request}", "grace", phone=True)
    expect(button(page, "Approve")).to_be_visible()
    assert demo.by("alex").post(f"/v1/instances/{request}/withdraw", {}).data
    button(page, pressed).click()
    expect(card(page, "Progress")).to_contain_text("withdrew the request")
    expect(button(page, "Approve")).to_have_count(0)
