"""Change control."""

import pytest

from tests.api.calls import valid_calls
from tests.api.document import OPERATIONS
from tests.api.fixtures import CONFIG, furnish
from tests.support.graphs import Graph, one_step
from tests.support.site import Caller, Site

VERSIONS = "/v1/workflow-definitions/flow/versions"
TABLE = {"inputs": [{"field": "n", "type": "number"}], "outputs": [{"name": "x", "type": "number"}]}
CHANGES = {
    "table/rates": ("/v1/tables/rates", *(TABLE | {"rows": [{"when": ["-"], "then": [n]}]} for n in (1, 2)), "rows"),
    "total/spend": ("/v1/totals/spend", {"period": "year"}, {"period": "month"}, "period"),
    "calendar/office": (
        "/v1/calendars/office",
        *({"timezone": zone, "hours": {"mon": ["09:00-17:00"]}} for zone in ("UTC", "Asia/Shanghai")),
        "timezone",
    ),
}


@pytest.fixture
def author(site):
    """Dan manages `flow`, whose changes bob reviews."""
    dan = site.by("dan")
    site.publish(one_step("ann"))
    site.publish(one_step("bob"), "review")
    grants = [{"right": "MANAGE", "subject": "user:dan"}, {"right": "START", "subject": "everyone"}]
    for name in ("flow", "review"):
        assert site.put(f"/v1/workflow-definitions/{name}/grants", {"grants": grants}).data
    assert dan.put("/v1/reviews/definition/flow", {"process": "review"}).status == 200
    return dan


def propose(author, people="cat", version="v2", path=VERSIONS, graph=None, **more):
    body = {
        "version": version,
        "reason": "Faster",
        "specification": (graph or one_step(people)).specification(),
        **more,
    }
    return author.post(path, body)


def settled(site, answer, *approvers):
    assert answer.status == 202, answer.content
    change = answer.data["change"]["id"]
    if approvers:
        site.approve(change, *approvers)
    site.settle()
    return site.get(f"/v1/changes/{change}").data


def latest(site, name="flow"):
    return site.get(f"/v1/workflow-definitions/{name}").data["latest_version"]


def test_a_publish_waits_for_its_review_and_then_happens_exactly_as_it_was_shown(site, author):
    past = site.start()
    held = propose(author)
    change = settled(site, held)
    request = site.instance(change["id"])
    assert (latest(site), request["business_key"], request["data"]["digest"]) == ("v1", *[change["digest"]] * 2)
    shown = site.by("bob").get(f"/v1/changes/{change['id']}").data
    assert [(each["id"], each["before"], each["after"]) for each in shown["differences"]] == [
        ("A", "user:ann", "user:cat")
    ]
    assert shown["graph_before"] != shown["graph_after"]
    assert change["backtests"][0]["counts"] == {"different": 1}
    assert [each["instance_id"] for each in change["backtests"][0]["findings"]] == [past]
    assert propose(author).data["change"] == held.data["change"]
    assert settled(site, held, "bob")["state"] == "applied"
    site.pass_minutes(60)
    assert [each["published_by_user"] for each in site.items(VERSIONS)] == ["dan", None]
    assert site.open_tasks(site.start()) == ["A:cat"]
    assert site.by("eve").get(f"/v1/changes/{change['id']}").status == 404


def test_the_designer_publishes_the_reviewed_draft_and_keeps_what_was_drawn_since(site, author):
    path = "/workflow-definitions/flow"
    assert author.post(f"{path}/draft", {}).data
    assert author.put(path, {"definitionJson": one_step("cat").drawing()}).data
    held = author.post(f"{path}/publish", {})
    assert author.put(path, {"definitionJson": one_step("dan").drawing()}).data
    assert settled(site, held, "bob")["state"] == "applied"
    assert (site.open_tasks(site.start()), "user:dan" in author.get(path).content.decode()) == (["A:cat"], True)


def test_a_rejected_change_is_not_made_and_can_be_proposed_again(site, author):
    held = propose(author)
    assert site.act(held.data["change"]["id"], "bob", "reject").data
    assert (settled(site, held)["state"], latest(site)) == ("declined", "v1")
    assert propose(author).data["change"]["id"] != held.data["change"]["id"]


def test_of_two_changes_to_one_version_only_the_first_is_made(site, author):
    first, second = propose(author), propose(author, "eve", "v3")
    assert [settled(site, each, "bob")["state"] for each in (first, second)] == ["applied", "refused"]
    assert latest(site) == "v2"


@pytest.mark.parametrize(
    ("keys", "approvers"),
    [
        ({"selfApproval": "allow", "approvalMode": "any"}, ["dan"]),
        ({"timeoutMinutes": 5, "timeoutAction": "approve"}, []),
        ({"skipWhen": 'reason == "Faster"'}, []),
    ],
)
def test_it_passes_only_on_the_approval_of_someone_other_than_the_author(site, author, keys, approvers):
    lax = propose(
        author, path="/v1/workflow-definitions/review/versions", graph=one_step("bob,dan", **keys), reason="Lax"
    )
    assert settled(site, lax, "bob")["state"] == "applied"
    held = propose(author)
    site.pass_minutes(10)
    change = settled(site, held, *approvers)
    assert (site.instance(change["id"])["status"], change["state"], latest(site)) == ("approved", "refused", "v1")


def test_a_request_that_is_started_by_hand_with_the_digest_changes_nothing(site, author):
    digest = propose(author).data["change"]["digest"]
    site.approve(site.start({"digest": digest}, "review"), "bob")
    site.settle()
    assert latest(site) == "v1"


def test_grants_and_the_review_itself_are_reviewed(site, author):
    grants = "/v1/workflow-definitions/flow/grants"
    held = author.put(grants, {"grants": [{"right": "MANAGE", "subject": "user:dan"}]})
    assert len(site.get(grants).data["grants"]) == 2
    assert [each["before"] for each in settled(site, held, "bob")["differences"]] == ["START everyone"]
    assert len(site.get(grants).data["grants"]) == 1
    for name in ("flow", "review"):
        assert author.delete(f"/workflow-definitions/{name}").status == 409
    removal = author.put("/v1/reviews/definition/flow", {"process": None})
    assert propose(author).status == 202
    assert settled(site, removal, "bob")["weakens"][0]["name"] == "review"
    assert (propose(author, "eve").status, site.items("/v1/reviews")) == (201, [])


@pytest.mark.parametrize("resource", CHANGES)
def test_a_table_a_total_and_a_calendar_wait_too(site, author, resource):
    path, before, after, field = CHANGES[resource]
    assert site.put(path, before).data
    assert site.put(f"/v1/reviews/{resource}", {"process": "review"}).status == 200
    held = site.put(path, after)
    assert site.get(path).data[field] == before[field]
    assert [each["field"] for each in settled(site, held, "bob")["differences"]] == [field]
    assert site.get(path).data[field] == after[field]


@pytest.mark.parametrize(
    "graph", [Graph().line(), one_step("dan"), one_step("nobody"), one_step("dan", selfApproval="allow")]
)
def test_a_review_that_nobody_else_could_approve_is_refused(site, author, graph):
    site.publish(graph, "alone")
    named = author.put("/v1/reviews/definition/flow", {"process": "alone"})
    emptied = propose(author, path="/v1/workflow-definitions/review/versions", graph=graph)
    assert [each.error["details"]["message_id"] for each in (named, emptied)] == ["review.nobody_else"] * 2


def rules(site):
    """Everything that decides how the furnished installation's reviewed resources behave."""
    flow = "/v1/workflow-definitions/acme-flow"
    paths = [f"{flow}/grants", "/v1/tables/doa", "/v1/totals/spend", "/v1/calendars/office", "/v1/reviews"]
    versions = [(each["version"], each["content_digest"]) for each in site.items(f"{flow}/versions")]
    return [site.get(path).data for path in paths], versions


def test_no_route_changes_a_reviewed_resource_without_its_review(tmp_path):
    site = Site.open(tmp_path, CONFIG)
    ids = furnish(site)
    calls = valid_calls(ids)
    assert calls.keys() == OPERATIONS.keys()
    draft = site.get("/workflow-definitions/acme-draft").data["id"]
    for resource in ("definition/acme-flow", "definition/acme-draft", "table/doa", "total/spend", "calendar/office"):
        assert site.put(f"/v1/reviews/{resource}", {"process": "four-eyes"}).status == 200
    before, held = rules(site), set()
    for name, call in calls.items():
        if call.send(name, site.by(call.user)).status == 202 and "202" in OPERATIONS[name].described["responses"]:
            held.add(name)
        site.settle()
        assert (rules(site), site.items(f"/v1/workflow-definitions/{draft}/versions")) == (before, []), name
    assert held >= {
        "publish_workflow_version",
        "publish_design",
        "set_grants",
        "set_review",
        "save_table",
        "save_calendar",
    }


def test_a_table_follows_the_review_of_a_process_that_reads_it(site, author):
    path, first, second, _ = CHANGES["table/rates"]
    assert site.put(path, first).status == 200
    graph = one_step("ann", skipWhen='lookup("rates").x > 1')
    assert settled(site, propose(author, graph=graph), "bob")["state"] == "applied"
    change = settled(site, site.put(path, second))
    assert ([each["name"] for each in change["weakens"]], site.get(path).data["version"]) == (["table:flow"], 1)


def test_a_calendar_follows_the_review_of_a_process_that_counts_in_it(site, author):
    path, first, second, field = next(each for name, each in CHANGES.items() if name.startswith("calendar/"))
    assert site.put(path, first).status == 200
    graph = one_step("ann", calendar=path.rpartition("/")[2], timeoutMinutes=60)
    assert settled(site, propose(author, graph=graph), "bob")["state"] == "applied"
    for rule in (second, first):
        held = site.put(path, rule)
        assert site.get(path).data[field] != rule[field]
        assert (settled(site, held, "bob")["state"], site.get(path).data[field]) == ("applied", rule[field])


def test_whoever_made_a_programs_credential_cannot_approve_its_change_alone(site, author):
    rights = ["admin", "workflows:definitions:publish"]
    assert site.patch("/v1/users/bob", {"permissions": rights}).data
    maker = site.credential(*rights, user_id="bob")
    for _ in range(2):
        token = maker.post("/v1/credentials", {"name": "Robot", "permissions": rights}).data["token"]
        maker = Caller(site.host, token)
    assert (settled(site, propose(maker), "bob")["state"], latest(site)) == ("refused", "v1")


def test_an_approved_change_is_made_although_the_archive_gets_to_its_request_first(site, author):
    held = propose(author)
    site.settle()
    site.approve(held.data["change"]["id"], "bob")
    with site.runtime.stream.take(100) as lost:
        assert lost
    assert site.post("/v1/jobs", {"kind": "archive", "retention_days": 0}).data
    site.host.triggers.drain()
    assert site.get(f"/v1/instances/{held.data['change']['id']}").error["details"]["archived"]
    site.settle()
    assert latest(site) == "v2"
