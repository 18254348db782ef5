"""How a past instance would have gone under another process.

Both processes are run with today's directory and the instance's own data and decisions, so a difference comes from the
process and its tables alone, and not from people who have since moved or from tasks that were passed on by hand.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from msgspec.structs import replace

from signoff_core.engine import lifecycle
from signoff_core.engine.events.lifecycle import DataChanged
from signoff_core.engine.events.migration import InstanceMigrated
from signoff_core.engine.events.movement import Decision, InstanceReturned
from signoff_core.engine.events.tasks import TaskResubmitted
from signoff_core.engine.facts import Facts
from signoff_core.engine.history import Entry
from signoff_core.engine.preview import Route, Script, walk
from signoff_core.engine.state import State
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json
from signoff_core.model.messages import Message, msg
from signoff_core.process.graph import Process


@dataclass
class Past:
    """An instance's last pass from the start."""

    state: State
    data: Json
    script: Script

    @classmethod
    def of(cls, state: State, entries: Iterable[Entry], submitted: Json) -> "Past":
        past, data = cls(state, submitted, Script()), submitted
        for event in (event for entry in entries for event in entry.events):
            match event:
                case DataChanged():
                    data = event.applied_to(data)
                    past.script.edits.setdefault(event.node_id or "", []).append(event)
                case Decision(by="votes" | "timeout" | "child"):
                    past.script.verdicts[event.node_id or ""] = event.verdict
                case TaskResubmitted() | InstanceReturned(cause="material"):
                    past.data, past.script = data, Script()
                case InstanceMigrated():
                    past.script = Script(
                        {event.renamed(node): verdict for node, verdict in past.script.verdicts.items()},
                        {event.renamed(node): edits for node, edits in past.script.edits.items()},
                    )
        return past


class Difference(NamedTuple):
    kind: Literal["added", "removed", "approvers", "order", "outcome", "input"]
    node_id: str | None = None
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    message: Message | None = None


def _ending(route: Route, process: Process) -> Message:
    if route.returned_to:
        return msg("job.ends_returned", step=process.nodes[route.returned_to])
    return msg("job.ends_in_incident" if route.ending == "incident" else "job.ends_as", status=route.ending)


def rerun(past: Past, process: Process, facts: Facts, *, check_input: bool = False) -> Route:
    state = past.state
    header = replace(state.header, record=None, templated_title=False)
    if check_input:
        run = lifecycle.admit(process, header, past.data, state.started_at, facts, past.data)
    else:
        run = lifecycle.begin(process, header, past.data, state.started_at, facts)
    run.state.choices = state.choices
    lifecycle.start(run)
    return walk(run, past.script)


def _intake(process: Process) -> tuple[object, ...]:
    return process.specification.input_type, process.schema, process.computed, process.validations, process.totals


def compare(
    past: Past, own: Process, candidate: Process, facts: Facts, new_facts: Facts | None = None
) -> list[Difference]:
    """`new_facts` are those of the candidate, where its decision tables differ."""
    before = rerun(past, own, facts)
    same_input = _intake(own) == _intake(candidate) and not candidate.tables
    try:
        after = rerun(past, candidate, new_facts or facts, check_input=not same_input)
    except InvalidArgument as error:
        return [Difference("input", message=error.msg)]
    old, new = before.steps(own), after.steps(candidate)
    found = [Difference("removed", node, before=people) for node, people in old.items() if node not in new]
    for node, people in new.items():
        if node not in old:
            found.append(Difference("added", node, after=people))
        elif set(people) != set(old[node]):
            found.append(Difference("approvers", node, old[node], people))
    if [node for node in old if node in new] != [node for node in new if node in old]:
        found.append(Difference("order", message=msg("job.other_order", steps=[candidate.nodes[node] for node in new])))
    if (before.ending, before.returned_to) != (after.ending, after.returned_to):
        found.append(
            Difference(
                "outcome", message=msg("job.other_ending", after=_ending(after, candidate), before=_ending(before, own))
            )
        )
    return found
