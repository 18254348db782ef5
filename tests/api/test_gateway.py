"""What the functions must get right behind API Gateway."""

import gzip
from types import SimpleNamespace
from urllib.parse import quote

import pytest

from signoff.host.gateway import http_event, http_reply
from signoff.host.lambdas import handler_of
from signoff.host.triggers import stream_event
from signoff_core.http.console import ApiWithConsole
from signoff_core.ports.table import Contention, Item, Key, Put, StoreFault

IDS = ["R&D/QA", "a/members", "a", "why?", "a%41", "aA", "100%", "a#b", "-", "a b+c", "研发/测试"]


@pytest.fixture
def departments(site):
    return site.hire([], [{"id": each, "name": each} for each in IDS])


def test_the_host_decodes_a_path_once_and_before_routing():
    function, event = http_event("GET", "/v1/instances/a%2541%2Fevidence?q=%2F", {}, b"", 0)
    assert (function, event["rawPath"], event["rawQueryString"]) == ("reports", "/v1/instances/a%41/evidence", "q=%2F")


@pytest.mark.parametrize("wanted", ["a%41", "100%", "-", "a b+c"])
def test_a_function_does_not_decode_a_path_again(departments, wanted):
    assert departments.get(f"/v1/departments/{quote(wanted)}").data["id"] == wanted


def test_any_id_can_be_sent_in_the_query(departments):
    for wanted in IDS:
        target = f"/v1/departments/-?path.department_id={quote(wanted, safe='')}"
        assert departments.get(target).data["id"] == wanted
        assert departments.patch(target, {"name": "Renamed"}).status == 200
        assert departments.get(target).data["name"] == "Renamed"


@pytest.mark.parametrize(
    "target", ["a?path.department_id=aA", "-?path.user_id=a", "-?path.department_id=a&path.department_id=aA"]
)
def test_an_id_in_the_query_is_never_ignored(departments, target):
    refused = departments.get(f"/v1/departments/{target}")
    assert (refused.status, "path." in refused.error["message"]) == (400, True)


@pytest.mark.parametrize("remaining", [29, 12, 5])
def test_retries_end_in_time_for_the_gateway(site, monkeypatch, remaining):
    def lose(_):
        raise Contention

    pauses, headers = [], {"authorization": f"Bearer {site.token}", "content-type": "application/json"}
    monkeypatch.setattr(site.runtime.table, "transact", lose)
    runtime = SimpleNamespace(**vars(site.runtime) | {"pause": pauses.append})
    context = SimpleNamespace(runtime=runtime, get_remaining_time_in_millis=lambda: remaining * 1000)
    function, event = http_event("POST", "/v1/queues", headers | {"idempotency-key": "1"}, b'{"name": "q"}', 0)
    assert handler_of(function)(event, context)["statusCode"] == 503
    assert sum(pauses) <= max(0, remaining - 8)
    assert bool(pauses) == (remaining > 8)


def test_the_relay_leaves_alone_an_item_whose_id_looks_like_an_outbox_entry(site):
    keys = [Key(f"{site.namespace}|{pk}", "outbox|1") for pk in ("users", "group|a|outbox|0")]
    site.runtime.store.transact([Put(Item(key, b'{"at": 1}', 1, 1)) for key in keys])
    assert site.host.invoke("relay", stream_event(keys)) == {"batchItemFailures": []}
    assert site.runtime.store.batch_get(keys).keys() == set(keys)


def fetch(read, target, method="GET", **headers):
    _, event = http_event(method, target, {name.replace("_", "-"): value for name, value in headers.items()}, b"", 0)
    return http_reply(ApiWithConsole(read, "default-src 'none'")(event, None))


def test_without_cloudfront_the_console_keeps_its_policy_caching_and_compression():
    files = {"index.html": b"<!doctype html>", "assets/main-1a.mjs": b"export {}"}
    page, script = fetch(files.get, "/"), fetch(files.get, "/assets/main-1a.mjs", accept_encoding="gzip, br")
    assert (page.body, page.headers["cache-control"]) == (b"<!doctype html>", "no-cache")
    assert page.headers["content-security-policy"] == "default-src 'none'"
    assert (gzip.decompress(script.body), script.headers["content-type"]) == (b"export {}", "text/javascript")
    assert "immutable" in script.headers["cache-control"]
    assert fetch(files.get, "/assets/gone.js").status == fetch(files.get, "/", "POST").status == 404


def test_only_the_console_is_read_from_its_bucket_and_a_failure_is_no_404():
    def fail(_):
        raise StoreFault

    assert [fetch(fail, path).status for path in ("/", "/healthy", "/assets/../x")] == [503, 404, 404]
