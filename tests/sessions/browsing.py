"""A browser, as far as the API can tell, and the mail that reaches it."""

import email
import email.policy
import re

from tests.support.site import Caller


class Browser(Caller):
    def __init__(self, site):
        super().__init__(site.host, None)
        self.cookie = ""

    def request(self, method, path, body=None, *, key=None, headers=None):
        usual = {"Cookie": self.cookie or None, "Sec-Fetch-Site": "same-origin"}
        answer = super().request(method, path, body, key=key, headers=usual | (headers or {}))
        self.cookie = answer.headers.get("set-cookie", self.cookie).partition(";")[0]
        return answer

    @property
    def person(self):
        answer = self.get("/v1/me")
        return answer.data["user"]["id"] if answer.status == 200 else answer.status


def signed_in(site, user, *permissions):
    browser, token = Browser(site), site.credential(*permissions, user_id=user).token
    assert browser.post("/v1/sessions", headers={"Authorization": f"Bearer {token}"}).data
    return browser


def take_mails(folder):
    files = sorted((folder / "mail").glob("*.eml"))
    mails = [email.message_from_bytes(file.read_bytes(), policy=email.policy.default) for file in files]
    for file in files:
        file.unlink()
    return mails


def code_in(mail):
    return re.search(r"\b\d{8}\b", mail.get_body(["plain"]).get_content())[0]
