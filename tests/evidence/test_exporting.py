import base64
import hashlib
from html.parser import HTMLParser

import pytest

from signoff.client import Client
from signoff.host.transport import DirectTransport
from signoff_core.evidence.verifying import verify
from signoff_core.services.auth import namespaces, signing_keys
from signoff_core.store.session import Session
from tests.evidence.purchases import DATA, SETTINGS, export, finished, graph
from tests.jobs.driving import run_job
from tests.support.graphs import Graph


def test_the_file_holds_the_version_data_and_history_and_is_signed_by_the_listed_key(site):
    request = finished(site)
    (key,) = site.by("eve").items("/v1/evidence-keys")
    evidence = verify(export(site, request).content, key["fingerprint"])
    assert (evidence.input, evidence.request.data) == (DATA, DATA | {"amount": 13})
    published = site.get("/v1/workflow-definitions/flow/versions/v1").data
    assert [(v.specification, v.content_digest) for v in evidence.versions] == [
        (published["specification"], published["content_digest"])
    ]
    assert [e.type for link in evidence.history for e in link.events] == [e["type"] for e in site.history(request)]
    assert evidence.people == {"ann": "Ann", "bob": "Bob", "stu": "Stu"}


def test_attachments_are_named_by_their_hashes(site):
    site.publish(graph())
    request = site.start(DATA)
    with Client("http://127.0.0.1", site.token, transport=DirectTransport(site.host)) as client:
        client.attachments.upload(request, "quote.pdf", b"the quote")
    (attached,) = verify(export(site, request).content).attachments
    assert (attached.name, attached.sha256) == ("quote.pdf", hashlib.sha256(b"the quote").hexdigest())


def test_an_archived_request_gives_the_same_evidence(site):
    request = finished(site)
    before = export(site, request).content
    assert site.post("/v1/jobs", {"kind": "archive", "retention_days": 0}).data
    site.settle()
    assert site.get(f"/v1/instances/{request}").error["details"]["archived"]
    assert export(site, request).content == before
    assert {verify(export(site.by(user), request).content).request.id for user in ("stu", "ann")} == {request}
    assert site.by("eve").get(f"/v1/instances/{request}/evidence").status == 404


def test_a_migrated_request_carries_each_version_that_it_ran_on(site):
    site.publish(graph())
    request = site.start(DATA)
    site.approve(request, "ann")
    site.publish(graph(), version="v2", settings=SETTINGS)
    assert site.post(f"/v1/instances/{request}/migrate", {"version": "v2"}).data
    site.approve(request, "bob")
    evidence = verify(export(site, request).content)
    assert ([each.version for each in evidence.versions], evidence.request.version) == (["v1", "v2"], "v2")
    assert b"from version: v1" in export(site, request, "?format=html").content


@pytest.mark.parametrize("archived", [False, True])
def test_whoever_has_a_field_hidden_is_refused_and_strangers_find_nothing(site, archived):
    site.publish(graph(salary="hidden"))
    request = site.start(DATA)
    site.act(request, "ann", "copy", users=["cat"])
    site.approve(request, "ann")
    if archived:
        site.approve(request, "bob")
        assert run_job(site, "archive", retention_days=0)["processed"] == 1
    for query in ("", "?format=html"):
        path = f"/v1/instances/{request}/evidence{query}"
        statuses = {user: site.by(user).get(path).status for user in ("stu", "ann", "cat", "bob", "eve")}
        assert statuses == {"stu": 200, "ann": 200, "cat": 200, "bob": 403, "eve": 404}
        assert site.neighbour().get(path).status == site.credential("work:lease").get(path).status == 404


def test_a_workers_lease_token_is_not_in_the_file(site):
    assert site.post("/v1/queues", {"name": "q"}).data
    site.publish(Graph().node("W", "task", queue="q").line())
    request = site.start()
    lease = site.post("/v1/queues/q/lease").data["work"]["lease_token"]
    content = export(site, request).content
    assert verify(content).request.status == "running"
    assert lease.encode() not in content


def test_the_deepest_data_and_longest_numbers_verify(site):
    site.publish(Graph().approval("A", "ann", fieldPermissions={"deep": "write"}).line())
    deep = 10**37 + 1
    for _ in range(30):
        deep = [deep]
    request = site.start()
    site.approve(request, "ann", data={"deep": deep})
    assert verify(export(site, request).content).request.data == {"deep": deep}


def test_rotation_keeps_old_public_keys_and_happens_once(site):
    request = finished(site)
    before = export(site, request).content
    assert site.credential("instances:read").post("/v1/evidence-keys/rotate").status == 403
    first, again = (site.post("/v1/evidence-keys/rotate", key="k") for _ in range(2))
    assert (first.status, again.status, again.data["key"]) == (201, 200, first.data["key"])
    new, old = site.items("/v1/evidence-keys")
    assert (new, bool(old["retired_at"])) == (first.data["key"], True)
    assert (
        verify(before, old["fingerprint"]).history == verify(export(site, request).content, new["fingerprint"]).history
    )


def test_each_namespace_has_its_own_key_and_a_second_bootstrap_keeps_it(site):
    ours = site.items("/v1/evidence-keys")
    namespaces.bootstrap(site.runtime, "test", [])
    assert site.items("/v1/evidence-keys") == ours
    assert site.neighbour().items("/v1/evidence-keys")[0]["public_key"] != ours[0]["public_key"]


def test_the_private_key_is_in_no_reply(site):
    request = finished(site)
    replies = [site.post("/v1/evidence-keys/rotate", key="k") for _ in range(2)]
    replies += [site.get("/v1/evidence-keys"), site.get("/v1/audit"), export(site, request)]
    secret = signing_keys.private_key(Session(site.runtime, site.namespace))
    assert not any(
        form in reply.content for reply in replies for form in (secret.hex().encode(), base64.b64encode(secret))
    )


class Read(HTMLParser):
    def __init__(self, content):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(content.decode())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


def test_the_page_is_self_contained_and_peoples_text_stays_text(site):
    markup = "</title><script>alert(1)</script><img src=x>"
    site.hire([{"id": "ann", "name": markup}])
    site.publish(Graph().approval("A", "ann", title=markup).line())
    request = site.start({markup: markup}, title=markup, business_key=markup)
    site.approve(request, "ann", comment=markup)
    answer = export(site, request, "?format=html")
    page = Read(answer.content)
    assert page.tags <= {
        *["html", "head", "meta", "title", "style", "body", "h1", "h2", "p", "table", "thead", "tr", "th", "td"]
    }
    assert {f"Evidence: {markup}", f"{markup} (ann)", f"comment: {markup}"} <= set("\n".join(page.texts).splitlines())
    assert export(site, request).json["signature"]["fingerprint"] in page.texts
    assert {name.lower(): value for name, value in answer.headers.items()}["content-security-policy"].startswith(
        "default-src 'none'"
    )
