"""What both blob stores promise."""

import base64
import json
from contextlib import closing

import httpx
import pytest
import requests

from signoff.host.clock import SettableClock
from signoff.host.installation import Installation
from signoff.host.transport import DirectTransport
from signoff_core.adapters.aws.blobs import S3Blobs
from signoff_core.adapters.embedded import embedded_runtime

CONTENT = bytes(range(256)) + b"\r\n--\r\n"


@pytest.fixture
def host(tmp_path):
    with closing(Installation(embedded_runtime(tmp_path, clock=SettableClock()))) as host:
        yield host


@pytest.fixture
def web(host):
    return httpx.Client(transport=DirectTransport(host))


def test_a_blob_is_put_replaced_and_deleted(blobs):
    assert blobs.get("ns/a") is None
    blobs.put("ns/a", b"first")
    blobs.put("ns/a", CONTENT)
    assert blobs.get("ns/a") == CONTENT
    blobs.delete("ns/a")
    blobs.delete("ns/a")
    assert blobs.get("ns/a") is None


def test_keys_that_a_file_system_would_confuse_stay_apart(blobs):
    keys = ["ns/a", "ns/A", "ns/a/b", "ns/a/../a"]
    for key in keys:
        blobs.put(key, key.encode())
    assert [blobs.get(key).decode() for key in keys] == keys


@pytest.mark.parametrize("blobs", ["files", "s3"], indirect=True)
def test_links_upload_a_file_and_serve_it_as_a_download(blobs, host, web):
    blobs, web = (blobs, requests) if isinstance(blobs, S3Blobs) else (host.runtime.blobs, web)
    target = blobs.upload_target("ns/file", 1000, 60)
    assert web.post(target.url, data=target.fields, files={"file": ("a.html", CONTENT)}).status_code == 204
    assert blobs.get("ns/file") == CONTENT
    download = web.get(blobs.download_url("ns/file", '发票"\r\n.html', 60))
    assert download.content == CONTENT
    assert download.headers["content-type"] == "application/octet-stream"
    assert download.headers["content-disposition"].startswith("attachment; ")
    assert download.headers["content-disposition"].endswith("filename*=UTF-8''%E5%8F%91%E7%A5%A8%22%0D%0A.html")


def test_an_s3_upload_is_bound_to_its_key_its_size_and_the_regional_host(aws):
    target = S3Blobs(aws("s3"), "blobs").upload_target("ns/file", 1000, 60)
    conditions = json.loads(base64.b64decode(target.fields["policy"]))["conditions"]
    assert ["content-length-range", 0, 1000] in conditions
    assert {"key": "ns/file"} in conditions
    assert target.url == "https://blobs.s3.us-east-1.amazonaws.com/"


@pytest.mark.parametrize(("size", "status"), [(0, 204), (2_000_000, 204), (2_000_001, 400)])
def test_a_file_upload_is_bound_to_its_size(host, web, size, status):
    target = host.runtime.blobs.upload_target("ns/file", 2_000_000, 60)
    assert web.post(target.url, files={"file": ("a", bytes(size))}).status_code == status
    assert host.runtime.blobs.get("ns/file") == (bytes(size) if status == 204 else None)


@pytest.mark.parametrize(
    "sent",
    [
        {"content": b"bare"},
        {"data": {"file": "text"}},
        {"files": {"other": ("a", b"x")}},
        {"content": b"--x\r\nbroken", "headers": {"content-type": "multipart/form-data; boundary=x"}},
    ],
)
def test_an_upload_that_is_not_a_form_with_a_file_is_refused(host, web, sent):
    reply = web.post(host.runtime.blobs.upload_target("ns/file", 100, 60).url, **sent)
    assert (reply.status_code, host.runtime.blobs.get("ns/file")) == (400, None)


def test_a_file_link_does_only_what_it_was_signed_for_until_it_expires(host, web):
    blobs = host.runtime.blobs
    blobs.put("ns/file", CONTENT)
    link, other = blobs.download_url("ns/file", "a", 60), blobs.download_url("ns/other", "a", 60)
    assert web.get(other).status_code == 404
    assert web.get(f"{link.rpartition('/')[0]}/{other.rpartition('/')[2]}").status_code == 403
    assert web.post(link, files={"file": ("a", b"")}).status_code == 403
    host.runtime.clock.advance(60_000)
    assert web.get(link).status_code == 200
    host.runtime.clock.advance(1)
    assert web.get(link).status_code == 403
