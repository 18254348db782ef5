"""A mail's link, opened by someone who must first sign in at an identity provider."""

import base64
import hashlib
import json
import os
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from playwright.sync_api import expect

from tests.browser.desk import act, button
from tests.host.processes import served
from tests.support.graphs import one_step

pytestmark = pytest.mark.browser

KEY = ec.generate_private_key(ec.SECP256R1())


class Provider(BaseHTTPRequestHandler):
    """Signs `ann` in at once, and gives tokens only for the verifier that fits the challenge."""

    def do_GET(self):
        url, asked = self.server.url, urlsplit(self.path)
        if asked.path == "/authorize":
            self.server.asked = query = dict(parse_qsl(asked.query))
            self.answer(302, {}, f"{query['redirect_uri']}?{urlencode({'code': 'once', 'state': query['state']})}")
        elif asked.path == "/keys":
            public = jwt.get_algorithm_by_name("ES256").to_jwk(KEY.public_key(), as_dict=True)
            self.answer(200, {"keys": [public | {"kid": "1"}]})
        else:
            endpoints = {"authorization_endpoint": f"{url}/authorize", "token_endpoint": f"{url}/token"}
            self.answer(200, {"issuer": url, "jwks_uri": f"{url}/keys", **endpoints})

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        digest = hashlib.sha256(form["code_verifier"].encode()).digest()
        if base64.urlsafe_b64encode(digest).rstrip(b"=").decode() != self.server.asked["code_challenge"]:
            return self.answer(400, {"error": "invalid_grant"})
        claims = {"iss": self.server.url, "sub": "ann", "exp": int(time.time()) + 600}
        audiences = {"access_token": "signoff", "id_token": "console"}
        tokens = {kind: jwt.encode(claims | {"aud": to}, KEY, "ES256", {"kid": "1"}) for kind, to in audiences.items()}
        return self.answer(200, {"token_type": "Bearer", "expires_in": 600, **tokens})

    def answer(self, status, body, location=""):
        self.send_response(status)
        self.send_header("Location", location)
        self.send_header("Content-Type", "application/json")
        self.send_header("Access-Control-Allow-Origin", "*")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def provider():
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_mail_link_opens_its_task_after_a_sign_in_with_pkce_or_a_token(browser, provider, tmp_path):
    issuers = [{"issuer": provider.url, "audience": "signoff", "namespace": "default", "client_id": "console"}]
    settings = os.environ | {"SIGNOFF_OIDC_ISSUERS": json.dumps(issuers)}
    with served(tmp_path / "data", env=settings) as site, browser.new_context(locale="en-GB") as window:
        site.hire().publish(one_step("ann"))
        request = site.start(title="New chairs")
        page = window.new_page()
        page.goto(f"{site.url}/#/tasks/{site.task_id(request, 'ann')}")
        page.get_by_role("button", name="Continue with").click()
        expect(page.get_by_role("heading", name="New chairs")).to_be_visible()
        assert provider.asked["code_challenge_method"] == "S256"
        assert "code=" not in page.url

        page.reload()
        act(page, "Approve")
        assert site.history(request, "task.approved")[0]["actor"] == "ann"

        page.get_by_role("button", name="Account").click()
        button(page, "Sign out").click()
        expect(page.get_by_role("button", name="Continue with")).to_be_visible()
        page.reload()
        expect(page.get_by_role("button", name="Continue with")).to_be_visible()

        page.get_by_label("Access token").fill("wrong")
        button(page, "Sign in").click()
        expect(page.get_by_role("alert")).to_be_visible()
        page.get_by_label("Access token").fill(site.token)
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="New chairs")).to_be_visible()
