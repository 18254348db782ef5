"""The route that an instance would take."""

from dataclasses import dataclass, field
from itertools import takewhile

from msgspec.structs import replace

from signoff_core.engine import choices, derived, flow, moves
from signoff_core.engine.events.lifecycle import DataChanged, InstanceCopied
from signoff_core.engine.events.movement import InstanceReturned, NodeEntered, NodeLeft
from signoff_core.engine.events.tasks import TaskCreated, VoteSkipped
from signoff_core.engine.people import separation, voting
from signoff_core.engine.run import Run
from signoff_core.engine.state import Token
from signoff_core.process.graph import Edge, Process
from signoff_core.process.nodes import Verdict
from signoff_core.process.rules import Strategy


@dataclass
class Script:
    """What people do, by node. Where it is silent they approve and edit nothing."""

    verdicts: dict[str, Verdict] = field(default_factory=dict)
    edits: dict[str, list[DataChanged]] = field(default_factory=dict)


@dataclass
class Route:
    nodes: dict[str, list[str]] = field(default_factory=dict)
    """Each node passed, in order, with its people."""
    edges: list[str] = field(default_factory=list)
    skipped: dict[str, list[str]] = field(default_factory=dict)
    """By node, those of its people whose vote is filled in for them."""
    ending: str = ""
    returned_to: str | None = None

    def steps(self, process: Process) -> dict[str, tuple[str, ...]]:
        """The nodes at which the instance waits or is copied."""
        return {
            node: tuple(people)
            for node, people in self.nodes.items()
            if process.nodes[node].data.waits or process.nodes[node].data.informs
        }

    def branches(self, process: Process) -> dict[str, tuple[Edge, ...]]:
        """Return the parallel branches that each node lies on, outermost first. A branch is an edge out of a fork."""
        taken = set(self.edges)
        of_edge: dict[str, tuple[Edge, ...]] = {}
        of_node: dict[str, tuple[Edge, ...]] = {}
        for node in map(process.nodes.__getitem__, self.nodes):
            # A join is on the branches that all the edges into it share.
            levels = zip(*(of_edge[edge.id] for edge in node.incoming if edge.id in of_edge), strict=False)
            shared = takewhile(lambda level: all(edge is level[0] for edge in level), levels)
            here = of_node[node.id] = tuple(level[0] for level in shared)
            leaving = [edge for edge in node.outgoing if edge.id in taken]
            of_edge |= {edge.id: (*here, edge) if len(leaving) > 1 else here for edge in leaving}
        return of_node


def walk(run: Run, script: Script) -> Route:
    """Run a new instance until it ends, stops at incidents, or goes back to an earlier step."""
    route = Route()
    while not _record_events(route, run):
        if not run.state.moving:
            token = next((token for token in run.state.tokens if not token.parked and not _is_stuck(run, token)), None)
            if token is None:
                route.ending = "incident" if run.state.running else run.state.status
                break
            _let_pass(run, token, script)
        flow.advance(run)
    return route


def _record_events(route: Route, run: Run) -> str:
    events, run.events = run.events, []
    for event in events:
        match event:
            case InstanceReturned():
                route.ending, route.returned_to = "returned", event.node_id
                break
            case NodeEntered(node_id=str(node_id)):
                route.nodes.setdefault(node_id, [])
            case NodeLeft(edges=edges):
                route.edges += edges
            case VoteSkipped(assignee=user):
                route.nodes[event.node_id or ""].append(user)
                route.skipped.setdefault(event.node_id or "", []).append(user)
            case TaskCreated(assignee=user) | InstanceCopied(user=user):
                route.nodes[event.node_id or ""].append(user)
    return route.ending


def _is_stuck(run: Run, token: Token) -> bool:
    """Return whether an incident stops the token. A step that waits for an approver's choice does not count."""
    if token.incident is None:
        return False
    node = run.node_at(token)
    lacks_people = token.incident.code in ("NO_ASSIGNEE", "TOO_FEW_ASSIGNEES")
    return not (lacks_people and choices.takes(node, Strategy.APPROVER_CHOICE))


def _let_pass(run: Run, token: Token, script: Script) -> None:
    node_id, tasks = run.node_at(token).id, run.state.tasks_at(token.visit)
    for edit in script.edits.get(node_id, ()) if isinstance(run.instance.data, dict) else ():
        run.emit(replace(edit, title=None))
        derived.bring_up_to_date(run, run.instance.data, lenient=True)
    with moves.failure_as_incident(run, token):
        if (tasks or token.child) and script.verdicts.get(node_id) == "rejected":
            moves.decide(run, token, "rejected", "votes")
        elif token.child:
            moves.decide(run, token, "approved", "child")
        elif token.incident:
            moves.decide(run, token, "approved", "votes")
        elif tasks:
            separation.note_deciders(run, node_id, [tasks[0].assignee])
            voting.cast(run, tasks[0], "approved")
            voting.evaluate(run, token)
        else:
            moves.go_on(run, token)
