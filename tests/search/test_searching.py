"""Searching requests and tasks."""

from urllib.parse import quote, urlencode

import pytest

from tests.jobs.driving import run_job
from tests.search.finding import SCHEMA, found, publish_purchase
from tests.support.graphs import Graph, one_step


@pytest.fixture
def bought(site):
    publish_purchase(site, number_format="PR-{seq:5}")
    things = [("Laptop stand", "Acme", 1200.5), ("办公室笔记本电脑", "联想集团", 9000), ("Desk", "Acme Ltd", 20000)]
    return [
        site.start({"item": item, "vendor": vendor, "amount": amount}, business_key=f"Inv/{amount}")
        for item, vendor, amount in things
        if not site.clock.advance(1000)
    ]


@pytest.mark.parametrize(
    ("q", "expected"),
    [
        *(("pr-00002", [1]), ("00003", [2]), ("inv/9000", [1]), ("LAPTOP", [0]), ("ａｃｍｅ", [2, 0])),
        *(("acme desk", [2]), ("1,200.50", [0]), ("笔记本", [1]), ("联想 电脑", [1]), ("脑", [1]), ("本", [1])),
        *(("电笔", []), ("lap", []), ("!!", []), ("acme chair", []), ("buy", [2, 1, 0])),
    ],
)
def test_q_matches_numbers_keys_and_words(site, bought, q, expected):
    assert found(site, q=q) == [bought[each] for each in expected]
    for request in bought:
        site.approve(request, "ann")
    tasks = site.by("bob").items(f"/v1/tasks?q={quote(q, safe='')}")
    assert [task["instance_id"] for task in tasks] == [bought[each] for each in expected]


def test_a_hidden_value_is_not_shown_and_does_not_match_or_leave_a_cursor(site, bought):
    ann = site.by("ann")
    assert [task["summary"] for task in ann.items("/v1/tasks")] == [{"amount": each} for each in (20000, 9000, 1200.5)]
    assert ann.items("/v1/instances")[0]["summary_schemas"] == {"amount": {"title": "Amount", "type": "number"}}
    assert found(ann, q="acme") == ann.items("/v1/tasks?q=acme") == []
    for where in ('vendor == "Acme"', 'vendor != "Acme"', "vendor == null", 'amount > 0 || vendor == "Acme"'):
        assert found(ann, definition="flow", where=where) == []
    own = site.start({"item": "Acme"})
    page = ann.get("/v1/instances?q=acme&limit=1").data
    assert ([each["id"] for each in page["items"]], page["next_cursor"]) == ([own], None)
    assert found(site.by("eve"), q="buy") == []


def test_an_edit_changes_what_is_found_and_what_open_tasks_show(site):
    graph = Graph().approval("A", "ann,bob", approvalMode="countersign", fieldPermissions={"vendor": "write"}).line()
    site.publish(graph, schema=SCHEMA, settings={"summary_fields": ["vendor"], "material_fields": []})
    request = site.start({"vendor": "Acme"})
    site.approve(request, "ann", data={"vendor": "Globex"})
    assert (found(site, q="acme"), found(site, q="globex")) == ([], [request])
    assert found(site, definition="flow", where='vendor == "Globex"') == [request]
    assert site.by("bob").items("/v1/tasks")[0]["summary"] == {"vendor": "Globex"}


def test_a_long_text_is_found_once_its_rows_have_been_written(site):
    publish_purchase(site)
    request = site.start({"item": "".join(map(chr, range(0x4E00, 0x4EF0)))})
    site.settle()
    assert found(site, q="\u4eee\u4eef") == [request]


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ({"where": "amount > 1"}, "needs a definition"),
        ({"definition": "flow", "where": "amuont > 1"}, "amount"),
        ({"definition": "flow", "where": 'amount == "1"'}, "number"),
        ({"definition": "flow", "where": "amount >"}, "cannot be used"),
        ({"definition": "flow", "where": "$starter.attributes.limit > 1"}, "own fields"),
        ({"started_after": "yesterday"}, "started_after"),
    ],
)
def test_a_filter_that_makes_no_sense_is_refused(site, bought, query, said):
    answer = site.get(f"/v1/instances?{urlencode(query)}")
    assert (answer.status, said in answer.error["message"]) == (400, True), answer.error


def test_a_reader_sees_every_request_by_default(site, bought):
    assert site.patch("/v1/users/eve", {"permissions": ["instances:read"]}).data
    assert found(site.by("eve")) == bought[::-1]


def test_tasks_are_filtered_and_sorted(site, bought):
    site.publish(one_step(), "other")
    other = site.start(definition="other", starter="sam")

    def listed(query):
        return [task["instance_id"] for task in site.by("ann").items(f"/v1/tasks?limit=2&{query}")]

    assert listed("sort=amount") == [*bought[::-1], other]
    assert listed("sort=oldest&definition=flow") == bought
    assert listed("starter=sam") == [other]
    assert site.by("ann").get("/v1/tasks?state=done&sort=amount").status == 400


def reads_of(site, monkeypatch, **filters):
    keys, batch_get = [], site.runtime.table.batch_get
    with monkeypatch.context() as patch:
        patch.setattr(site.runtime.table, "batch_get", lambda asked: keys.extend(asked) or batch_get(asked))
        return found(site, **filters), sum(key.sk == "state" for key in keys)


def test_a_search_reads_only_its_matches_and_a_new_summary_field_comes_to_be_indexed(site, monkeypatch):
    publish_purchase(site, summary_fields=["amount"])
    requests = [site.start({"item": f"thing{n}", "vendor": f"V{n}", "amount": n}) for n in range(60)]
    number = site.instance(requests[7])["number"]
    for filters in (
        {"q": "buy thing7"},
        {"q": number},
        {"definition": "flow", "where": "amount == 7.0 && item != null"},
    ):
        assert reads_of(site, monkeypatch, **filters) == ([requests[7]], 1)
    publish_purchase(site, version="v2")
    by_vendor = {"definition": "flow", "where": 'vendor in ["V7", "V99"]'}
    assert reads_of(site, monkeypatch, **by_vendor) == ([requests[7]], 60)
    site.settle()
    site.pass_minutes(2)
    assert reads_of(site, monkeypatch, **by_vendor) == ([requests[7]], 1)


def test_another_condition_reads_a_bounded_number_of_requests_a_call(site, monkeypatch):
    monkeypatch.setattr("signoff_core.services.common.pagination.MOST_ROWS_READ", 4)
    publish_purchase(site)
    requests = [site.start({"amount": n}) for n in range(10) if not site.clock.advance(1)]
    page = site.get("/v1/instances?definition=flow&where=amount%3C1").data
    assert (page["items"], bool(page["next_cursor"])) == ([], True)
    assert found(site, definition="flow", where="amount < 1") == requests[:1]


@pytest.mark.parametrize("fields", [["nope"], ["lines"], ["item", "item"], list("abcdef")])
def test_summary_fields_must_be_a_few_single_values(site, fields):
    specification = one_step().specification(schema=SCHEMA, settings={"summary_fields": fields})
    assert site.post("/v1/validate", {"specification": specification}).data["problems"]


def test_an_archived_request_is_found_and_opens_read_only_for_those_who_may_know_of_it(site, bought):
    request, path = bought[0], f"/v1/instances/{bought[0]}"
    site.approve(request, "ann", "bob")
    before = site.instance(request), site.history(request)
    site.clock.advance(1)
    counted = run_job(site, "archive", retention_days=0, dry_run=True)
    assert (counted["total"], site.get(path).status) == (1, 200)
    moved = run_job(site, "archive", retention_days=0)
    assert (moved["total"], [(each["number"], each["outcome"]) for each in moved["report"]]) == (
        1,
        [("PR-00001", "archived")],
    )
    assert (found(site, q="laptop"), site.get(path).status) == ([], 404)
    for reader in (site, site.by("stu")):
        assert (
            found(reader, q="laptop", archived="true") == found(reader, participant="bob", archived="true") == [request]
        )
        assert reader.get(f"{path}?archived=true").data == before[0] | {"archived": True}
        assert reader.items(f"{path}/history?archived=true") == before[1]
        assert reader.items(f"{path}/attachments?archived=true") == []
    assert site.get(f"{path}/progress?archived=true").data["actions"] == ["restore"]
    assert site.post(f"{path}/comments", {"comment": "Late"}).status == 404
    assert (found(site.by("bob"), q="laptop", archived="true"), site.by("bob").get(f"{path}?archived=true").status) == (
        [],
        404,
    )
    assert site.post(f"{path}/restore").data
    assert found(site.by("bob"), q="laptop") == found(site, q="laptop", archived="true") == [request]


def test_where_a_page_stops_does_not_show_that_hidden_values_matched(site, monkeypatch):
    monkeypatch.setattr("signoff_core.services.common.pagination.MOST_ROWS_READ", 4)
    publish_purchase(site)
    for _ in range(6):
        site.start({"item": "Chair", "vendor": "Acme"})
    for query in ("q={}", "definition=flow&where=vendor=='{}'"):
        right, wrong = (site.by("ann").get("/v1/instances?" + query.format(name)).data for name in ("Acme", "Globex"))
        assert (right, right["items"]) == (wrong, [])


@pytest.mark.parametrize("limit", [1, 2, 3])
def test_paging_through_a_definition_gives_each_request_once_although_they_end_meanwhile(site, limit):
    site.publish(one_step())
    requests = []
    for _ in range(8):
        requests.append(site.start())
        site.pass_minutes(1)
    site.approve(requests[3], "ann")
    site.pass_minutes(1)
    listed, cursor, running = [], "", [each for each in requests if each != requests[3]]
    while cursor is not None:
        page = site.get(f"/v1/instances?definition=flow&limit={limit}&cursor={cursor}").data
        listed, cursor = listed + [each["id"] for each in page["items"]], page["next_cursor"]
        for place in (0, -1)[: len(running)]:
            site.pass_minutes(1)
            site.approve(running.pop(place), "ann")
    assert sorted(listed) == requests


def test_a_choice_is_found_by_the_title_that_people_see(site):
    schema = {"type": "object", "properties": {"kind": {"oneOf": [{"const": "hw", "title": "Hardware"}]}}}
    site.publish(Graph().approval("A", "ann").line(), schema=schema, settings={"summary_fields": ["kind"]})
    request = site.start({"kind": "hw"})
    assert found(site, q="hardware") == [request]
    assert [task["instance_id"] for task in site.by("ann").items("/v1/tasks?q=hardware")] == [request]
