"""The ways in which a run goes wrong, in words."""

from msgspec.structs import replace

from signoff_core.checks.findings import about, name
from signoff_core.checks.soundness.net import Hop, Net
from signoff_core.model.problems import Problem


def deadlock(net: Net, join: str, filled: set[str]) -> Problem:
    nodes = net.process.nodes
    missing = next(edge for edge in net.steps[join].awaited if edge.id not in filled)
    message = (
        f"this join waits for every in-edge, and in one run nothing comes by edge {missing.id!r} from "
        f"{name(nodes[missing.source])}. Bring the arms of a choice together at one node before the join, "
        "and let a branch leave early only by going back or by a rejected end"
    )
    return replace(about(nodes[join], "DEADLOCK", message), edge_id=missing.id)


def same_edge(net: Net, hop: Hop) -> Problem:
    nodes = net.process.nodes
    message = (
        f"two branches can both arrive by edge {hop.edge!r} from {name(nodes[hop.source])}, and the join takes "
        "only one. Give each branch an edge of its own into the join"
    )
    return replace(about(nodes[hop.target], "RUNS_TWICE", message), edge_id=hop.edge)


def crowded(net: Net, at: str) -> Problem:
    message = "two branches can be here at once. Only a wf-parallel joins branches: put one before this step"
    return about(net.process.nodes[at], "RUNS_TWICE", message)


def never_passed(net: Net, hop: Hop) -> Problem:
    nodes = net.process.nodes
    message = f"rejectPolicy returns to {name(nodes[hop.target])}, which is not on this request's path"
    return about(nodes[hop.source], "INVALID_RETURN", message)


def sealed_target(net: Net, hop: Hop) -> Problem:
    process = net.process
    message = (
        f"{'it' if hop.edge else 'rejectPolicy'} goes back to {name(process.nodes[hop.target])}, but by then a join "
        "may have united work that followed that step with another branch. Go back to a step before the fork"
    )
    return about(process.edges[hop.edge] if hop.edge else process.nodes[hop.source], "SEALED_TARGET", message)


def endless_loop(net: Net, at: str) -> Problem:
    message = (
        "a run can come back here again and again without ever waiting. Lead the loop back to a human approval or "
        "the start, or put a step in it that always waits, such as a timer with a delay"
    )
    return about(net.process.nodes[at], "ENDLESS_LOOP", message)


def cannot_finish(net: Net, at: str) -> Problem:
    message = (
        "once a run is here it can never finish, since whatever is chosen some branch goes round again. "
        "Give every branch of the loop a way forward"
    )
    return about(net.process.nodes[at], "CANNOT_FINISH", message)


def after_incident(problem: Problem) -> Problem:
    note = "The run shown needs an incident at a gateway or wf-cc, which lets another branch overtake it"
    return replace(problem, message=f"{problem.message}. {note}")


def too_complex(net: Net, at: str) -> Problem:
    message = (
        "the graph has too many possible runs to prove that none goes wrong from here. Close each fork with its own "
        "join, lead each loop back to a step on every route to it, or move part of the graph into a sub-process"
    )
    return about(net.process.nodes[at], "TOO_COMPLEX", message)
