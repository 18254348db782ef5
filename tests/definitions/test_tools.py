"""Validation, constraints, diffs, categories and saved expressions."""

from unittest.mock import ANY

import pytest
from jsonschema import Draft202012Validator

from signoff_core.model import exact
from tests.definitions.helpers import DESIGNS, ECHO, V1, calling, create, draw, fields, one_step, release
from tests.support.graphs import Graph, forked


def choice(first="amount > 10", second="amount > 5"):
    graph = Graph().node("pick", "condition").approval("A", "ann").approval("B", "bob").chain("start", "pick")
    graph.edge("pick", "A", condition=first, order=1).edge("pick", "B", condition=second, order=1)
    return graph.chain("pick", "end").chain("A", "end").chain("B", "end")


def diff(site, old, new):
    site.publish(old)
    site.publish(new, version="v2")
    found = site.get(f"{V1}/flow/diff?from=v1&to=v2").data
    return [{(c["kind"], c["target"], c["id"], c["field"]) for c in found[part]} for part in ("behaviour", "layout")]


def test_validate_says_what_publishing_would_and_needs_no_key(site):
    create(site)
    for graph in (forked(), calling("flow").approval("lost", "ann")):
        body = {"specification": graph.specification(), "definition": "flow"}
        found = site.post("/v1/validate", body, headers={"Idempotency-Key": None}).data
        published = site.post(f"{V1}/flow/versions", release(graph))
        if published.status == 201:
            assert (found["problems"], found["analysis"]) == ([], published.data["version"]["analysis"])
        else:
            assert (found["problems"], found["analysis"]) == (published.error["details"]["problems"], None)


@pytest.mark.parametrize("specification", [{}, {**ECHO, "body": {"graph": 5}}])
def test_what_is_no_specification_is_a_problem_too(site, specification):
    found = site.post("/v1/validate", {"specification": specification}).data
    assert [problem["code"] for problem in found["problems"]] == ["INVALID_SPECIFICATION"]


@pytest.mark.parametrize(
    ("specification", "fits"),
    [
        (ECHO, True),
        (choice().specification(), True),
        (one_step(title="T", timeoutMinutes=exact.loads("0.5"), approvalMode=None, **{"x-a": 1}).specification(), True),
        (one_step(colour="red").specification(), False),
        (one_step(approvalMode="most").specification(), False),
        (one_step("team:a").specification(), False),
        (one_step(timeoutMinutes="5 hours").specification(), True),
        (one_step(timeoutMinutes=[5]).specification(), False),
        (Graph().node("x", "robot").line().specification(), False),
        ({**ECHO, "timeout_ms": 0}, False),
        ({**ECHO, "extra": 1}, False),
    ],
)
def test_the_published_schema_agrees_with_the_checks(site, specification, fits):
    schema = site.by("stu").get("/v1/constraints").data["specification"]
    Draft202012Validator.check_schema(schema)
    assert Draft202012Validator(schema).is_valid(specification) is fits
    assert (not site.post("/v1/validate", {"specification": specification}).data["problems"]) is fits


def test_a_starter_previews_the_version_and_only_a_designer_a_draft(site):
    site.publish(choice())
    path, drafted = f"{V1}/flow/preview", {"input": {}, "specification": one_step("cat").specification()}
    for answer, expected in (
        (site.by("stu").post(path, {"input": {"amount": 7}}), [("B", ["bob"])]),
        (site.post(path, drafted), [("A", ["cat"])]),
    ):
        assert [(step["node_id"], step["assignees"]) for step in answer.data["steps"]] == expected
    assert site.by("stu").post(path, drafted).status == 403
    assert site.items("/v1/instances") == []


def test_a_flood_of_problems_is_cut_short(site):
    specification = {**ECHO, "body": {"graph": {"nodes": [{}] * 5000}}}
    found = site.post("/v1/validate", {"specification": specification}).data["problems"]
    assert (len(found), found[-1]["code"]) == (1001, "MORE")


def test_constraints_give_the_configured_limits_and_rules_that_parse(small_site):
    found = small_site.get("/v1/constraints").data
    assert (found["limits"]["definitions"], found["limits"]["json_depth"]) == (3, 32)
    graph = one_step(assigneeRules=[rule["example"] for rule in found["rules"]])
    problems = small_site.post("/v1/validate", {"specification": graph.specification()}).data["problems"]
    assert "INVALID_SETTING" not in [problem["code"] for problem in problems]


def test_moved_boxes_and_rewording_are_not_behaviour(site):
    moved = choice(first="${ amount>10.0 }")
    moved.nodes[3] |= {"x": 40, "data": {"assigneeRule": "user:ann", "title": "Boss", "approvalMode": "single"}}
    moved.nodes[2]["shape"] = "wf-exclusive"
    moved.edges[0]["target"] = {"cell": "pick", "port": "top"}
    moved.nodes.reverse()
    behaviour, layout = diff(site, choice(), moved.specification(failure_policy="REVIEW", settings={}))
    assert behaviour == set()
    assert layout >= {("changed", "node", "A", "x"), ("added", "node", "A", "data.title")}


def test_settings_cells_and_ends_are_behaviour(site):
    longer = Graph().approval("A", "bob").approval("B", "cat").line().specification(timeout_ms=5000)
    assert diff(site, one_step(), longer) == [
        {
            ("added", "setting", None, "timeout_ms"),
            ("changed", "node", "A", "data.assigneeRule"),
            ("added", "node", "B", None),
            ("changed", "edge", "e2", "target"),
            ("added", "edge", "e3", None),
        },
        set(),
    ]


def test_swapping_tied_branches_is_behaviour(site):
    swapped = choice()
    swapped.edges.reverse()
    assert diff(site, choice(), swapped) == [{("changed", "node", "pick", "outgoing")}, set()]


def test_equal_text_differs_by_what_it_froze(site):
    graph = Graph().node("call", "subprocess", definitionId="child").approval("A", "ann", formDefinitionId="f").line()
    site.post("/v1/forms", {"name": "f", "schema": fields(a="string")})
    site.publish(one_step(), "child")
    site.publish(graph)
    site.put("/v1/forms/f", {"schema": fields(a="number")})
    site.publish(one_step(), "child", "v2")
    assert diff(site, graph, graph)[0] == {
        ("changed", "form", "f", "version"),
        ("changed", "form", "f", "schema.properties.a.type"),
        ("changed", "node", "call", "calls.version"),
    }
    assert [site.get(f"{V1}/flow/diff?{query}").status for query in ("from=v1", "from=v1&to=v9")] == [400, 404]


def test_a_category_must_exist_and_stays_while_it_is_used(site):
    assert site.post(V1, {"name": "flow", "category": "hr"}).status == 400
    site.post("/v1/categories", {"name": "hr", "order": 3})
    assert site.put("/v1/categories/hr", {"title": "People"}).data == {
        "name": "hr",
        "title": "People",
        "order": 3,
        "etag": ANY,
    }
    create(site, category="hr")
    create(site, "other")
    assert [item["name"] for item in site.items(f"{V1}?category=hr")] == ["flow"]
    assert site.delete("/v1/categories/hr").status == 409
    site.put(f"{DESIGNS}/flow", {"category": None})
    assert (site.delete("/v1/categories/hr").status, site.items("/v1/categories")) == (200, [])


def test_a_category_chosen_during_its_deletion_stays(small_site):
    small_site.post("/v1/categories", {"name": "hr"})
    small_site.table.before = lambda _: draw(small_site, category="hr")
    assert small_site.delete("/v1/categories/hr").status == 409


def test_a_saved_expression_must_parse(site):
    path, text = "/v1/expressions/boss", 'amount > 100 ? "ceo" : "lee"'
    assert site.post("/v1/expressions", {"name": "boss", "expression": "amount >"}).status == 400
    assert site.post("/v1/expressions", {"name": "boss", "expression": text}).status == 201
    assert site.put(path, {"expression": "("}).status == 400
    assert site.put(path, {"description": "Who signs"}).data["expression"] == text
    assert site.items("/v1/expressions") == [site.get(path).data]
    assert (site.delete(path).status, site.get(path).status) == (200, 404)
