"""What publishing looks up about sub-processes and people."""

import pytest

from tests.definitions.helpers import (
    DESIGNS,
    ECHO,
    PUBLISH,
    V1,
    calling,
    create,
    designer,
    fields,
    grant,
    one_step,
    problems,
    release,
)
from tests.support.graphs import Graph


def publish(caller, specification, name="parent", version="next"):
    caller.post(V1, {"name": name})
    return caller.post(f"{V1}/{name}/versions", release(specification, version))


def test_a_definition_cannot_call_itself(site):
    assert problems(publish(site, calling("parent"))) == [("RECURSIVE_CALL", "call")]
    site.publish(one_step(), "parent")
    assert problems(publish(site, calling("parent", version="v1"))) == [("RECURSIVE_CALL", "call")]


def test_a_definition_cannot_call_itself_through_others(site):
    site.publish(one_step(), "parent")
    site.publish(calling("parent"), "middle")
    site.publish(calling("middle"), "outer")
    assert problems(publish(site, calling("outer"))) == [("RECURSIVE_CALL", "call")]


def test_calls_go_ten_deep(site):
    site.publish(one_step(), "level0")
    for level in range(1, 11):
        site.publish(calling(f"level{level - 1}"), f"level{level}")
    assert problems(publish(site, calling("level10"))) == [("CALL_TOO_DEEP", "call")]


def test_a_child_must_be_published_and_enabled(site):
    def codes(**data):
        return [code for code, _ in problems(publish(site, calling("child", **data)))]

    assert codes() == ["UNKNOWN_SUBPROCESS"]
    create(site, "child")
    assert codes() == ["UNPUBLISHED_SUBPROCESS"]
    site.publish(one_step(), "child")
    assert codes(version="v9") == codes(version="v" * 5000) == codes(version="") == ["UNPUBLISHED_SUBPROCESS"]
    site.post(f"{DESIGNS}/child/disable")
    assert codes() == ["DISABLED_SUBPROCESS"]
    site.delete(f"{DESIGNS}/child")
    assert codes() == ["UNKNOWN_SUBPROCESS"]


def test_the_childs_version_is_frozen(site):
    site.publish(one_step("ann"), "child", "1")
    site.publish(calling("child"))
    site.publish(one_step("bob"), "child", "2")
    site.publish(calling("child", version=1), version="pinned")
    site.publish(calling("child"), version="latest")
    frozen = {item["version"]: item["subprocesses"]["call"]["version"] for item in site.items(f"{V1}/flow/versions")}
    assert frozen == {"v1": "1", "pinned": "1", "latest": "2"}
    request = site.start(version="v1")
    site.settle()
    assert site.open_tasks(site.instance(request)["children"][0]) == ["A:ann"]


@pytest.mark.parametrize("who", ["person", "credential"])
def test_with_no_call_grant_a_call_is_refused(site, who):
    site.publish(one_step(), "child")
    caller = designer(site, "bob") if who == "person" else site.credential(PUBLISH)
    assert problems(publish(caller, calling("child"))) == [("CALL_NOT_GRANTED", "call")]
    grant(site, "CALL definition:parent", definition="child")
    assert publish(caller, calling("child")).status == 201
    assert problems(publish(caller, calling("child"), "another")) == [("CALL_NOT_GRANTED", "call")]
    grant(site, "CALL everyone", "CALL definition:parent deny", definition="child")
    assert publish(caller, calling("child"), "another").status == 201
    assert problems(publish(caller, calling("child"), version="later")) == [("CALL_NOT_GRANTED", "call")]


def test_the_childs_manager_may_call_it_and_its_designer_may_not(site):
    site.publish(one_step(), "child")
    grant(site, "MANAGE user:ann", "DESIGN user:bob", "CALL user:cat", definition="child")
    statuses = [publish(designer(site, user), calling("child"), user).status for user in ("ann", "bob", "cat")]
    assert statuses == [201, 400, 201]


def test_a_call_grant_does_not_pass_to_a_new_holder_of_the_key(site):
    site.publish(one_step(), "child")
    create(site, "parent")
    grant(site, "CALL definition:parent", definition="child")
    site.delete(f"{DESIGNS}/parent")
    assert problems(publish(designer(site, "bob"), calling("child"))) == [("CALL_NOT_GRANTED", "call")]


CHILD = fields(
    "total",
    "unit",
    "note",
    total="number",
    note={"type": "string", "default": ""},
    unit={"type": "string", "default": "EUR"},
)
PARENT = fields("amount", "reason", amount="number", reason="string")


@pytest.mark.parametrize(
    ("data", "schema", "refused", "warned"),
    [
        ({"inputs": {"total": "amount * 2"}, "outputs": {"reason": "note", "extra": "total"}}, PARENT, [], []),
        ({"inputs": {"note": "reason"}}, PARENT, ["CHILD_INPUT"], []),
        ({"inputs": {"total": "reason"}}, PARENT, ["TYPE_MISMATCH"], []),
        ({"inputs": {"total": "amuont"}}, PARENT, ["UNKNOWN_FIELD"], []),
        ({"inputs": {"total": "amount", "noet": "reason"}}, PARENT, ["UNKNOWN_FIELD"], []),
        ({"inputs": {"total": "amount"}, "outputs": {"reason": "verdict"}}, PARENT, ["UNKNOWN_FIELD"], []),
        ({"inputs": {"total": "amount"}, "outputs": {"reason": "total"}}, PARENT, ["TYPE_MISMATCH"], []),
        ({}, CHILD, [], []),
        ({}, None, [], []),
        ({}, PARENT, [], ["CHILD_INPUT_UNSURE"]),
        ({}, {**PARENT, "additionalProperties": False}, ["CHILD_INPUT"], []),
        ({}, fields(total="string"), ["CHILD_INPUT"], []),
    ],
)
def test_inputs_and_outputs_are_held_against_the_childs_schema(site, data, schema, refused, warned):
    site.publish(one_step(), "child", schema=CHILD)
    found = site.post("/v1/validate", {"specification": calling("child", **data).specification(schema=schema)}).data
    assert [[problem["code"] for problem in found[kind]] for kind in ("problems", "warnings")] == [refused, warned]


@pytest.mark.parametrize(
    ("data", "child_step", "child_schema", "refused"),
    [
        ({}, {}, None, ["HIDDEN_FIELD_IN_CHILD"]),
        ({}, {}, fields(reason="string"), ["HIDDEN_FIELD_IN_CHILD"]),
        ({"inputs": {"reason": "reason"}}, {}, None, []),
        ({}, {"fieldPermissions": {"amount": "hidden"}}, None, []),
        ({}, {}, PARENT, []),
    ],
)
def test_a_hidden_field_goes_only_to_a_child_that_is_meant_to_have_it(site, data, child_step, child_schema, refused):
    site.publish(Graph().approval("A", "bob", **child_step).line(), "child", schema=child_schema)
    graph = Graph().approval("A", "bob", fieldPermissions={"amount": "hidden"})
    graph.node("call", "subprocess", definitionId="child", **data)
    found = site.post("/v1/validate", {"specification": graph.line().specification(schema=PARENT)}).data
    assert [problem["code"] for problem in found["problems"]] == refused


def test_a_field_that_a_copys_form_leaves_out_is_hidden_and_each_step_of_the_child_is_judged(site):
    assert site.post("/v1/forms", {"name": "brief", "schema": fields(reason="string")}).data
    site.publish(one_step(), "leaf")
    children = {
        "half": Graph().approval("A", "ann", fieldPermissions={"amount": "hidden"}).approval("B", "bob"),
        "passing": Graph().node("call", "subprocess", definitionId="leaf"),
        "choosing": Graph().node("call", "subprocess", definitionId="leaf", inputs={"a": "1"}),
    }
    refused = []
    for name, child in children.items():
        site.publish(child.line(), name)
        graph = Graph().node("cc", "cc", recipients=["user:bob"], formDefinitionId="brief")
        parent = graph.node("call", "subprocess", definitionId=name).line().specification(schema=PARENT)
        refused += [
            (name, each["code"]) for each in site.post("/v1/validate", {"specification": parent}).data["problems"]
        ]
    assert refused == [("half", "HIDDEN_FIELD_IN_CHILD"), ("passing", "HIDDEN_FIELD_IN_CHILD")]


@pytest.mark.parametrize("data", [{}, {"inputs": {"a": "1"}}])
def test_a_child_that_takes_text_is_not_given_an_object(site, data):
    site.publish(ECHO, "child")
    assert problems(publish(site, calling("child", **data))) == [("CHILD_INPUT", "call")]


def test_a_malformed_schema_beside_a_call_is_a_problem(site):
    site.publish(one_step(), "child", schema=CHILD)
    assert publish(site, calling("child").specification(schema={"properties": 5})).status == 400


def test_rules_that_name_nobody_warn_but_publish(site):
    rules = ["user:ann,nobody,gone", "role:finance,unfilled", "dept-leader:mars"]
    answer = publish(site, one_step("post:cfo", assigneeRules=rules))
    assert answer.status == 201
    codes = [warning["code"] for warning in answer.data["warnings"]]
    assert codes == ["UNKNOWN_USER", "UNKNOWN_USER", "NO_MEMBERS", "UNKNOWN_DEPARTMENT"]


def test_look_ups_are_reported_together_with_graph_problems(site):
    graph = calling("absent").node("work", "task", queue="none").approval("A", "ann", formDefinitionId="none", colour=1)
    specification = {**graph.specification(), "input_type": {"kind": "OBJECT", "collection": "none"}}
    assert set(problems(publish(site, specification))) >= {
        ("UNKNOWN_SUBPROCESS", "call"),
        ("UNKNOWN_QUEUE", "work"),
        ("UNKNOWN_FORM", "A"),
        ("UNKNOWN_KEY", "A"),
        ("UNKNOWN_COLLECTION", None),
    }


def test_an_automatic_step_with_people_does_not_publish(site):
    assert [node for _, node in problems(publish(site, one_step("ann", approveType="auto-approve")))] == ["A"]
