"""Stand-ins for Slack and Feishu on loopback. The vendors' SDKs check what they are sent, and what they send."""

import base64
import hashlib
import json
import os
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from threading import Event, Thread
from typing import ClassVar
from urllib.parse import parse_qs, urlencode

from cryptography.hazmat.primitives import ciphers, padding
from slack_sdk.models.blocks import Block
from slack_sdk.signature import SignatureVerifier

from tests.support.site import Caller


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body, fake = self.rfile.read(int(self.headers["Content-Length"])), self.server
        fake.calls.append(self.path)
        while fake.hangs and not fake.closing.wait(0.02):
            pass
        status, headers, reply = fake.faults.pop(0) if fake.faults else (200, {}, fake.answer(self.path, body))
        content = json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_PATCH = do_POST  # noqa: N815

    def log_message(self, *_):
        pass


class Workspace(ThreadingHTTPServer):
    """`cards` has each message as it stands now. A person's account is their id in capitals."""

    def __init__(self, site):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.site, self.cards, self.calls, self.faults, self.hangs = site, {}, [], [], False
        self.closing, self.numbers, self.url = Event(), count(1), f"http://127.0.0.1:{self.server_port}"
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        self.path = site.put(f"/v1/chat/{self.name}", {"url": self.url, **self.settings}).data["callback_path"]

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def card_of(self, user):
        self.site.settle()
        return [reference for reference, (account, _) in self.cards.items() if account == user.upper()][-1]

    def text(self, reference):
        self.site.settle()
        return json.dumps(self.cards[reference][1], ensure_ascii=False)

    def deliver(self, callback):
        return Caller(self.site.host, None).post(self.path, callback[0], headers=callback[1])

    def click(self, user, action, comment=""):
        return self.deliver(self.callback(user, self.card_of(user), action, comment))


class Slack(Workspace):
    name, settings = "slack", {"bot_token": "xoxb-test", "signing_secret": "slack-secret"}
    throttled = (429, {"Retry-After": 120}, {"ok": False})

    def answer(self, path, body):
        if path == "/users.lookupByEmail":
            user = parse_qs(body.decode())["email"][0].partition("@")[0]
            return (
                {"ok": False, "error": "users_not_found"}
                if user == "eve"
                else {"ok": True, "user": {"id": user.upper()}}
            )
        message = json.loads(body)
        assert [block.to_dict()["type"] for block in Block.parse_all(message["blocks"])]
        ts = message.get("ts") or f"{next(self.numbers)}.0"
        self.cards[ts] = (message["channel"].removeprefix("D-"), message)
        return {"ok": True, "channel": f"D-{self.cards[ts][0]}", "ts": ts}

    def buttons(self, reference):
        blocks = self.cards[reference][1]["blocks"]
        return {
            each["action_id"]: each["value"]
            for block in blocks
            for each in block.get("elements", ())
            if "value" in each
        }

    def callback(self, user, reference, action, comment="", *, secret="slack-secret", age=0):
        payload = {
            "type": "block_actions",
            "user": {"id": user.upper()},
            "trigger_id": str(next(self.numbers)),
            "container": {"channel_id": f"D-{self.cards[reference][0]}", "message_ts": reference},
            "actions": [{"action_id": action, "value": self.buttons(reference)[action]}],
            "state": {"values": {"comment": {"comment": {"type": "plain_text_input", "value": comment or None}}}},
        }
        body, stamp = urlencode({"payload": json.dumps(payload)}), str(self.site.clock() // 1000 - age)
        signature = SignatureVerifier(secret).generate_signature(timestamp=stamp, body=body)
        headers = {"X-Slack-Request-Timestamp": stamp, "X-Slack-Signature": signature}
        return body.encode(), headers | {"Content-Type": "application/x-www-form-urlencoded"}


class Feishu(Workspace):
    name = "feishu"
    settings: ClassVar = {
        "app_id": "cli_a",
        "app_secret": "s",
        "encrypt_key": "feishu-key",
        "verification_token": "token",
    }
    throttled = (400, {"x-ogw-ratelimit-reset": 120}, {"code": 99991400})

    def answer(self, path, body):
        sent = json.loads(body)
        if "tenant_access_token" in path:
            return {"code": 0, "tenant_access_token": "t-test", "expire": 7200}
        if "batch_get_id" in path:
            user = sent["emails"][0].partition("@")[0]
            return {"code": 0, "data": {"user_list": [{} if user == "eve" else {"user_id": user.upper()}]}}
        reference = f"om_{next(self.numbers)}" if "receive_id" in sent else path.rpartition("/")[2]
        self.cards[reference] = (sent.get("receive_id") or self.cards[reference][0], json.loads(sent["content"]))
        self.last_sent = sent
        return {"code": 0, "data": {"message_id": reference}}

    def buttons(self, reference):
        parts = [each for part in self.cards[reference][1]["body"]["elements"] for each in part.get("elements", ())]
        return {each["name"]: each["behaviors"][0]["value"] for each in parts if each["tag"] == "button"}

    def callback(self, user, reference, action, comment="", *, secret="feishu-key"):
        event = {
            "operator": {"open_id": user.upper()},
            "context": {"open_message_id": reference},
            "action": {"tag": "button", "value": self.buttons(reference)[action], "form_value": {"comment": comment}},
        }
        header = {"event_id": f"e{next(self.numbers)}", "event_type": "card.action.trigger", "token": "token"}
        return self.sealed({"schema": "2.0", "header": header, "event": event}, secret)

    def sealed(self, document, secret="feishu-key"):
        vector, padder, key = os.urandom(16), padding.PKCS7(128).padder(), hashlib.sha256(b"feishu-key").digest()
        encryptor = ciphers.Cipher(ciphers.algorithms.AES(key), ciphers.modes.CBC(vector)).encryptor()
        content = encryptor.update(padder.update(json.dumps(document).encode()) + padder.finalize())
        body = json.dumps({"encrypt": base64.b64encode(vector + content).decode()}).encode()
        signature = hashlib.sha256(f"17nonce{secret}".encode() + body).hexdigest()
        return body, {"X-Lark-Request-Timestamp": "17", "X-Lark-Request-Nonce": "nonce", "X-Lark-Signature": signature}


class Teams(Workspace):
    name, settings = "teams", {}

    def answer(self, _, body):
        self.cards[next(self.numbers)] = (json.loads(body)["recipient"].partition("@")[0].upper(), json.loads(body))
