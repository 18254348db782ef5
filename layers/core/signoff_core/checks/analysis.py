"""Conservative bounds for one pass through a graph."""

import math
from collections.abc import Callable
from fractions import Fraction

from signoff_core.checks import walks
from signoff_core.checks.uses import references
from signoff_core.model.problems import Analysis
from signoff_core.process.graph import Node, Process


def analyse(process: Process) -> Analysis:
    nodes = process.nodes.values()
    forward = {n.id: [e.target for e in n.outgoing if not process.leads_back(n.id, e.target)] for n in nodes}
    order = [process.nodes[node_id] for node_id in walks.reverse_postorder(forward, process.start.id)]

    def total(cost: Callable[[Node], int]) -> int:
        # Every node counts once, and more often where several branches can pass it.
        return max(sum(map(cost, nodes)), _bound(process, order, cost, least=0))

    steps = total(lambda node: 0 if node.data.begins or node.data.ends else 1)
    if len(walks.components(forward, process.start.id)) == len(order):
        tokens = _bound(process, order, lambda _: 0, least=1)
    else:
        # A loop with two ways in has no single first pass.
        tokens = 1 + sum(len(node.outgoing) - 1 for node in nodes if node.data.forks)
    attempts = total(lambda node: node.data.work.max_attempts if node.data.work else 0)
    return Analysis(steps, tokens if steps else 0, attempts, sorted(references(process).queues))


def _bound(process: Process, order: list[Node], cost: Callable[[Node], int], least: int) -> int:
    """The most that the first token can come to: a fork adds up its branches, and a choice takes its dearest.

    The tokens that a join unites each bear an equal share of what follows it, so that this counts once.
    """
    worth: dict[str, Fraction] = {}
    for node in reversed(order):
        onward = [worth.get(edge.target, Fraction(least)) for edge in node.outgoing]
        if node.data.forks:
            share = Fraction(cost(node) + sum(onward), len(process.awaited(node)))
        else:
            share = cost(node) + max(onward, default=Fraction())
        worth[node.id] = max(share, Fraction(least))
    return math.ceil(worth[process.start.id])
