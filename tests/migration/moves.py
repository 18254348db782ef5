"""Migrating with the pure engine."""

import pytest

from signoff_core.checks import check_specification
from signoff_core.model.specification import normalise_specification
from signoff_core.services.migration import proving
from tests.support.graphs import Graph


def published(graph, frozen=None, **keys):
    document = normalise_specification(graph.specification(**keys))
    report = check_specification(document, frozen) if frozen else check_specification(document)
    assert not report.problems, report.problems
    return report.process


def move(case, target, node_map=None, **keys):
    process = published(target, **keys) if isinstance(target, Graph) else target
    history = [event for entry in case.history for event in entry.events]
    version = str(int(case.state.header.version) + 1)

    def apply(run):
        proving.move(run, process, version, node_map or {}, "ceo", history)
        case.process = process

    case.command(apply)
    replayed = case.replayed()
    assert (replayed.state, replayed.data) == (case.state, case.data)
    return case


def refusal(case, target, node_map=None, **keys):
    """The code and node of each reason."""
    with pytest.raises(proving.Refused) as refused:
        move(case, target, node_map, **keys)
    return [(problem.code, problem.node_id) for problem in refused.value.problems]


def line(*steps, **settings):
    """`"A:ann"` is an approval, whose other settings are under its id."""
    graph = Graph()
    for node_id, _, users in (step.partition(":") for step in steps):
        graph.approval(node_id, users, **settings.get(node_id, {}))
    return graph.line()
