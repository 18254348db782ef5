"""One run of the machine, which takes every branch as far forward as the plan allows."""

from collections.abc import Container
from typing import NamedTuple

from signoff_core.checks.soundness import faults
from signoff_core.checks.soundness.budget import Budget
from signoff_core.checks.soundness.machine import FINISHED, Machine, Move, State
from signoff_core.checks.soundness.net import Option
from signoff_core.checks.soundness.sweep import Plan
from signoff_core.model.problems import Problem


class Run(NamedTuple):
    state: State
    path: list[str]
    fault: Problem | None = None
    undone: bool = False
    """Whether its last move went back or ended the request, either of which would hide the fault."""


class Replay:
    def __init__(
        self, machine: Machine, plan: Plan, budget: Budget, *, hurried: Container[str] = (), held: Container[str] = ()
    ) -> None:
        """The run does not wait at `hurried` steps, where they allow that, and does not leave `held` ones."""
        self._machine = machine
        self._net = machine.net
        self._plan = plan
        self._hurried = hurried
        self._held = held
        self._budget = budget
        self._put_off: set[str] = set()

    def run(self) -> Run:
        run = self._settle(self._machine.first, [])
        while not run.fault and (further := self._advance(run)):
            run = further
        return run

    def _advance(self, run: Run) -> Run | None:
        free = [token for token in run.state.resting if not token.edge and token.at not in self._held]
        for token in sorted(free, key=lambda token: (token.at in self._put_off, self._net.rank[token.at])):
            further = self._settle(self._machine.leave(run.state, token, self._choice(token.at)), run.path)
            if further.fault or not further.undone:
                return further
            self._put_off.add(token.at)
        return None

    def _settle(self, state: State, before: list[str]) -> Run:
        path, seen, went_back = list(before), set(), False
        while state.moving:
            self._budget.spend(state.effort)
            at = state.moving[0][0].target
            path.append(at)
            move = self._pick(at, list(self._machine.arrivals(state)))
            if move.fault or (move.state in seen and move.went_back):
                return Run(state, path, move.fault or faults.endless_loop(self._net, at))
            state, went_back = move.state, went_back or move.went_back
            seen.add(state)
        return Run(state, path, self._machine.deadlock(state), went_back or state == FINISHED)

    def _pick(self, at: str, moves: list[Move]) -> Move:
        """The last move is the one that comes to rest, where there is one."""
        if at in self._held or (self._net.steps[at].waits and at not in self._hurried):
            return moves[-1]
        choice = self._choice(at)
        return next((move for move in moves if move.option == choice), moves[-1])

    def _choice(self, at: str) -> Option:
        def progress(option: Option) -> int:
            return max((1 + (hop.target not in self._net.tails) for hop in option.hops if not hop.back), default=0)

        return self._plan.get(at) or max(self._net.steps[at].options, key=progress)
