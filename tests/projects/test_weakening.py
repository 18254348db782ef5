"""A version that weakens a control is confirmed by name."""

import pytest

from tests.support.graphs import Graph

SCHEMA = {"type": "object", "required": ["n"], "properties": {"n": {"type": "number"}, "amount": {"type": "number"}}}
POLICY = {"name": "Large", "when": "amount >= 500", "require": ["B"]}
SETTINGS = {
    "computed": {"amount": "n * 2"},
    "policies": [POLICY],
    "separation": {"exclude": ["starter"], "distinct": [["A", "B"]]},
    "material_fields": ["n", "amount"],
}
VERSIONS = "/v1/workflow-definitions/flow/versions"


def version(eligible=("user:ann,cat",), second="bob", **settings):
    graph = Graph().approval("A", "ann", eligible=eligible).approval("B", second).line()
    return {
        "version": "v2",
        "reason": "Test",
        "specification": graph.specification(schema=SCHEMA, settings=SETTINGS | settings),
    }


@pytest.fixture
def dan(site):
    site.publish(version()["specification"])
    assert site.put(
        "/v1/workflow-definitions/flow/grants", {"grants": [{"right": "MANAGE", "subject": "user:dan"}]}
    ).data
    return site.credential("workflows:definitions:publish", user_id="dan")


@pytest.mark.parametrize(
    ("change", "names"),
    [
        ({"policies": []}, ["policy:Large"]),
        ({"policies": [POLICY | {"when": "amount > 500"}]}, ["policy:Large"]),
        ({"policies": [POLICY | {"require": ["A"]}]}, ["policy:Large"]),
        ({"computed": {"amount": "n * 0"}}, ["policy:Large"]),
        ({"second": "dan"}, ["eligible:B"]),
        ({"eligible": None}, ["eligible:A"]),
        ({"eligible": ["user:ann,cat,dan"]}, ["eligible:A"]),
        ({"separation": {"exclude": ["starter"]}}, ["separation"]),
        ({"material_fields": ["n"]}, ["material_fields"]),
    ],
)
def test_a_person_must_name_each_weakened_control(site, dan, change, names):
    for confirm in ({}, {"confirm": ["yes"]}):
        refused = dan.post(VERSIONS, version(**change) | confirm)
        assert (refused.status, [each["name"] for each in refused.error["details"]["weakens"]]) == (409, names)
    assert dan.post(VERSIONS, version(**change) | {"confirm": names}).data["warnings"] == []
    detail = next(each for each in site.items("/v1/audit") if each["action"] == "publish")["detail"]
    assert (detail["weakens"], detail["confirmed"]) == (names, True)


@pytest.mark.parametrize(
    "change",
    [
        {"policies": [POLICY | {"when": "amount >= 200", "name": "Renamed"}]},
        {"eligible": ["user:ann"]},
        {"material_fields": ["amount", "n"], "title_template": "{n}"},
    ],
)
def test_a_stricter_or_an_unrelated_change_needs_nothing(dan, change):
    assert dan.post(VERSIONS, version(**change)).status == 201


@pytest.mark.usefixtures("dan")
def test_a_program_gets_a_warning_unless_it_asks_to_be_held_to_it(site):
    assert site.post(VERSIONS, version(policies=[]) | {"confirm": []}).status == 409
    assert [each["code"] for each in site.post(VERSIONS, version(policies=[])).data["warnings"]] == ["WEAKENS_CONTROL"]
    assert next(each for each in site.items("/v1/audit") if each["action"] == "publish")["detail"]["confirmed"] is False


def test_an_empty_graph_cannot_be_published_over_a_policy_from_the_designer(dan):
    path = "/workflow-definitions/flow"
    assert dan.post(f"{path}/draft", {}).data
    assert dan.put(path, {"definitionJson": Graph().line().drawing(), "options": {}}).data
    assert dan.post(f"{path}/publish", {}).status == 409


def weakens(site, before, after):
    assert site.put("/v1/totals/spend", {"period": "year"}).data
    site.publish(before, "other")
    body = {"version": "v2", "reason": "Test", "specification": after, "confirm": []}
    answer = site.post("/v1/workflow-definitions/other/versions", body)
    return [] if answer.status == 201 else [each["name"] for each in answer.error["details"]["weakens"]]


def budget(limit=1000, amount="n", unique=("n", "code"), n=None, required=("n",), **step):
    fields = {"n": {"type": "number", **(n or {})}, "code": {"type": "string"}}
    settings = {
        "policies": [{"name": "Large", "when": "n != null && n >= 500", "require": ["B"]}],
        "totals": {"spend": amount},
        "validations": [{"check": f"$total.spend <= {limit}", "message": "Over budget"}],
        "unique": [list(unique)] if unique else [],
    }
    graph = Graph().approval("B", "role:finance", **{"approvalMode": "countersign"} | step).line()
    return graph.specification(
        schema={"type": "object", "properties": fields, "required": list(required)}, settings=settings
    )


@pytest.mark.parametrize(
    ("change", "names"),
    [
        ({"limit": 1001}, ["total:spend"]),
        ({"amount": "n / 2"}, ["total:spend"]),
        ({"unique": ()}, ["unique"]),
        ({"n": {"default": 0, "readOnly": True}}, ["policy:Large", "total:spend"]),
        ({"required": ()}, ["policy:Large", "total:spend"]),
        ({"approvalMode": "any"}, ["eligible:B"]),
        ({"minApprovals": 1}, ["eligible:B"]),
        ({"approveRatio": 50}, ["eligible:B"]),
        ({"selfApproval": "allow"}, ["eligible:B"]),
        ({"limit": 999, "unique": ["code"], "n": {"title": "Sum", "minimum": 1}, "approvalMode": "sequential"}, []),
    ],
)
def test_budgets_duplicate_checks_the_form_and_a_required_steps_quorum_are_controls_too(site, change, names):
    assert weakens(site, budget(), budget(**change)) == names


def test_deleting_a_process_and_making_it_anew_does_not_get_round_the_confirmation(site, dan):
    assert site.patch("/v1/users/dan", {"permissions": ["workflows:definitions:publish"]}).data
    assert dan.delete("/workflow-definitions/flow").status == 200
    assert dan.post("/v1/workflow-definitions", {"name": "flow"}).data
    assert dan.post(VERSIONS, version(policies=[])).status == 409
    assert dan.post(VERSIONS, version()).status == 201
