"""The proof, held against every run of the engine. Set RANDOM_GRAPHS to draw more, and -s for the counts."""

import os
from collections import Counter

import pytest

from signoff_core.checks.soundness import Position, fault_from
from signoff_core.engine import flow
from tests.checks.explorer import Explorer, TooLarge
from tests.checks.random_graphs import draw

GRAPHS = int(os.environ.get("RANDOM_GRAPHS", "200"))
FIRST_SEED = int(os.environ.get("RANDOM_SEED", "0"))


@pytest.fixture(autouse=True)
def _one_step_at_a_time(monkeypatch):
    monkeypatch.setattr(flow, "EVENTS_PER_COMMAND", 1)


def verdict(seed):
    draft, report = draw(seed)
    explorer, graph = Explorer(report.process), f"seed {seed}: {draft}"
    if not report.problems:
        assert explorer.fault() is None, graph
        return "published"
    if report.problems[0].code == "TOO_COMPLEX":
        return "TOO_COMPLEX"
    stalls = "needs an incident" in report.problems[0].message
    for problem in report.problems:
        assert explorer.replays(problem.code, problem.path, with_incidents=stalls), f"{problem} is no run. {graph}"
    return report.problems[0].code + (" after an incident" if stalls else "")


def test_no_published_graph_gets_stuck_and_every_refusal_replays_to_its_fault():
    counts = Counter()
    for seed in range(FIRST_SEED, FIRST_SEED + GRAPHS):
        try:
            counts[verdict(seed)] += 1
        except TooLarge:
            counts["too large to explore"] += 1
    print(dict(counts.most_common()))
    assert counts["TOO_COMPLEX"] + counts["too large to explore"] <= GRAPHS // 100
    assert min(counts[kind] for kind in ("published", "DEADLOCK", "RUNS_TWICE", "ENDLESS_LOOP")) > 0


def midway(process, random):
    """A state in which a random run rests."""
    explorer = Explorer(process)
    state, resting = explorer.first, []
    for _ in range(40):
        state = random.choice([step.state for step in explorer.steps(state)] or [state])
        if state.running and not state.moving:
            resting.append(state)
    return random.choice(resting) if resting else None


def position(process, state, token):
    path = [(visit.node, visit.id) for visit in state.path(token.visit) if not visit.sealed][::-1]
    node = process.edges[token.edge].target if token.edge else state.visit(token.visit).node
    return Position(node, path, token.edge, token.rejections, token.superseded)


def test_a_request_may_move_to_another_version_exactly_when_no_run_from_there_goes_wrong():
    counts = Counter()
    for seed in range(FIRST_SEED, FIRST_SEED + 2 * GRAPHS):
        draft, old = draw(seed)
        state, before = not old.problems and midway(old.process, draft.random), str(draft)
        draft.revise()
        if not state or (new := draft.check()).problems:
            continue
        if any(token.edge and token.edge not in new.process.edges for token in state.tokens):
            continue
        fault = fault_from(new.process, [position(new.process, state, token) for token in state.tokens])
        for token in state.tokens:
            token.parked = False
        real = Explorer(new.process, migrated=True).fault(state)
        assert (fault is None) == (real is None), f"seed {seed}: {fault}, {real}, from {before} to {draft}"
        counts[fault.code if fault else "may move"] += 1
    print(dict(counts.most_common()))
    assert min(counts["may move"], counts["DEADLOCK"]) > 0
