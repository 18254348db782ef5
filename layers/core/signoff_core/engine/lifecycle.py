"""Commands on an instance as a whole."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from msgspec.structs import replace

from signoff_core.engine import choices, data, derived, flow, moves
from signoff_core.engine.events.lifecycle import CommentAdded, InstanceCancelled, InstanceFailed, InstanceStarted
from signoff_core.engine.events.tasks import TaskUrged
from signoff_core.engine.facts import Facts
from signoff_core.engine.run import Run
from signoff_core.engine.state import Header, Instance, State
from signoff_core.model import schemas
from signoff_core.model.errors import InvalidArgument, StateConflict
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import Message, msg
from signoff_core.process.graph import Process
from signoff_core.process.rules import Strategy

F = TypeVar("F", bound=Facts)


def admit(process: Process, header: Header, submitted: Json, now: int, facts: F, stored: Json = None) -> Run[F]:
    """Check the input and begin an instance. Follow it with `start`, or with `cancel`.

    `stored` is the record or the calling instance's data that the input came from.
    """
    kind, stated = process.specification.input_type.kind, submitted
    if not schemas.is_kind(submitted, kind):
        raise InvalidArgument(msg("request.wrong_kind", kind=kind))
    data.check_size(submitted)
    if header.record:
        data.check_record(submitted)
    if schema := facts.collection_schema(header.record.collection) if header.record else process.schema:
        submitted = schemas.with_defaults(schema, submitted)
        data.check_size(submitted)
    if process.computed:
        submitted = _with_computed(Run(process, Instance(State(header, now), submitted), now, facts), stated, stored)
    if schema:
        undeclared = process.computed.keys() - schemas.resolve(schema, schema).get("properties", {}).keys()
        declared = {f: value for f, value in submitted.items() if f not in undeclared} if undeclared else submitted
        schemas.validate(schema, declared, "input", stored)
    if header.templated_title:
        header = replace(header, title=data.title_for(process, facts, header.starter, submitted) or header.title)
    run = begin(process, header, submitted, now, facts)
    derived.check(run, submitted)
    derived.record(run)
    return run


def _with_computed(run: Run, stated: JsonObject, stored: Json) -> JsonObject:
    submitted = run.instance.data
    try:
        result: JsonObject = derived.computed(run, submitted)
    except InvalidArgument:
        # The form's own message about a wrong value says more than that of the expression which tripped on it.
        data.check_schema(run, submitted)
        raise
    derived.require_unwritten(run, stated, stored or {}, result)
    data.check_size(result)
    return result


def begin(process: Process, header: Header, submitted: Json, now: int, facts: F) -> Run[F]:
    timeout = process.specification.timeout_ms
    run = Run(process, Instance(State(header, now), submitted), now, facts)
    run.emit(InstanceStarted(actor=header.starter, header=header, deadline=now + timeout if timeout else None))
    return run


def start(run: Run, assignees: Mapping[str, Sequence[str]] | None = None) -> None:
    choices.record(run, Strategy.STARTER_CHOICE, assignees or {}, run.state.header.starter)
    flow.arrive(run, run.state.tokens[0], run.process.start)
    flow.advance(run)


def cancel(run: Run, cause: str, actor: str | None = None, reason: str = "") -> None:
    run.require_running()
    moves.finish(run, InstanceCancelled(actor=actor, cause=cause, reason=reason))


def fail(run: Run, code: str, message: Message) -> None:
    moves.finish(run, InstanceFailed(code=code, **message.record()))


def urge(run: Run, actor: str | None, comment: str = "") -> None:
    run.require_running()
    tasks = [task for task in run.state.tasks.values() if task.open]
    if not tasks:
        raise StateConflict(msg("request.nobody_to_urge"))
    for task in tasks:
        run.emit(TaskUrged(actor=actor, task=task.number, assignee=task.assignee, node_id=task.node, comment=comment))


def comment(run: Run, actor: str | None, text: str) -> None:
    run.emit(CommentAdded(actor=actor, comment=text))
