"""Carrying out the engine's effects. Each looks at the current state, so it is safe late, twice or out of order."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from signoff_core.conditions import EvaluationError
from signoff_core.engine import flow, lifecycle, timers
from signoff_core.engine.effects import CancelChild, Continue, FireTimer, ResumeParent, StartChild
from signoff_core.engine.events.lifecycle import Ending
from signoff_core.engine.events.waits import ChildEnded
from signoff_core.engine.run import Failure, Run
from signoff_core.engine.state import Instance, Lineage
from signoff_core.engine.steps import subprocess
from signoff_core.model.errors import InvalidArgument
from signoff_core.services.common.runner import repeatable
from signoff_core.services.definitions import catalog, lookup
from signoff_core.services.instances import announcing, attaching, numbers
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances.commands import starting
from signoff_core.services.instances.facts import StoredFacts
from signoff_core.services.instances.repository import STATES, STUBS
from signoff_core.services.instances.transaction import InstanceTransaction, in_background, load_run, require_caught_up
from signoff_core.store.codec import Damaged
from signoff_core.store.session import Session


@repeatable
def fire_timer(session: Session, effect: FireTimer) -> None:
    _apply(session, effect.instance_id, lambda run: timers.fire(run, effect))


@repeatable
def resume(session: Session, effect: Continue) -> None:
    """Run one transaction's worth of steps, so that a long run takes turns with others. It dispatches the next."""
    state = STATES.get(session, effect.instance_id)
    if state and state.seq == effect.seq:
        in_background(session, effect.instance_id, timers.catch_up)


@repeatable
def cancel_child(session: Session, effect: CancelChild) -> None:
    """A child that has not started yet is cancelled as it starts."""
    _apply(session, effect.instance_id, lambda run: lifecycle.cancel(run, "parent"))


@repeatable
def resume_parent(session: Session, effect: ResumeParent) -> None:
    _apply(session, effect.instance_id, partial(_take_outcome, session, effect.child_id))


def _take_outcome(session: Session, child_id: str, parent: Run) -> None:
    token = subprocess.waiting_for(parent.state, child_id)
    if token and (child := load_run(session, child_id)) and not child.state.running:
        take_files = partial(attaching.inherit, session, parent, child_id, parent.instance.data)
        parent.child_reason = "" if child.state.status == "approved" else _reason_for_ending(session, child_id)
        subprocess.child_ended(parent, token, child.state, child.scope(), take_files)
        flow.advance(parent)


def _reason_for_ending(session: Session, instance_id: str) -> str:
    """Return what the person wrote who ended the instance, or who ended the sub-process that ended it."""
    # The parent must go on even if that cannot be read.
    with suppress(Damaged):
        for entry in instances.entries(session, instance_id):
            if any(isinstance(event, Ending) for event in entry.events):
                child = next((event.child_id for event in entry.events if isinstance(event, ChildEnded)), None)
                return _reason_for_ending(session, child) if child else announcing.reason_in(entry.events)
    return ""


@repeatable
def start_child(session: Session, effect: StartChild) -> None:
    parent = InstanceTransaction.load_if_exists(session, effect.instance_id)
    if parent and not (STATES.get(session, effect.child_id) or STUBS.get(session, effect.child_id)):
        _start_child(session, parent.run, effect)
        # Otherwise the parent could be cancelled, and find no child to cancel, between our read and our commit.
        STATES.guard(session, effect.instance_id)


def _start_child(session: Session, parent: Run, effect: StartChild) -> None:
    token = subprocess.waiting_for(parent.state, effect.child_id)
    then = parent.instance if parent.state.data_seq <= effect.seq and token else None
    then = then or instances.load_at(session, effect.instance_id, effect.seq) or parent.instance
    node_id = parent.node_at(token).id if then is parent.instance and token else effect.node_id
    caller = Run(instances.process_of(session, then.state), Instance(then.state, then.data), parent.now, parent.facts)
    called = caller.process.frozen.children[node_id]
    definition = lookup.by_id(session, called.definition_id)
    if definition is None:
        raise lookup.missing(called.definition_id)
    process = catalog.load(session, definition.id, called.version).process
    header = starting.header_for(definition, called.version, process, effect.child_id, parent.state.header.starter)
    header = numbers.assign(session, process, replace(header, retain_until=parent.state.header.retain_until))
    facts, refusal = StoredFacts(session, definition.id, effect.child_id), None
    try:
        submitted, lineage = subprocess.child_start(caller, node_id)
        run = lifecycle.admit(process, replace(header, lineage=lineage), submitted, session.now, facts, submitted)
        attaching.inherit(session, run, effect.instance_id, None, run.instance.data)
    except (InvalidArgument, EvaluationError, Failure) as error:
        # The parent already lists the child, so it exists, as a failed instance that says why.
        header, refusal = replace(header, lineage=Lineage(effect.instance_id, 1), record=None), error.msg
        run = lifecycle.begin(process, header, {}, session.now, facts)
    transaction = InstanceTransaction(session, run, new=True)
    if token is None:
        lifecycle.cancel(run, "parent")
    elif refusal:
        lifecycle.fail(run, "INVALID_INPUT", refusal)
    else:
        lifecycle.start(run)
    transaction.save()


def _apply(session: Session, instance_id: str, change: Callable[[Run], None]) -> None:
    require_caught_up(session, instance_id)
    in_background(session, instance_id, change)
