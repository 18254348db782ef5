"""An instance's data: what fits, and what a change sets off."""

from signoff_core import conditions
from signoff_core.engine import derived, material, moves
from signoff_core.engine.events.lifecycle import ApprovalsVoided, DataChanged
from signoff_core.engine.facts import Facts
from signoff_core.engine.material import NO_IMPACT, Impact
from signoff_core.engine.people.assigner import TaskAssigner
from signoff_core.engine.run import Failure, Run
from signoff_core.engine.state import RECORD_COLUMNS, Token
from signoff_core.model import exact, limits, schemas
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import msg
from signoff_core.process import titles
from signoff_core.process.graph import Process


def check_size(data: Json) -> None:
    if len(exact.dumps(data)) > limits.DATA_BYTES:
        raise InvalidArgument(msg("request.too_large", most=limits.DATA_BYTES))


def check_record(data: JsonObject) -> None:
    for field in RECORD_COLUMNS:
        if field in data:
            raise InvalidArgument(msg("request.engine_field", field=field), field=field)


def patched(run: Run, patch: JsonObject) -> JsonObject:
    if not isinstance(run.instance.data, dict):
        raise InvalidArgument(msg("request.no_fields"))
    merged: JsonObject = exact.merge_patch(run.instance.data, patch)
    schema = run.schema()
    return schemas.with_defaults_restored(schema, run.instance.data, merged) if schema else merged


def change(run: Run, token: Token, new: JsonObject, actor: str | None = None, *, automatic: bool = False) -> Impact:
    """Replace the data if it fits. Follow it with `start_over` or `renew_tasks`, as the impact says.

    `automatic` marks a worker's or a sub-process's output, which may not start the instance over twice in a row.
    """
    old, header, node = run.instance.data, run.state.header, run.node_at(token)
    stated, new = new, derived.computed(run, new)
    derived.require_unwritten(run, stated, old, new)
    values = {f: value for f, value in new.items() if f not in old or not material.is_same(old[f], value)}
    removed = tuple(field for field in old if field not in new)
    if not values and not removed:
        return NO_IMPACT
    check_size(new)
    if header.record:
        check_record(values)
    check_schema(run, new)
    derived.check(run, new, old)
    by_starter = node is run.process.start
    impact = NO_IMPACT if by_starter else material.impact(run, token, new, (*values, *removed), actor)
    if automatic and impact.voided and node.id in run.state.restarted_by:
        raise Failure("RESTART_LOOP", msg("incident.restart_loop"))
    title = title_for(run.process, run.facts, header.starter, new) if header.templated_title else None
    filled = () if by_starter else tuple(field for field in values if material.counts_as_empty(run, field))
    run.emit(
        DataChanged(actor=actor, node_id=node.id, values=values, removed=removed, title=title or None, filled=filled)
    )
    derived.record(run)
    return impact


def start_over(
    run: Run,
    token: Token,
    previous: JsonObject,
    actor: str | None = None,
    node_id: str = "",
    *,
    automatic: bool = False,
) -> None:
    """Void every approval, and go through the graph again with no resubmit. Name the node if the token has left it."""
    node_id = node_id or run.node_at(token).id
    run.emit(ApprovalsVoided(actor=actor, node_id=node_id, previous=previous, automatic=automatic))
    token = moves.go_back(run, token, run.state.visits[0], "material", actor)
    moves.go_on(run, moves.enter(run, token, run.process.start))


def renew_tasks(run: Run, impact: Impact) -> None:
    """Replace the outdated tasks that are still unfinished, so that nobody decides from a page with an old value."""
    assigners: dict[int, TaskAssigner] = {}
    for task in filter(None, map(run.state.tasks.get, impact.outdated)):
        moves.cancel(run, [task], "replaced")
        if task.visit not in assigners:
            assigners[task.visit] = TaskAssigner(run, run.state.visit(task.visit))
        assigners[task.visit].renew(task)


def title_for(process: Process, facts: Facts, starter: str | None, data: Json) -> str:
    def value_of(name: str) -> Json:
        if name == "$starter.name":
            user = facts.users([starter]).get(starter) if starter else None
            return user and user.name
        return starter if name == "$starter.id" else conditions.lookup(data, tuple(name.split(".")))

    return titles.render(process.specification.settings.title_template or "", value_of)


def check_schema(run: Run, new: JsonObject) -> None:
    schema = run.schema()
    if schema is None:
        return
    # Steps may add fields that the input does not declare, and a live form may since have come to require more.
    added = run.process.added_fields - schemas.resolve(schema, schema).get("properties", {}).keys()
    required = [field for field in schema.get("required", ()) if field in run.instance.data]
    values = {field: value for field, value in new.items() if field not in added}
    schemas.validate({**schema, "required": required}, values, "data", run.instance.data)
