"""The ways in which a run goes wrong, in words."""

from msgspec.structs import replace

from signoff_core.checks.findings import about
from signoff_core.checks.soundness.net import Hop, Net
from signoff_core.model.messages import msg
from signoff_core.model.problems import Problem


def deadlock(net: Net, join: str, filled: set[str]) -> Problem:
    nodes = net.process.nodes
    missing = next(edge for edge in net.steps[join].awaited if edge.id not in filled)
    message = msg("soundness.deadlock", edge=missing.id, step=nodes[missing.source])
    return replace(about(nodes[join], "DEADLOCK", message), edge_id=missing.id)


def same_edge(net: Net, hop: Hop) -> Problem:
    nodes = net.process.nodes
    message = msg("soundness.same_edge", edge=hop.edge, step=nodes[hop.source])
    return replace(about(nodes[hop.target], "RUNS_TWICE", message), edge_id=hop.edge)


def crowded(net: Net, at: str) -> Problem:
    message = msg("soundness.crowded")
    return about(net.process.nodes[at], "RUNS_TWICE", message)


def never_passed(net: Net, hop: Hop) -> Problem:
    nodes = net.process.nodes
    message = msg("soundness.never_passed", step=nodes[hop.target])
    return about(nodes[hop.source], "INVALID_RETURN", message)


def sealed_target(net: Net, hop: Hop) -> Problem:
    process = net.process
    message = msg("soundness.sealed", by="it" if hop.edge else "rejectPolicy", step=process.nodes[hop.target])
    return about(process.edges[hop.edge] if hop.edge else process.nodes[hop.source], "SEALED_TARGET", message)


def endless_loop(net: Net, at: str) -> Problem:
    message = msg("soundness.endless")
    return about(net.process.nodes[at], "ENDLESS_LOOP", message)


def cannot_finish(net: Net, at: str) -> Problem:
    message = msg("soundness.cannot_finish")
    return about(net.process.nodes[at], "CANNOT_FINISH", message)


def after_incident(problem: Problem) -> Problem:
    note = msg("soundness.after_incident")
    return problem.noted(note)


def too_complex(net: Net, at: str) -> Problem:
    message = msg("soundness.too_complex")
    return about(net.process.nodes[at], "TOO_COMPLEX", message)
