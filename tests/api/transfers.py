"""Files going in and out, and webhooks and chat messages that go nowhere."""

from contextlib import contextmanager
from unittest.mock import patch
from uuid import uuid4

import httpx

from signoff_core.services.notifications import addresses, sender

FORM = {"Content-Type": "multipart/form-data; boundary=boundary"}


@contextmanager
def offline():
    """No name is looked up and nothing is sent. Gives the events that would have been."""
    sent = []

    def send(_url, _secret, event, _allow_private):
        sent.append(event)
        return sender.Answer(204, None)

    with (
        patch.object(addresses, "resolve", lambda *_: ["192.0.2.1"]),
        patch.object(sender, "send", send),
        patch.object(sender, "request", lambda *_: sender.Response(200, {}, b"")),
    ):
        yield sent


def form(content):
    return httpx.Request("POST", "/", headers=FORM, files={"file": ("file.csapkg.zip", content)}).read()


def inspect(caller, package):
    answer = caller.post("/api/workflow-package-inspections", form(package), headers=FORM)
    assert answer.status == 201, answer.content
    return answer.json["inspection"]


def apply(caller, inspection_id, action):
    body = {"inspection_id": inspection_id, "resolution": {"action": action}}
    answer = caller.post("/api/workflow-package-imports", body, key=str(uuid4()))
    assert answer.status == 201, answer.content
    return answer.json["import"]


def upload(site, user, request, name, content):
    """Gives the id of an attachment that has yet to be completed."""
    place = site.by(user).post(f"/v1/instances/{request}/attachments", {"name": name, "size": len(content)}).data
    site.runtime.blobs.put(place["fields"]["key"], content)
    return place["id"]


def attach(site, user, request, name, content):
    attachment = upload(site, user, request, name, content)
    return site.by(user).post(f"/v1/instances/{request}/attachments/{attachment}/complete").data["attachment"]["id"]


def stage(site, caller, name, content):
    """Gives the id of a completed upload that no request holds."""
    place = caller.post("/v1/uploads", {"name": name, "size": len(content)}).data
    site.runtime.blobs.put(place["fields"]["key"], content)
    return caller.post(f"/v1/uploads/{place['id']}/complete").data["id"]
