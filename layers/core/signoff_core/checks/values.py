"""The input and output types, and the reference that connects them."""

from collections.abc import Iterator

from signoff_core.checks.fields import Fields
from signoff_core.checks.findings import Findings
from signoff_core.checks.properties import properties, types
from signoff_core.model import limits, schemas
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.specification import ValueType
from signoff_core.process.graph import Process


def check_type(stated: ValueType, where: str, findings: Findings) -> bool:
    """Whether the type's schema, if it has one, can be read by the other checks."""
    if not stated.schema:
        return True
    try:
        schemas.check_schema(stated.schema)
    except InvalidArgument as error:
        findings.refuse(None, "INVALID_SCHEMA", f"{where}: {error.message}")
        return False
    if (allowed := types(stated.schema, stated.schema)) and "object" not in allowed:
        findings.refuse(None, "INVALID_SCHEMA", f"{where}: kind is OBJECT, so the schema's type must be object")
        return False
    return True


def check_output(process: Process, fields: Fields, findings: Findings) -> None:
    body = process.specification.body
    if not body.output or not body.output_type or not check_type(body.output_type, "body.output_type", findings):
        return
    if body.output_type.collection:
        message = "body.output_type.collection has no effect, since only the input is a record. Use schema or form"
        findings.refuse(None, "NO_EFFECT", message)
    reference = body.output.reference
    found = fields.find(reference.path, submitted=reference.source == "input")
    if found is None:
        findings.refuse(None, "UNKNOWN_FIELD", f"body.output reads {fields.why_not(reference.path)}")
        return
    root, schema = found
    source = ".".join((reference.source, *reference.path))
    given = types(root, schema) if reference.path else {fields.kind.lower()}
    form = process.frozen.forms.get(body.output_type.form or "")
    wanted = form.schema if form else body.output_type.schema or {}
    mismatch = _mismatch(source, given, {body.output_type.kind.lower()})
    for fault in [mismatch] if mismatch else _mismatched_fields(source, root, schema, wanted):
        findings.refuse(None, "OUTPUT_MISMATCH", f"body.output: {fault}. Change output_type or the reference")


def _mismatch(source: str, given: set[str], wanted: set[str]) -> str | None:
    """A null counts as an absent value, which only a run can show."""
    unfit = given - wanted - {"null"} - ({"integer"} if "number" in wanted else set())
    if not wanted or not unfit:
        return None
    return f"{source} is {' or '.join(sorted(unfit))}, but output_type asks for {' or '.join(sorted(wanted))}"


def _mismatched_fields(source: str, root: JsonObject, schema: Json, wanted_root: JsonObject) -> Iterator[str]:
    pending = [(source, schema, wanted_root, 1)]
    # Schemas may refer to themselves.
    compared: set[tuple[int, int]] = set()
    for where, given, wanted, depth in pending:
        if (id(given), id(wanted)) in compared or depth > limits.JSON_DEPTH:
            continue
        compared.add((id(given), id(wanted)))
        if mismatch := _mismatch(where, types(root, given), types(wanted_root, wanted)):
            yield mismatch
            continue
        has, needs = properties(root, given) or {}, properties(wanted_root, wanted) or {}
        pending += [(f"{where}.{key}", has[key], needs[key], depth + 1) for key in needs if key in has]
        given, wanted = schemas.resolve(root, given), schemas.resolve(wanted_root, wanted)
        if "items" in given and "items" in wanted:
            pending.append((f"{where}[]", given["items"], wanted["items"], depth + 1))
        # Steps can add fields to the data, but nothing adds one to a closed input.
        if where.startswith("input") and has and given.get("additionalProperties") is False:
            missing = [key for key in wanted.get("required", ()) if key not in has]
            yield from (f"{where} cannot have the field {key!r}, which output_type requires" for key in missing)
