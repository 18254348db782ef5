import pytest

from signoff_core.checks import check_specification
from tests.checks.sketch import check, found, sketch

REFUSED = {
    "no start": ("A>E", {}, [("NO_START", None)]),
    "two starts": ("S1,S2>A>E", {}, [("SEVERAL_STARTS", "S2")]),
    "no end": ("S>A>S", {}, [("NO_END", None)]),
    "an end that nothing leads to": ("S>E X", {}, [("UNREACHABLE", "X")]),
    "an island": ("S>E A>Y", {}, [("UNREACHABLE", "A"), ("UNREACHABLE", "Y")]),
    "a join that waits for an island": ("S>A1>J>E A2>J", {}, [("UNREACHABLE", "A2")]),
    "a loop with no way out": ("S>G>E,T T>W>T", {}, [("NO_WAY_TO_END", "T"), ("NO_WAY_TO_END", "W")]),
    "a step with no out-edge": ("S>G>E,A1 A1>A2", {}, [("MISSING_EDGE", "A2")]),
    "a branch that stops short of its join": ("S>F>A1,G G>J,A2 A1>J>E", {}, [("MISSING_EDGE", "A2")]),
    "only a Rejected edge": ("S>A!E", {}, [("MISSING_EDGE", "A")]),
    "a child with only a Rejected edge": ("S>P!E", {}, [("MISSING_EDGE", "P")]),
    "an edge from an end": ("S>E>A>X", {}, [("EDGE_FROM_END", "E_A")]),
    "a start that forks": ("S>A1,A2>E", {}, [("SEVERAL_EDGES", "S_A2")]),
    "an approval that forks": ("S>A>A1,A2>J>E", {}, [("SEVERAL_EDGES", "A_A2")]),
    "two Rejected edges": ("S>A>E A!X,S", {}, [("SEVERAL_EDGES", "A_S")]),
    "two defaults": ("S>G>E,X", {"G_E": {"condition": "true"}}, [("SEVERAL_DEFAULTS", "G_X")]),
    "a condition with no order": ("S>G>E,X", {"G_E": {"order": None}}, [("MISSING_ORDER", "G_E")]),
    "a condition that nothing tests": ("S>A>E", {"A_E": {"condition": "x > 1"}}, [("NO_EFFECT", "A_E")]),
    "a condition after a fork": ("S>F>E,Y", {"F_Y": {"condition": "x > 1"}}, [("NO_EFFECT", "F_Y")]),
    "an order among no other edges": ("S>A>E", {"S_A": {"order": 1}}, [("NO_EFFECT", "S_A")]),
    "an Approved edge from a timer": ("S>T>E", {"T_E": {"edgeType": 1}}, [("NO_EFFECT", "T_E")]),
    "a Rejected edge from a gateway": ("S>G>E G!X", {}, [("NO_EFFECT", "G_X")]),
    "an unknown edge type": ("S>A>E A!X", {"A_X": {"edgeType": 7}}, [("INVALID_SETTING", "A_X")]),
    "a condition that does not parse": ("S>G>E,X", {"G_E": {"condition": "x >"}}, [("INVALID_CONDITION", "G_E")]),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_fault_in_the_drawing_is_reported_once(case):
    text, data, expected = REFUSED[case]
    report = check(text, **data)
    assert found(report.problems) == expected
    assert report.analysis is None


@pytest.mark.parametrize(
    ("text", "data", "expected"),
    [
        ("S>G>E,X,Y", {"G_E": {"condition": "G == null"}, "G_X": {"order": 0}}, ("ORDER_TIE", "G_X")),
        ("S>A>E,X", {"A_E": {"edgeType": 1}}, ("UNUSED_EDGE", "A_X")),
        ("S>A>E", {"A": {"repeatApprover": "skip"}}, ("NO_EARLIER_APPROVAL", "A")),
        ("S>O>E O!X", {}, ("UNUSED_EDGE", "O_X")),
        ("S>A>E A!X", {"A": {"actions": ["approve"]}}, ("UNUSED_EDGE", "A_X")),
        ("S>F>" + ",".join(f"A{n}" for n in range(101)) + ">J>E", {}, ("MANY_BRANCHES", None)),
    ],
)
def test_a_doubtful_drawing_publishes_with_a_warning(text, data, expected):
    report = check(text, **data)
    assert (report.problems, found(report.warnings)) == ([], [expected])


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda graph: graph["nodes"][2].update(shape="wf-script"), ("UNKNOWN_SHAPE", "A1")),
        (lambda graph: graph["edges"][1].update(target="gone"), ("DANGLING_EDGE", "F_A1")),
        (lambda graph: graph["edges"][3].update(source={"x": 1, "y": 2}), ("DANGLING_EDGE", "A1_J")),
    ],
)
def test_a_cell_that_cannot_be_read_does_not_make_its_neighbours_look_wrong(change, expected):
    document = sketch("S>F>A1,A2>J>E")
    change(document["body"]["graph"])
    problems = found(check_specification(document).problems)
    # A node that lost its only in-edge or out-edge to nowhere is truly cut off.
    assert [each for each in problems if each not in (("UNREACHABLE", "A1"), ("MISSING_EDGE", "A1"))] == [expected]


def test_an_empty_graph_lacks_a_start_and_an_end():
    assert found(check("").problems) == [("NO_START", None), ("NO_END", None)]


def test_a_message_names_the_node_as_the_designer_shows_it():
    (problem,) = check("S>G>E,A", A={"title": "财务"}).problems
    assert problem.message == "Node 'A' (财务): no edge leaves it. Connect it to the next step or to an end"
