"""Seeded migrations, held against the engine. Set RANDOM_GRAPHS to draw more, and -s for the counts."""

import copy
import json
import os
import re
from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from signoff_core import conditions
from signoff_core.checks import check_specification
from signoff_core.engine import flow
from signoff_core.engine.history import fold
from signoff_core.engine.run import Run
from signoff_core.engine.state import Instance
from signoff_core.model.errors import SignoffError
from signoff_core.services.migration import proving
from tests.checks.explorer import LATER, Explorer, TooLarge
from tests.checks.random_graphs import draw
from tests.checks.sketch import sketch
from tests.checks.test_against_engine import midway
from tests.conditions.drawing import some_input
from tests.migration.moves import move
from tests.policies import runs
from tests.policies.random_graphs import some_specification
from tests.support.engine import Case, KnownFacts

GRAPHS = int(os.environ.get("RANDOM_GRAPHS", "100"))


def renamed(text):
    """A sketch's fields are named after its nodes, so both change together."""
    return re.sub(r"\b([A-Z])(\d+)\b", r"\g<1>90\2", text)


def next_version(draft):
    return check_specification(sketch(renamed(draft.text()), **json.loads(renamed(json.dumps(draft.data)))))


def some_map(random, old, new):
    """The plain one, often with a node or two sent anywhere."""
    node_map = {node_id: renamed(node_id) for node_id in old.nodes if renamed(node_id) in new.nodes}
    for node_id in random.sample(sorted(old.nodes), random.choice([0, 0, 1, 2])):
        alike = [other.id for other in new.nodes.values() if type(other.data) is type(old.nodes[node_id].data)]
        node_map |= {node_id: random.choice(alike)} if alike else {}
    return node_map


def test_after_any_accepted_move_every_run_can_finish(monkeypatch):
    monkeypatch.setattr(flow, "EVENTS_PER_COMMAND", 1)
    counts = Counter()
    for seed in range(4 * GRAPHS):
        draft, old = draw(seed)
        state = not old.problems and midway(old.process, draft.random)
        if revised := draft.random.random() < 0.7:
            draft.revise()
        if not state or (new := next_version(draft)).problems:
            continue
        node_map = some_map(draft.random, old.process, new.process)
        run, replayed = (Run(old.process, Instance(copy.deepcopy(state), {}), LATER, KnownFacts({})) for _ in range(2))
        try:
            with monkeypatch.context() as paused:
                # The explorer gives each automatic step its own data, so none may run before it looks.
                paused.setattr(flow, "EVENTS_PER_COMMAND", 0)
                proving.move(run, new.process, "2", node_map, None, [])
        except proving.Refused as refusal:
            if not revised and all(renamed(one) == other for one, other in node_map.items()):
                pytest.fail(f"seed {seed}: a mere renaming is refused. {refusal}")
            counts[refusal.problems[0].code] += 1
            continue
        for event in run.events:
            fold(replayed.instance, event, LATER)
        assert replayed.state == run.state, f"seed {seed}"
        with suppress(TooLarge):
            assert Explorer(new.process, migrated=True).fault(run.state) is None, f"seed {seed}: {draft}, {node_map}"
            counts["moved with a half-full join" if any(token.parked for token in state.tokens) else "moved"] += 1
    print(dict(counts.most_common()))
    assert min(counts[kind] for kind in ("moved", "moved with a half-full join", "DEADLOCK")) > 0


def some_process(random):
    while (report := check_specification(some_specification(random))).problems:
        pass
    return report.process


def act_at_random(case, random, times):
    for _ in range(times):
        if runs.waiting(case):
            with suppress(SignoffError):
                runs._act_at_random(case, random)


def test_no_accepted_move_lets_a_request_reach_the_end_against_a_policy_and_history_replays():
    counts, random = Counter(), Random(1)
    processes = [some_process(random) for _ in range(GRAPHS // 4)]
    facts = KnownFacts()
    for node_id in {node_id for process in processes for node_id in process.nodes}:
        facts.update(f"u-{node_id}")
    for seed in range(5 * GRAPHS):
        random = Random(seed)
        old, new = random.choices(processes, k=2)
        case = Case(old, some_input(random), facts=facts)
        act_at_random(case, random, random.randrange(5))
        if not runs.waiting(case):
            continue
        unchanged = random.random() < 0.3
        people = [node.id for node in new.nodes.values() if node.is_human_approval]
        node_map = {n: random.choice(people) for n in runs.waiting(case) if old.nodes[n].is_human_approval}
        try:
            move(case, old) if unchanged else move(case, new, node_map)
        except proving.Refused as refusal:
            if unchanged:
                pytest.fail(f"seed {seed}: a move to the same graph is refused. {refusal}")
            counts[refusal.problems[0].code] += 1
            continue
        act_at_random(case, random, 40)
        assert "POLICY" not in [event.code for event in case.events("incident.opened")], f"seed {seed}"
        assert case.replayed().state == case.state, f"seed {seed}"
        with suppress(conditions.EvaluationError):
            applies = conditions.holds(case.process.policies[0].when.tree, case.run().scope())
            counts[f"{case.status}{' under the policy' * applies}{', same graph' * unchanged}"] += 1
    print(dict(counts.most_common()))
    assert min(counts["approved under the policy"], counts["POLICY_BREACH"]) > 0
