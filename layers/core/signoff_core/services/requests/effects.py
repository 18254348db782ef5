"""Carrying out the engine's effects. Each looks at the current state, so it is safe late, twice or out of order."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from signoff_core.conditions import EvaluationError
from signoff_core.engine import flow, lifecycle, timers
from signoff_core.engine.effects import CancelChild, Continue, FireTimer, ResumeParent, StartChild
from signoff_core.engine.run import Failure, Run
from signoff_core.engine.state import Lineage, Request
from signoff_core.engine.steps import subprocess
from signoff_core.model.errors import InvalidArgument
from signoff_core.services.definitions import catalog, lookup
from signoff_core.services.requests import attaching, changes, slots, starting, storage
from signoff_core.services.requests.changes import Change
from signoff_core.services.requests.facts import StoredFacts
from signoff_core.store.retry import transact
from signoff_core.store.session import Session


def fire_timer(session: Session, effect: FireTimer) -> None:
    _apply(session, effect.instance_id, lambda run: timers.fire(run, effect))


def carry_on(session: Session, effect: Continue) -> None:
    # Opening a request finishes what it was left to do.
    _apply(session, effect.instance_id, flow.advance)


def cancel_child(session: Session, effect: CancelChild) -> None:
    """A child that has not started yet is cancelled as it starts."""
    _apply(session, effect.instance_id, lambda run: lifecycle.cancel(run, "parent"))


def resume_parent(session: Session, effect: ResumeParent) -> None:
    def resume(run: Run) -> None:
        token = subprocess.waiting_for(run.state, effect.child_id)
        child = changes.begin(session, effect.child_id) if token else None
        if token and child:
            take_files = partial(attaching.inherit, session, run, effect.child_id, run.request.data)
            subprocess.child_ended(run, token, child.state, child.run.scope(), take_files)
            flow.advance(run)

    _apply(session, effect.instance_id, resume)


def start_child(session: Session, effect: StartChild) -> None:
    def work() -> None:
        parent = changes.begin(session, effect.instance_id)
        started = storage.load_state(session, effect.child_id) or session.get(slots.stub_slot(effect.child_id))
        if parent and not started:
            _start_child(session, parent.run, effect)
            # Otherwise the parent could be cancelled, and find no child to cancel, between our read and our commit.
            session.guard(slots.state_slot(effect.instance_id))

    transact(session, work, repeatable=True)


def _start_child(session: Session, parent: Run, effect: StartChild) -> None:
    token = subprocess.waiting_for(parent.state, effect.child_id)
    then = parent.request if parent.state.data_seq <= effect.seq and token else None
    then = then or storage.load_at(session, effect.instance_id, effect.seq) or parent.request
    node_id = parent.node_at(token).id if then is parent.request and token else effect.node_id
    caller = Run(storage.process_of(session, then.state), Request(then.state, then.data), parent.now, parent.facts)
    called = caller.process.frozen.children[node_id]
    definition = lookup.by_id(session, called.definition_id)
    if definition is None:
        raise lookup.missing(called.definition_id)
    process = catalog.load(session, definition.id, called.version).process
    header = starting.header_for(definition, called.version, process, effect.child_id, parent.state.header.starter)
    header = replace(header, retain_until=parent.state.header.retain_until)
    facts, refusal = StoredFacts(session, definition.id, effect.child_id), None
    try:
        submitted, lineage = subprocess.child_start(caller, node_id)
        run = lifecycle.admit(process, replace(header, lineage=lineage), submitted, session.now, facts, submitted)
        attaching.inherit(session, run, effect.instance_id, None, run.request.data)
    except (InvalidArgument, EvaluationError, Failure) as error:
        # The parent already lists the child, so it exists, as a failed request that says why.
        header, refusal = replace(header, lineage=Lineage(effect.instance_id, 1), record=None), error.msg
        run = lifecycle.begin(process, header, {}, session.now, facts)
    change = Change(session, run, new=True)
    if token is None:
        lifecycle.cancel(run, "parent")
    elif refusal:
        lifecycle.fail(run, "INVALID_INPUT", refusal)
    else:
        lifecycle.start(run)
    change.save()


def _apply(session: Session, instance_id: str, command: Callable[[Run], None]) -> None:
    def work() -> None:
        change = changes.begin(session, instance_id)
        if change and change.state.running:
            command(change.run)
            change.save()

    transact(session, work, repeatable=True)
