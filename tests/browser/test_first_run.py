"""From an empty folder to a colleague's first approval, with no token typed."""

import os
import re

import pytest
from playwright.sync_api import expect

from tests.browser.desk import act, button, confirm, field, submit
from tests.host.processes import eventually, served
from tests.support.smtp import smtp_server

pytestmark = pytest.mark.browser
PEOPLE = b"Employee ID,Name,Email,Manager\nbea,Bea,bea@example.com,\ncarl,Carl,carl@example.com,bea\n"


def test_an_administrator_sets_up_and_a_colleague_approves(browser, tmp_path):
    def opened(text):
        page = browser.new_context(locale="en-GB", reduced_motion="reduce").new_page()
        page.goto(re.search(r"http://\S+", text)[0])
        return page

    def signed_in(address, about):
        page = opened(eventually(lambda: mails.text_for(address, about)))
        field(page, "Email").fill(address)
        button(page, "Mail me a code").click()
        field(page, "Code").fill(re.search(r"\d{8}", eventually(lambda: mails.text_for(address, "code")))[0])
        button(page, "Sign in").click()
        return page

    with smtp_server() as mails:
        settings = {"SIGNOFF_SMTP_URL": mails.url, "SIGNOFF_MAIL_FROM": "signoff@example.com"}
        with served(tmp_path / "data", env=os.environ | settings) as site:
            admin = opened(eventually(lambda: re.search(r"http\S+/#/setup\S+", site.log.read_text()))[0])
            field(admin, "Your name").fill("Ada")
            field(admin, "Email").fill("ada@example.com")
            button(admin, "Create my account").click()
            button(admin, "Import a file").click()
            admin.locator("input[type=file]").set_input_files(
                {"name": "people.csv", "mimeType": "text/csv", "buffer": PEOPLE}
            )
            confirm(admin, "Import")
            button(admin, "Choose a template").click()
            admin.get_by_role("button", name="Business trip").click()
            confirm(admin, "Create")
            button(admin, "Invite 2 people").click()

            carl = signed_in("carl@example.com", "invited")
            expect(carl.get_by_role("button", name="Account: Carl")).to_be_visible()
            carl.goto(f"{site.url}/#/start/travel")
            for label, text in {
                "Destination": "Leeds",
                "First day": "2030-01-07",
                "Last day": "2030-01-08",
                "Estimated cost": "90",
            }.items():
                field(carl, label).fill(text)
            request = submit(carl)

            bea = signed_in("bea@example.com", "Trip to Leeds")
            act(bea, "Approve")
            assert site.instance(request)["status"] == "approved"
            assert eventually(lambda: mails.text_for("carl@example.com", "Approved: Trip to Leeds"))
            for page in (admin, carl, bea):
                page.context.close()
