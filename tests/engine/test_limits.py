"""Past a limit, a person is refused and an automatic step stops. Either way the limit is named."""

import pytest
from msgspec.structs import replace

from signoff_core.engine import flow, incidents
from signoff_core.engine.state import Lineage
from signoff_core.engine.steps import work
from signoff_core.model import limits
from signoff_core.model.errors import InvalidArgument
from tests.support.engine import Case, KnownFacts
from tests.support.graphs import Graph, one_step


def crowd(**roles):
    facts = KnownFacts()
    for role, count in roles.items():
        for number in range(count):
            facts.update(f"{role}{number}", roles=(role,))
    return facts


def side_by_side(*rules, **settings):
    graph = Graph().parallel("F", "J").edge("start", "F").edge("J", "end")
    for number, rule in enumerate(rules):
        graph.approval(f"A{number}", rule, **settings).chain("F", f"A{number}", "J")
    return graph


def test_a_request_has_at_most_100_tokens():
    assert len(Case(side_by_side(*["ann"] * 100)).open) == 100
    case = Case(side_by_side(*["ann"] * 101))
    assert (case.codes, case.open) == (["TOO_MANY_TOKENS"], [])
    assert "100" in case.incidents[0].message


def test_a_visit_has_at_most_500_people():
    assert Case(one_step("role:r"), facts=crowd(r=501)).codes == ["TOO_MANY_ASSIGNEES"]
    case = Case(one_step("role:r"), facts=crowd(r=500))
    with pytest.raises(InvalidArgument, match="limit of 500"):
        case.act("r0", "add-signers", position="alongside", users=["ann"])
    assert len(case.do("r0", "transfer", user="ann").open) == 500


@pytest.mark.parametrize("mode", ["countersign", "sequential"])
def test_a_step_that_would_pass_1000_tasks_gets_none_and_can_be_retried_once_there_is_room(mode):
    case = Case(side_by_side("role:r", "role:s", "ann,bob", approvalMode=mode), facts=crowd(r=500, s=499))
    assert (case.codes, len(case.state.tasks)) == (["TOO_MANY_TASKS"], 999)
    case.approve("r0").command(lambda run: incidents.retry(run, run.state.tokens[-1], None, {}))
    assert (case.codes, len(case.state.tasks)) == ([], 1000)


@pytest.mark.parametrize(("depth", "codes"), [(9, []), (10, ["TOO_DEEP"])])
def test_children_go_ten_deep(depth, codes):
    case = Case(Graph().approval("A", "ann").node("P", "subprocess").line())
    case.state.header = replace(case.state.header, lineage=Lineage("parent", depth))
    assert case.approve("ann").codes == codes


def test_a_loop_that_never_waits_is_stopped(monkeypatch):
    monkeypatch.setattr(flow, "UNATTENDED_VISITS", 300)
    assert Case(Graph().node("note", "cc").chain("start", "note", "note")).codes == ["STEP_LIMIT"]


def test_data_is_held_to_128_kib_at_the_start_and_at_every_change():
    full = {"text": "x" * (limits.DATA_BYTES - len('{"text":""}'))}
    graph = Graph().approval("A", "ann", fieldPermissions={"n": "write"}).node("W", "task", outputField="n").line()
    with pytest.raises(InvalidArgument, match="128 KiB"):
        Case(graph, full | {"n": 1})
    case = Case(graph, full)
    with pytest.raises(InvalidArgument, match="128 KiB"):
        case.approve("ann", data={"n": 1})
    with pytest.raises(InvalidArgument, match="128 KiB"):
        case.approve("ann").command(lambda run: work.complete(run, run.state.tokens[0], 1))
