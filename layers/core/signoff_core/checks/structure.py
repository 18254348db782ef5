"""One start, an end, and a way from the one to the other through every node."""

from collections import defaultdict
from dataclasses import dataclass

from signoff_core.checks import walks
from signoff_core.checks.findings import Findings
from signoff_core.model.messages import msg
from signoff_core.process import cells
from signoff_core.process.graph import Process


@dataclass(frozen=True, slots=True)
class Structure:
    rooted: bool
    """Whether there is exactly one start."""
    cut: frozenset[str]
    """Nodes that lost an edge because it, or its other end, could not be read."""
    stranded: frozenset[str]
    """Nodes that have no way to an end, and joins that wait for a node that is never reached."""


def check(process: Process, findings: Findings) -> Structure:
    starts = [node for node in process.nodes.values() if node.data.begins]
    if not starts:
        findings.refuse(None, "NO_START", msg("check.no_start"))
    for extra in starts[1:]:
        findings.refuse(extra, "SEVERAL_STARTS", msg("check.several_starts", step=starts[0]))

    links = {node.id: [edge.target for edge in node.outgoing] for node in process.nodes.values()}
    lost_out, lost_in = _lost_edges(process)
    # An edge that could not be read is already reported, and gets the benefit of the doubt.
    reached = walks.reach(links, [*(start.id for start in starts), *lost_in]) if starts else set(links)
    stranded = _without_end(process, links, lost_out, findings)
    for node in process.nodes.values():
        if node.id not in reached:
            findings.refuse(node, "UNREACHABLE", msg("check.unreachable"))
            stranded.update(t for t in links[node.id] if process.nodes[t].data.forks)
    stranded.update(node_id for node_id in lost_in if process.nodes[node_id].data.forks)
    return Structure(len(starts) == 1, frozenset(lost_out), frozenset(stranded))


def _lost_edges(process: Process) -> tuple[set[str], set[str]]:
    """The nodes with a drawn out-edge, and those with a drawn in-edge, that the process does not have."""
    graph = process.specification.body.graph
    drawn: dict[str, dict[str | None, int]] = {"source": defaultdict(int), "target": defaultdict(int)}
    for edge in graph["edges"] if graph else ():
        for side, counts in drawn.items():
            counts[cells.end_of(edge, side)[0]] += 1
    nodes = process.nodes.values()
    return (
        {node.id for node in nodes if drawn["source"][node.id] > len(node.outgoing)},
        {node.id for node in nodes if drawn["target"][node.id] > len(node.incoming)},
    )


def _without_end(process: Process, links: dict[str, list[str]], cut: set[str], findings: Findings) -> set[str]:
    nodes = process.nodes.values()
    ends = [node.id for node in nodes if node.data.ends]
    if not ends:
        findings.refuse(None, "NO_END", msg("check.no_end"))
        return set(links)
    # A missing out-edge is reported at its own node, not at every node before it.
    open_ended = [node.id for node in nodes if not node.outgoing or (node.is_human_approval and not node.onward)]
    stranded = links.keys() - walks.reach(walks.reverse(links), [*ends, *cut, *open_ended])
    for node in nodes:
        if node.id in stranded:
            findings.refuse(node, "NO_WAY_TO_END", msg("check.no_way_out"))
    return stranded
