"""The input and output types, and the reference that connects them."""

from collections.abc import Iterator
from itertools import islice

from signoff_core.checks import fields
from signoff_core.checks.findings import Findings
from signoff_core.conditions.domains import Domain
from signoff_core.conditions.scope import ITEM
from signoff_core.conditions.shapes import DataShape
from signoff_core.conditions.tree import Path
from signoff_core.model import schemas
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import Message, msg
from signoff_core.model.specification import Kind, ValueType
from signoff_core.process.graph import Process

_DEEPEST_COMPARED = 8
_MOST_FIELDS_COMPARED = 1000
"""A schema may refer to itself. Whatever is not compared here is still validated when a request ends."""


def check_type(stated: ValueType, key: str, findings: Findings) -> bool:
    """Whether the type's schema, if it has one, can be read by the other checks."""
    if not stated.schema:
        return True
    where = msg("check.type_setting", path=key, key=key.removeprefix("body."))
    try:
        schemas.check_schema(stated.schema)
    except InvalidArgument as error:
        findings.refuse(None, "INVALID_SCHEMA", msg("common.at", where=where, fault=error.msg))
        return False
    if "object" not in DataShape(stated.schema).domain(()).types:
        findings.refuse(None, "INVALID_SCHEMA", msg("check.schema_not_object", where=where))
        return False
    return True


def check_output(process: Process, data: DataShape, findings: Findings) -> None:
    body = process.specification.body
    if not body.output or not body.output_type or not check_type(body.output_type, "body.output_type", findings):
        return
    if body.output_type.collection:
        message = msg("check.output_collection")
        findings.refuse(None, "NO_EFFECT", message)
    reference = body.output.reference
    given = data if reference.source == "data" else _shape(process.specification.input_type.kind, process.schema)
    if not fields.require(
        None, msg("check.type_setting", path="body.output", key="output"), reference.path, given, findings
    ):
        return
    form = process.frozen.forms.get(body.output_type.form or "")
    wanted = _shape(body.output_type.kind, form.schema if form else body.output_type.schema or None)
    for path, fault in islice(_compare(given, reference.path, wanted), _MOST_FIELDS_COMPARED):
        if fault:
            where = ".".join((reference.source, *reference.path, *(name or "[]" for name in path)))
            findings.refuse(None, "OUTPUT_MISMATCH", msg("check.output_mismatch", where=where, fault=fault))


def _shape(kind: Kind, schema: JsonObject | None) -> DataShape:
    return DataShape(schema if kind == "OBJECT" else {"type": kind.lower()})


def _compare(given: DataShape, root: Path, wanted: DataShape) -> Iterator[tuple[Path, Message | None]]:
    """Each field that the output type describes, outermost first, with what is wrong with it."""
    pending: list[Path] = [()]
    for path in pending:
        source = (*root, *path)
        if not given.schemas_at(source):
            continue
        fault = _mismatch(given.domain(source), wanted.domain(path))
        yield path, fault
        if fault or len(path) == _DEEPEST_COMPARED:
            continue
        for name in wanted.input.required_at(path):
            if given.domain((*source, name)).types <= {"null"}:
                yield (*path, name), msg("check.output_absent")
        children = ((*path, name) for name in (*sorted(wanted.names_at(path)), ITEM))
        pending += [child for child in children if wanted.schemas_at(child)]


def _mismatch(given: Domain, wanted: Domain) -> Message | None:
    """A value that may be absent, or that may or may not have a fitting type, is left to the run."""
    has, needs = given.types - {"null"}, wanted.types - {"null"}
    if has and not has & needs:
        return msg("check.output_type", has=sorted(has), needs=sorted(needs) or ["nothing"])
    if has == {"number"} and _whole(wanted) and not _whole(given):
        return msg("check.output_fraction")
    return None


def _whole(domain: Domain) -> bool:
    if domain.only is not None:
        return all(value == int(value) for kind, value in domain.only if kind == "number")
    return domain.step is not None and domain.step.denominator == 1
