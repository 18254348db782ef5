"""Files in a form, on a request's page and in a preview."""

import base64
import re

import pytest
from playwright.sync_api import expect

from tests.browser.desk import act, button, card, confirm, submit
from tests.browser.test_forms import form
from tests.support.graphs import Graph, one_step

pytestmark = pytest.mark.browser

SCHEMA = form("receipt", receipt={"type": "string", "format": "attachment", "title": "Receipt"})
PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)
SVG = b'<svg xmlns="http://www.w3.org/2000/svg" onload="reportError(new Error(`ran`))"/>'
# Two pages, a red one and a blue one, and a script that asks to run on opening.
PDF = b"""%PDF-1.4
1 0 obj <</Type/Catalog /Pages 2 0 R /OpenAction <</S/JavaScript /JS (app.alert(1))>> >> endobj
2 0 obj <</Type/Pages /Kids [3 0 R 4 0 R] /Count 2 /MediaBox [0 0 100 100]>> endobj
3 0 obj <</Type/Page /Parent 2 0 R /Contents 5 0 R>> endobj
4 0 obj <</Type/Page /Parent 2 0 R /Contents 6 0 R>> endobj
5 0 obj <</Length 25>> stream
1 0 0 rg 0 0 100 100 re f
endstream endobj
6 0 obj <</Length 25>> stream
0 0 1 rg 0 0 100 100 re f
endstream endobj
trailer <</Root 1 0 R>>
%%EOF"""
COLOUR = "canvas => [...canvas.getContext('2d').getImageData(50, 50, 1, 1).data]"


def attach(page, label, **files):
    """A keyword's underscore stands for the dot of a file's name."""
    with page.expect_file_chooser() as chooser:
        button(page, label).click()
    picked = [{"name": name.replace("_", "."), "mimeType": "image/png", "buffer": each} for name, each in files.items()]
    chooser.value.set_files(picked)


def names(demo, request):
    return [(each["name"], each["field"]) for each in demo.items(f"/v1/instances/{request}/attachments")]


def test_a_request_that_is_approved_at_once_has_its_required_receipt(visit, demo):
    demo.publish(Graph().line(), "instant", schema=SCHEMA)
    page = visit("/start/instant", "alex")
    button(page, "Submit").click()
    expect(page.get_by_role("group", name="Receipt").get_by_role("alert")).to_have_text("Fill this in")
    attach(page, "Choose a file", taxi_png=PNG)
    expect(button(page, "taxi.png")).to_be_visible()
    page.reload()
    expect(page.get_by_role("group", name="Receipt")).to_contain_text("taxi.png")
    attach(page, "Attach files", map_pdf=PDF)
    request = submit(page)
    assert demo.instance(request)["status"] == "approved"
    assert names(demo, request) == [("taxi.png", "receipt"), ("map.pdf", None)]
    expect(button(card(page, "Details"), "taxi.png")).to_be_visible()


def test_a_failed_upload_stops_the_start_until_it_is_tried_again(visit, demo):
    demo.publish(one_step("grace"), "flaky")
    page = visit("/start/flaky", "alex")
    page.route("**/_blobs/**", lambda route: route.abort(), times=1)
    attach(page, "Attach files", taxi_png=PNG)
    expect(page.get_by_role("alert")).to_contain_text("taxi.png was not uploaded")
    button(page, "Submit").click()
    expect(page.locator("input[type=file]")).to_be_focused()
    assert demo.items("/v1/instances?definition=flaky") == []
    button(page, "Try again").click()
    assert names(demo, submit(page)) == [("taxi.png", None)]


def test_images_and_pdfs_are_previewed_and_nothing_else_is(visit, demo):
    demo.publish(one_step("grace"), "previewed")
    page = visit("/start/previewed", "alex")
    attach(page, "Attach files", photo_png=PNG, invoice_pdf=PDF, drawing_png=SVG, torn_pdf=PDF[:9])
    page = visit(f"/requests/{submit(page)}", "grace")
    dialog = page.get_by_role("dialog")

    button(page, "Preview photo.png").click()
    expect(dialog.get_by_role("img", name="photo.png")).to_have_js_property("naturalWidth", 1)
    button(dialog, "Close").click()
    button(page, "Preview invoice.pdf").click()
    assert dialog.get_by_role("img", name="Page 1 of 2").evaluate(COLOUR) == [255, 0, 0, 255]
    button(dialog, "Next").click()
    assert dialog.get_by_role("img", name="Page 2 of 2").evaluate(COLOUR) == [0, 0, 255, 255]
    for name in ("drawing.png", "torn.pdf"):
        button(dialog, "Close").click()
        button(page, f"Preview {name}").click()
        expect(dialog).to_contain_text("This file cannot be previewed")


def test_the_uploader_removes_a_wrong_file_until_someone_approves(visit, demo):
    demo.publish(Graph().approval("A", "grace").approval("B", "omar").line(), "mistaken")
    request = demo.start({}, "mistaken", "alex")
    page = visit(f"/requests/{request}", "alex")
    attach(page, "Attach files", wrong_png=PNG, right_pdf=PDF)
    button(page, "Remove wrong.png").click()
    confirm(page, "Remove")
    expect(card(page, "Progress")).to_contain_text(re.compile("attached wrong.png.*removed wrong.png"))
    expect(card(page, "Attachments")).not_to_contain_text("wrong.png")
    act(visit(f"/requests/{request}", "grace"), "Approve")
    page.reload()
    expect(button(page, "right.pdf")).to_be_visible()
    expect(button(page, "Remove right.pdf")).to_have_count(0)


def test_a_hidden_receipt_is_not_named_on_the_page(visit, demo):
    demo.publish(one_step("grace", fieldPermissions={"receipt": "hidden"}), "discreet", schema=SCHEMA)
    page = visit("/start/discreet", "alex")
    attach(page, "Choose a file", clinic_png=PNG)
    page = visit(f"/requests/{submit(page)}", "grace")
    expect(card(page, "Progress")).to_contain_text("attached a file that is hidden from you")
    expect(page.locator("body")).not_to_contain_text("clinic")
