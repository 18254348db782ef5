"""The quick proof first; the machine confirms what that suspects, and an exhaustive search settles the rest."""

from contextlib import suppress
from itertools import islice

from msgspec.structs import replace

from signoff_core.checks.soundness import faults
from signoff_core.checks.soundness.budget import Budget, Exhausted
from signoff_core.checks.soundness.lanes import Lanes
from signoff_core.checks.soundness.machine import Machine
from signoff_core.checks.soundness.net import Net
from signoff_core.checks.soundness.replay import Replay, Run
from signoff_core.checks.soundness.search import Search
from signoff_core.checks.soundness.suspects import Suspect, suspects
from signoff_core.model.problems import Problem
from signoff_core.process.graph import Process

SWEEP_EFFORT = 150_000
REPLAY_EFFORT = 300_000
SEARCH_EFFORT = 1_000_000
_MOST_SUSPECTS = 40


def check(process: Process, unclear: frozenset[str] = frozenset()) -> list[Problem]:
    """The ways in which a run can go wrong. `unclear` nodes have problems of their own, and runs stop at them."""
    net = Net(process, unclear)
    found: list[Suspect] = []
    try:
        for suspect in islice(suspects(net, Budget(SWEEP_EFFORT)), _MOST_SUSPECTS):
            found.append(suspect)
    except Exhausted:
        found.append(Suspect(net.start, {}))
    if not found:
        return []
    try:
        # A run with no incident in it is the easier one to follow, so it is looked for first.
        if problems := _faults(Machine(net), found):
            return problems
        return [faults.after_incident(problem) for problem in _faults(Machine(net, incidents=True), found)]
    except Exhausted:
        return [] if unclear else [faults.too_complex(net, found[0].node)]


def _faults(machine: Machine, found: list[Suspect]) -> list[Problem]:
    if problems := _confirmed(machine, found):
        return problems
    budget = Budget(SEARCH_EFFORT)
    fault = Search(machine, machine.first, [], lanes=Lanes(machine.net, budget)).run(budget)
    if fault and fault.code == "CANNOT_FINISH":
        # A branch that was held still may have had a way to end the request.
        fault = Search(machine, machine.first, []).run(Budget(SEARCH_EFFORT))
    return [fault] if fault else []


def _confirmed(machine: Machine, found: list[Suspect]) -> list[Problem]:
    budget = Budget(REPLAY_EFFORT)
    runs: list[Run] = []
    with suppress(Exhausted):
        for suspect in found:
            runs.append(Replay(machine, suspect.plan, budget, hurried=suspect.hurried).run())
    problems: dict[tuple[str, str | None], Problem] = {}
    for run in runs:
        if run.fault:
            problems.setdefault((run.fault.code, run.fault.node_id), replace(run.fault, path=run.path))
    if problems:
        return list(problems.values())
    # Where a replay ends most branches have run, so what is left can be searched even in a wide graph.
    with suppress(Exhausted):
        for run in runs:
            if fault := Search(machine, run.state, run.path).run(budget):
                return [fault]
    return []
