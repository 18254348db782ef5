"""The quick proof. A graph with no suspect is sound; a suspect is only a run worth trying."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from signoff_core.checks import walks
from signoff_core.checks.soundness.budget import Budget
from signoff_core.checks.soundness.net import Hop, Net, Option
from signoff_core.checks.soundness.sweep import Marking, Plan, Sweeper

_WENT_BACK, _ESCAPED = 1, 2


class Suspect(NamedTuple):
    node: str
    plan: Plan
    hurried: frozenset[str] = frozenset()
    """The steps that the run passes without waiting."""


def suspects(net: Net, budget: Budget) -> Iterator[Suspect]:
    for at in net.rank:
        if at in net.tangled and net.steps[at].parallel:
            # Here an edge goes back in one run and forward in another, so paths cannot be forgotten.
            yield Suspect(at, {})
            return
    sweeper, doomed = Sweeper(net, budget), _dooming_options(net)
    swept = sweeper.sweep(net.start, net.rank, lambda at, option: option.stops or (at, option) in doomed)
    for marking in swept.came:
        if marking.stuck and not marking.tokens:
            yield Suspect(marking.stuck, swept.plan(marking))
    for at, plan in swept.meetings.items():
        yield Suspect(at, plan)

    targets = {hop.target for at in swept.reached for hop in net.hops[at] if hop.back}
    sealing = _Sealing(net, sweeper)
    for at, marking in swept.reached.items():
        if at in targets and (sealed := sealing.plan(at)):
            yield Suspect(at, swept.plan(marking) | sealed)
        if (at in targets or at in net.tangled) and (loop := _loop_without_waiting(net, at, budget)):
            yield Suspect(at, swept.plan(marking) | loop, frozenset(loop))
    finishing = _finishing(net)
    if trapped := swept.reached.keys() - finishing:
        # The last of them is the one that turns back.
        at = max(trapped, key=lambda at: (net.rank[at], at))
        yield Suspect(at, swept.plan(swept.reached[at]))


def _dooming_options(net: Net) -> set[tuple[str, Option]]:
    """The moves after which a run is sure to go back or stop, so that a join left half full does no harm."""
    # Where a token may stand with no rejection among its latest decisions. A join may drop rejections.
    carried = {at: [h.target for o in step.options if not o.verdict for h in o.hops] for at, step in net.steps.items()}
    approved = [h.target for at in net.rank for o in net.steps[at].options if o.verdict == "approved" for h in o.hops]
    clean = walks.reach(carried, [*approved, *(at for at in net.rank if net.steps[at].awaited)])

    # From these nodes, a token that carries a rejection can only go back or stop the request.
    fatal: set[str] = set()
    # A token that comes back to one of these has not undone the move that led to it.
    revisited = {hop.target for at in net.rank for hop in net.hops[at] if hop.back}

    def dooms(option: Option, rejected: bool) -> bool:
        rejected = option.verdict == "rejected" if option.verdict else rejected
        return option.stops or any(hop.back or (rejected and hop.target in fatal) for hop in option.hops)

    for at in reversed(net.rank):
        step = net.steps[at]
        if step.awaited or at in revisited:
            continue
        if step.heeds_rejection or all(dooms(option, True) for option in step.options):
            fatal.add(at)
    return {(at, option) for at in net.rank for option in net.steps[at].options if dooms(option, at not in clean)}


class _Sealing:
    """A visit is sealed when one of its tokens leaves the nodes that it dominates and meets another at a join."""

    def __init__(self, net: Net, sweeper: Sweeper) -> None:
        self._net = net
        self._sweeper = sweeper
        self._above_forks = net.process.dominators.of_any(at for at in net.rank if net.steps[at].parallel)
        self._before_joins = walks.reach(walks.reverse(net.forward), (at for at in net.rank if net.steps[at].awaited))

    def plan(self, target: str) -> Plan | None:
        """Choices with which one token of the target goes back to it while another leaves for a join."""
        if target not in self._above_forks:
            return None
        net = self._net
        region = {at for at in net.rank if net.process.dominators.dominates(target, at)}
        exits = {to for at in region for to in net.forward[at] if to not in region and to in self._before_joins}
        if not exits:
            return None

        def marker(_: str, option: Option) -> int:
            went_back = any(hop.target == target for hop in option.hops)
            escaped = any(hop.target in exits and not hop.back for hop in option.hops)
            return went_back * _WENT_BACK | escaped * _ESCAPED

        last = max(net.rank[at] for at in region if any(hop.target == target for hop in net.hops[at]))
        swept = self._sweeper.sweep(
            target, region, marker, lambda at, marks: net.rank[at] > last and not marks & _WENT_BACK
        )
        both = Marking(0, _WENT_BACK | _ESCAPED)
        return swept.plan(both) if both in swept.came else None


def _loop_without_waiting(net: Net, head: str, budget: Budget) -> Plan | None:
    """Choices that lead from a node back to itself at once. A join on the way must fill at once too."""
    if net.steps[head].holds:
        return None
    entered: dict[str, list[tuple[Hop, Option]]] = defaultdict(list)
    passed = [head]
    for at in passed:
        budget.spend(1)
        for option in net.steps[at].instant:
            for hop in option.hops:
                if hop.target == head:
                    return _retrace(entered, head, hop, option)
                needed = len(net.steps[hop.target].awaited) or 1
                if not hop.back and len(entered[hop.target]) < needed:
                    entered[hop.target].append((hop, option))
                    if len(entered[hop.target]) == needed:
                        passed.append(hop.target)
    return None


def _retrace(entered: dict[str, list[tuple[Hop, Option]]], head: str, last: Hop, option: Option) -> Plan:
    plan: Plan = {}
    pending = [(last, option)]
    while pending:
        hop, taken = pending.pop()
        if hop.source not in plan:
            plan[hop.source] = taken
            pending += entered[hop.source] if hop.source != head else []
    return plan


def _finishing(net: Net) -> set[str]:
    """The nodes with an option that sends every token to such a node, starting from those that send none.

    Taking those options brings every token nearer to an end. So a graph of such nodes with no deadlock can finish.
    """
    sources = walks.reverse({at: [hop.target for hop in net.hops[at]] for at in net.rank})
    found: set[str] = set()
    pending = list(net.rank)
    while pending:
        at = pending.pop()
        if at not in found and any(all(hop.target in found for hop in o.hops) for o in net.steps[at].options):
            found.add(at)
            pending += sources[at]
    return found
