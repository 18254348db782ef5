"""Starting a request, and what it ends with."""

from decimal import Decimal

import pytest

from tests.definitions.helpers import ECHO, fields, grant
from tests.host.races import at_once
from tests.instances.helpers import INSTANCES, begin, calling, codes, inbox, resolve, status
from tests.support.graphs import Graph, one_step
from tests.support.refusals import facts


def start(caller, **body):
    return caller.post(INSTANCES, {"definition": "flow", "input": {}, **body})


@pytest.mark.parametrize(
    ("body", "code", "cause"),
    [
        ({"definition": "none"}, 404, "none"),
        ({"version": "v9"}, 404, "v9"),
        ({"starter": "ghost"}, 400, "ghost"),
        ({"starter": "gone"}, 400, "gone"),
        ({}, 400, "starter"),
        ({"starter": "stu", "input": None}, 400, "OBJECT"),
        ({"starter": "stu", "input": {"amount": "x"}}, 400, "amount"),
        ({"starter": "stu", "input": {"text": "x" * 140_000}}, 400, "128 KiB"),
        ({"starter": "stu", "assignees": {"A": ["ann"]}}, 400, "'A'"),
        ({"starter": "stu", "record_id": "r"}, 400, "collection"),
    ],
)
def test_a_bad_start_names_its_cause_and_leaves_nothing(site, body, code, cause):
    site.publish(one_step("starter-leader"), schema=fields(amount="number"))
    answer = start(site, **body)
    assert (answer.status, cause in answer.error["message"]) == (code, True), answer.error
    assert (site.items(INSTANCES), inbox(site, "mia")) == ([], [])


def test_a_starter_is_needed_when_only_a_grandchild_refers_to_one(site):
    site.publish(one_step("starter-leader"), name="grandchild")
    site.publish(calling("grandchild"), name="child")
    site.publish(calling())
    assert (start(site).status, start(site, starter="stu").status) == (400, 201)


def test_a_person_needs_start_and_a_credential_needs_the_permission(site):
    site.publish(one_step())
    assert grant(site, "MANAGE user:ceo", "START everyone", "START user:eve deny").status == 200
    callers = [site.by("stu"), site.by("eve"), site.credential("instances:start"), site.credential("instances:read")]
    assert [start(caller).status for caller in callers] == [201, 403, 201, 403]
    assert start(site.by("stu"), starter="ann").status == 403


def test_the_latest_version_starts_by_default_and_a_request_keeps_its_own(site):
    early = begin(site, Graph().approval("A", "ann").approval("B", "bob").line())
    site.publish(one_step("cat"), version="v2")
    site.approve(early, "ann")
    requests = [early, site.start(), site.start(version="v1")]
    assert [site.open_tasks(request) for request in requests] == [["B:bob"], ["A:cat"], ["A:ann"]]


def test_with_no_graph_a_request_ends_at_once_with_its_output(site):
    site.publish(ECHO)
    ended = start(site, input="hello").data["instance"]
    site.settle()
    assert (ended["status"], ended["output"], site.runtime.scheduler.schedules) == ("approved", "hello", {})


def output(source, kind="NUMBER"):
    reference = {"source": source, "path": ["amount"]}
    return {"output_type": {"kind": kind}, "output": {"kind": "REFERENCE", "reference": reference}}


@pytest.mark.parametrize(("source", "value"), [("input", Decimal("1.10")), ("data", 3)])
def test_output_reads_the_input_as_submitted_or_the_data_as_edited(site, source, value):
    writes = {"fieldPermissions": {"amount": "write"}}
    graph = Graph().approval("A", "ann", **writes).approval("B", "bob", **writes).line()
    request = begin(site, graph, {"amount": Decimal("1.10")}, body=output(source), settings={"material_fields": []})
    assert site.approve(request, "ann", data={"amount": 2})["output"] is None
    assert site.approve(request, "bob", data={"amount": 3})["output"] == site.instance(request)["output"] == value


@pytest.mark.parametrize(("data", "code"), [({}, "MISSING_FIELD"), ({"amount": "x"}, "TYPE_MISMATCH")])
def test_an_output_that_does_not_fit_is_an_incident_that_can_be_mended(site, data, code):
    request = begin(site, Graph().line(), data, body=output("data"))
    assert codes(site, request) == [code]
    assert resolve(site, request, "retry", data={"amount": 4}).data["instance"]["output"] == 4


def test_a_title_template_follows_the_data_unless_the_starter_gave_a_title(site):
    graph = Graph().approval("A", "ann", fieldPermissions={"amount": "write"}).approval("B", "bob").line()
    site.publish(graph, settings={"title_template": "{$starter.name}: {amount} for {trip.to}{absent}"})
    data = {"amount": Decimal("10.5"), "trip": {"to": "{amount}\nOslo"}}
    templated, named = site.start(data), site.start(data, title="Mine")
    assert site.instance(templated)["title"] == "Stu: 10.5 for {amount} Oslo"
    for request in (templated, named):
        site.approve(request, "ann", data={"amount": 7})
    assert {task["title"] for task in inbox(site, "bob")} == {"Stu: 7 for {amount} Oslo", "Mine"}


@pytest.mark.parametrize("key", ["42", "PO/2041 №7|x", "订" * 1024])
def test_a_business_key_is_any_text_and_unique_among_a_definitions_running_requests(site, key):
    site.publish(one_step())
    site.publish(one_step(), name="other")
    first = site.start(business_key=key)
    second = start(site, business_key=key)
    assert (second.status, second.error["details"]["instance_id"]) == (409, first)
    assert start(site, definition="other", business_key=key).status == 201
    assert site.approve(first, "ann")["business_key"] == key
    assert start(site, business_key=key).status == 201


def test_of_racing_starts_with_one_business_key_one_wins(site):
    site.publish(one_step())
    assert sorted(at_once(lambda _: start(site, business_key="k").status, range(6))) == [201] + [409] * 5


def test_a_request_that_ends_as_it_starts_does_not_hold_its_key(site):
    site.publish(Graph().line())
    assert [start(site, business_key="k").status for _ in range(2)] == [201, 201]


def test_a_request_that_ends_as_it_starts_is_refused_a_key_taken_just_before_its_commit(site, monkeypatch):
    site.publish(one_step())
    site.publish(Graph().line(), version="v2")
    table = site.runtime.table

    def lose_the_race(writes):
        monkeypatch.undo()
        site.start(business_key="k", version="v1")
        table.transact(writes)

    monkeypatch.setattr(table, "transact", lose_the_race)
    assert start(site, business_key="k", version="v2").status == 409


@pytest.fixture
def record(site):
    site.post("/v1/forms", {"name": "leave", "schema": fields("days", days="integer", why="string")})
    site.post("/v1/collections", {"name": "leaves", "form": "leave"})
    site.post("/v1/collections/leaves/records", {"id": "r1", "data": {"days": 2, "why": "rest"}})
    site.publish(one_step(), input_type={"kind": "OBJECT", "collection": "leaves"})
    return lambda: site.get("/v1/collections/leaves/records/r1").data


@pytest.mark.parametrize(("action", "number"), [("approve", 2), ("reject", 3), ("cancel", 4)])
def test_a_request_runs_on_an_existing_record_and_leaves_its_status_there(site, record, action, number):
    request = start(site, record_id="r1", input={"days": 3}).data["instance"]["id"]
    assert (record()["data"], record()["process_status"]) == ({"days": 3, "why": "rest"}, 1)
    assert start(site, record_id="r1").error["details"]["instance_id"] == request
    site.post(f"{INSTANCES}/{request}/cancel", {}) if action == "cancel" else site.act(request, "ann", action)
    assert (record()["process_instance_id"], record()["process_status"]) == (request, number)
    assert start(site, record_id="r1").status == 201


@pytest.mark.parametrize("field", ["process_status", "process_instance_id"])
def test_no_start_or_edit_writes_a_records_process_fields(site, record, field):
    refused = start(site, record_id="r1", input={field: 2})
    request = start(site.by("stu"), input={"days": 1}).data["instance"]["id"]
    site.act(request, "ann", "return", target="start")
    for answer in (refused, site.act(request, "stu", "resubmit", data={field: 2})):
        assert (answer.status, facts(answer.error["details"])) == (400, {"field": field})


def test_starting_on_a_record_needs_the_record_and_the_right_to_read_it(site, record):
    answers = [
        start(site, record_id="r2"),
        start(site.by("stu"), record_id="r1"),
        start(site, record_id="r1", input=[]),
    ]
    assert ([answer.status for answer in answers], record()["process_status"]) == ([404, 403, 400], None)


def preview(caller, data, **body):
    return caller.post("/v1/workflow-definitions/flow/preview", {"input": data, **body})


def test_preview_shows_the_route_and_people_that_a_start_then_gets_and_writes_nothing(site):
    graph = Graph().approval("A", "starter-leader").node("G", "condition").node("note", "cc", recipients=["post:cfo"])
    graph.approval("B", "role:finance", approvalMode="sequential").chain("start", "A", "G", "note", "end")
    site.publish(graph.edge("G", "B", condition="amount > 100", order=1).edge("B", "note"))

    def steps(amount):
        return [
            (step["node_id"], step["assignees"]) for step in preview(site.by("stu"), {"amount": amount}).data["steps"]
        ]

    assert steps(100) == [("A", ["mia"]), ("note", ["cfo"])]
    assert steps(101) == [("A", ["mia"]), ("B", ["fay", "fred"]), ("note", ["cfo"])]
    assert [problem["code"] for problem in preview(site.by("stu"), {}).data["problems"]] == ["MISSING_FIELD"]
    assert preview(site.by("stu"), {}, starter="lee").status == 403
    assert (site.items(INSTANCES), inbox(site, "mia")) == ([], [])
    request = site.start({"amount": 101})
    site.approve(request, "mia", "fay", "fred")
    assert status(site, request) == "approved"


def test_preview_goes_past_a_step_whose_people_an_approver_has_yet_to_choose(site):
    site.publish(Graph().approval("A", "ann").approval("B", "approver-choice").approval("C", "cat").line())
    shown = preview(site, {}).data
    assert ([step["assignees"] for step in shown["steps"]], shown["problems"]) == ([["ann"], [], ["cat"]], [])
