import pytest

from signoff_core.checks import check_specification
from tests.conditions.drawing import SCHEMA
from tests.support.graphs import Graph, forked


def problems(graph, **settings):
    return check_specification(graph.specification(schema=SCHEMA, settings=settings)).problems


def policy(*require):
    return {"name": "P", "when": "amount > 1", "require": list(require)}


def test_controls_that_name_real_things_publish():
    separation = {"exclude": ["starter", "role:finance"], "distinct": [["S", "A", "B"]]}
    material = ["amount", "supplier.score"]
    assert problems(forked(), policies=[policy("A", "B")], material_fields=material, separation=separation) == []


@pytest.mark.parametrize(
    ("settings", "code", "words"),
    [
        ({"policies": [policy("nobody")]}, "INVALID_SETTING", "'nobody', which is not a node"),
        ({"policies": [policy("fork")]}, "INVALID_SETTING", "not an approval"),
        ({"policies": [policy("A"), policy("B")]}, "INVALID_SETTING", "2 policies are named 'P'"),
        ({"material_fields": ["amont"]}, "UNKNOWN_FIELD", "Did you mean amount?"),
        ({"material_fields": ["supplier."]}, "INVALID_SETTING", "dotted path"),
        ({"separation": {"distinct": [["A"]]}}, "NO_EFFECT", "two different nodes"),
        ({"separation": {"distinct": [["A", "A"]]}}, "NO_EFFECT", "two different nodes"),
        ({"separation": {"distinct": [["A", "end"]]}}, "INVALID_SETTING", "'end'"),
        ({"separation": {"exclude": ["starter-choice"]}}, "INVALID_SETTING", "starter-choice"),
        ({"separation": {"exclude": ["field:requestor"]}}, "UNKNOWN_FIELD", "requestor"),
    ],
)
def test_a_control_that_could_not_work_is_refused(settings, code, words):
    [problem] = problems(forked(), **settings)
    assert problem.code == code
    assert words in problem.message


def test_a_sub_process_can_be_kept_apart_only_from_steps_that_do_not_run_beside_it():
    graph = forked()
    graph.nodes[6] |= {"shape": "wf-subprocess", "data": {"definitionId": "child"}}
    assert problems(graph, separation={"distinct": [["S", "B", "C"]]}) == []
    [problem] = problems(graph, separation={"distinct": [["A", "B"]]})
    assert "at the same time" in problem.message


def test_alternatives_after_a_join_do_not_run_beside_each_other():
    graph = Graph().parallel("fork", "join").approval("A", "ann").node("G", "condition").approval("B", "bob")
    graph.node("C", "subprocess", definitionId="child").chain("start", "fork", "A", "join", "G", "B", "end")
    graph.chain("fork", "join").chain("C", "end").edge("G", "C", condition="urgent", order=1)
    assert problems(graph, separation={"distinct": [["B", "C"]]}) == []
