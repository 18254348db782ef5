"""Files attached to a request."""

import hashlib
from urllib.parse import urlsplit

import httpx
import pytest

from signoff_core.model import limits
from tests.instances.helpers import INSTANCES, begin
from tests.support.graphs import one_step


@pytest.fixture
def request_id(site):
    return begin(site, one_step())


@pytest.fixture
def path(request_id):
    return f"{INSTANCES}/{request_id}/attachments"


def send(site, upload, content):
    form = httpx.Request("POST", upload["url"], data=upload["fields"], files={"file": content})
    return site.host.request("POST", form.url.raw_path.decode(), dict(form.headers), form.read()).status


def fetch(site, url):
    parts = urlsplit(url)
    return site.host.request("GET", f"{parts.path}?{parts.query}".rstrip("?"))


def announce(site, path, size=5):
    return site.by("stu").post(path, {"name": "收据 1.pdf", "size": size}).data


def test_an_attachment_is_hashed_and_cannot_be_replaced_afterwards(site, request_id, path):
    upload = announce(site, path)
    assert send(site, upload, b"first") == 204
    attachment = site.by("stu").post(f"{path}/{upload['id']}/complete").data["attachment"]
    send(site, upload, b"other")
    assert site.by("stu").post(f"{path}/{upload['id']}/complete").status == 409
    site.pass_minutes(180)
    assert site.by("ann").items(path) == [attachment]
    assert fetch(site, site.by("ann").get(f"{path}/{upload['id']}").data["url"]).body == b"first"
    assert site.history(request_id, "attachment.added")[0]["sha256"] == hashlib.sha256(b"first").hexdigest()
    assert [site.by("eve").get(each).status for each in (path, f"{path}/{upload['id']}")] == [404, 404]


def test_only_the_whole_file_is_attached_by_the_one_who_announced_it_while_the_request_runs(site, request_id, path):
    upload = announce(site, path)
    complete = f"{path}/{upload['id']}/complete"
    assert site.by("stu").post(complete).status == 409
    send(site, upload, b"half")
    assert site.by("stu").post(complete).status == 400
    send(site, upload, b"whole")
    assert site.by("ann").post(complete).status == 404
    site.approve(request_id, "ann")
    assert [site.by("stu").post(complete).status, site.by("stu").post(path, {"name": "a", "size": 1}).status] == [
        409
    ] * 2
    assert site.items(path) == []


def test_an_upload_that_is_never_completed_is_discarded(site, path):
    upload = announce(site, path)
    send(site, upload, b"first")
    site.pass_minutes(121)
    assert site.runtime.blobs.get(f"{site.namespace}/uploads/{upload['id']}") is None


@pytest.mark.parametrize(
    ("name", "size"), [("a", limits.ATTACHMENT_BYTES + 1), ("a", 0), ("../a", 1), ("a\n", 1), ("", 1)]
)
def test_a_bad_name_or_size_is_refused(site, path, name, size):
    assert site.by("stu").post(path, {"name": name, "size": size}).status == 400


def test_the_limit_on_attachments_is_met_before_anything_is_uploaded(site, path, monkeypatch):
    monkeypatch.setattr(limits, "ATTACHMENTS_PER_REQUEST", 1)
    uploads = [announce(site, path) for _ in range(2)]
    assert [send(site, upload, b"first") for upload in uploads] == [204, 204]
    assert [site.by("stu").post(f"{path}/{upload['id']}/complete").status for upload in uploads] == [200, 400]
    assert "limit of 1" in site.by("stu").post(path, {"name": "a", "size": 1}).error["message"]
