"""A request's data: what fits, and what a change sets off."""

import hashlib

from signoff_core import conditions
from signoff_core.engine import moves
from signoff_core.engine.events.lifecycle import ApprovalsVoided, DataChanged
from signoff_core.engine.facts import Facts
from signoff_core.engine.run import Run
from signoff_core.engine.state import RECORD_COLUMNS, Token
from signoff_core.model import exact, limits, schemas
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject
from signoff_core.process import titles
from signoff_core.process.graph import Process


def check_size(data: Json) -> None:
    if len(exact.dumps(data)) > limits.DATA_BYTES:
        raise InvalidArgument(f"The request's data passes the limit of {limits.DATA_BYTES // 1024} KiB")


def check_record(data: JsonObject) -> None:
    for field in RECORD_COLUMNS:
        if field in data:
            raise InvalidArgument(f"Only the engine writes a record's {field}", field=field)


def patched(run: Run, patch: JsonObject) -> JsonObject:
    if not isinstance(run.request.data, dict):
        raise InvalidArgument("This request's data is not an object, so it has no fields to change")
    merged: JsonObject = exact.merge_patch(run.request.data, patch)
    return merged


def change(run: Run, token: Token, new: JsonObject, actor: str | None = None) -> JsonObject:
    """Replace the data if it fits, and give the earlier values of the material fields that changed."""
    old = run.request.data
    values = {field: value for field, value in new.items() if field not in old or not _same(old[field], value)}
    removed = tuple(field for field in old if field not in new)
    if not values and not removed:
        return {}
    check_size(new)
    header = run.state.header
    if header.record:
        check_record(values)
    _check_schema(run, new)
    title = title_for(run.process, run.facts, header.starter, new) if header.templated_title else None
    node_id = run.node_at(token).id
    run.emit(DataChanged(actor=actor, node_id=node_id, values=values, removed=removed, title=title or None))
    material = run.process.specification.settings.material_fields
    before, after = _values(old, material), _values(new, material)
    return {field: before[field] for field in material if not _same(before[field], after[field])}


def start_over(run: Run, token: Token, previous: JsonObject, actor: str | None = None, node_id: str = "") -> None:
    """Void every approval, and go through the graph again with no resubmit. Name the node if the token has left it."""
    run.emit(ApprovalsVoided(actor=actor, node_id=node_id or run.node_at(token).id, previous=previous))
    token = moves.go_back(run, token, run.state.visits[0], "material", actor)
    moves.go_on(run, moves.enter(run, token, run.process.start))


def material_hash(run: Run) -> str | None:
    fields = run.process.specification.settings.material_fields
    return hashlib.sha256(exact.canonical(_values(run.request.data, fields))).hexdigest() if fields else None


def title_for(process: Process, facts: Facts, starter: str | None, data: Json) -> str:
    def value_of(name: str) -> Json:
        if name == "$starter.name":
            user = facts.users([starter]).get(starter) if starter else None
            return user and user.name
        return starter if name == "$starter.id" else conditions.lookup(data, tuple(name.split(".")))

    return titles.render(process.specification.settings.title_template or "", value_of)


def _values(data: Json, fields: tuple[str, ...]) -> JsonObject:
    return {field: conditions.lookup(data, tuple(field.split("."))) for field in fields}


def _same(one: Json, other: Json) -> bool:
    # Python holds True equal to 1.
    return bool(one == other) and exact.canonical(one) == exact.canonical(other)


def _check_schema(run: Run, new: JsonObject) -> None:
    schema = run.schema()
    if schema is None:
        return
    # Steps may add fields that the input does not declare, and a live form may since have come to require more.
    added = run.process.added_fields - schemas.resolve(schema, schema).get("properties", {}).keys()
    required = [field for field in schema.get("required", ()) if field in run.request.data]
    schemas.validate({**schema, "required": required}, {f: v for f, v in new.items() if f not in added}, "data")
