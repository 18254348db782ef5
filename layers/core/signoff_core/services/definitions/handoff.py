"""The data that a sub-process node hands to its child and takes back, held against both schemas."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from signoff_core.checks import blanks
from signoff_core.checks.findings import Findings
from signoff_core.checks.formulas import data_shape
from signoff_core.conditions.domains import PRESENT
from signoff_core.conditions.shapes import DataShape
from signoff_core.conditions.typecheck import Fault, Types, faults_of, unknown_field
from signoff_core.model import schemas
from signoff_core.model.messages import msg
from signoff_core.model.problems import Problem
from signoff_core.process.graph import Node, Process
from signoff_core.process.nodes import Subprocess
from signoff_core.services.definitions import catalog
from signoff_core.services.definitions.repository import Version
from signoff_core.services.resources.binding import schema_of
from signoff_core.store.session import Session

_MAYBE_MISSING = "CHILD_INPUT_UNSURE"


def check(session: Session, parent: Process, children: Mapping[str, Version]) -> tuple[list[Problem], list[Problem]]:
    """Problems for what fails whatever the data, and warnings for what may."""
    if not children:
        return [], []
    own = data_shape(parent)
    processes = {version.id: _process(session, version) for version in {v.id: v for v in children.values()}.values()}
    found, findings = [], Findings()
    for node_id, version in children.items():
        if settings := parent.nodes[node_id].data.call:
            child = processes[version.id]
            given = _same_data(parent, own, child) if settings.inputs is None else _inputs(settings, parent, own, child)
            faults = (*given, *_disclosed(settings, parent, own, child), *_outputs(settings, own, child))
            found += [
                Problem.of(code, msg("setting.of_node", at=parent.nodes[node_id], fault=message), node_id)
                for code, message in faults
            ]
            blanks.check_outputs(parent.nodes[node_id], settings, child, findings)
    findings.add(([p for p in found if p.code != _MAYBE_MISSING], [p for p in found if p.code == _MAYBE_MISSING]))
    return findings.problems, findings.warnings


def _process(session: Session, version: Version) -> Process:
    process = catalog.load(session, version.definition_id, version.version).process
    collection = process.specification.input_type.collection
    return replace(process, schema=schema_of(session, collection)) if collection else process


def _same_data(parent: Process, own: DataShape, child: Process) -> Iterator[Fault]:
    gives, takes = (process.specification.input_type.kind for process in (parent, child))
    if gives != takes and {gives, takes} != {"INTEGER", "NUMBER"}:
        yield Fault("CHILD_INPUT", msg("child.kind", takes=takes, gives=gives))
        return
    theirs = DataShape(child.schema)
    for name in _needed(theirs):
        if not _types(own, name):
            yield Fault("CHILD_INPUT", msg("child.impossible", name=name))
        elif not own.declares((name,)):
            yield Fault(_MAYBE_MISSING, msg("child.undeclared", name=name))
    for name in sorted(own.names_at(())):
        if _types(own, name) and not _types(own, name) & _types(theirs, name):
            code = "CHILD_INPUT" if name in (*own.input.required_at(()), *_needed(theirs)) else _MAYBE_MISSING
            yield Fault(code, msg("child.refuses", field=name))


def _disclosed(settings: Subprocess, parent: Process, own: DataShape, child: Process) -> Iterator[Fault]:
    """Refuse a step with no `inputs` if the child would show a hidden field that its own form does not have."""
    if settings.inputs is not None or not parent.hides_fields:
        return
    stated = {name for node in parent.nodes.values() for name in parent.permissions_at(node)}
    undeclared = stated.union(own.names_at(())).difference(DataShape(child.schema).names_at(()))
    hidden = [
        name for name in sorted(undeclared) if not all(parent.shows(node, name) for node in parent.nodes.values())
    ]
    if names := [name for name in hidden if any(_shows_unasked(child, node, name) for node in child.nodes.values())]:
        yield Fault("HIDDEN_FIELD_IN_CHILD", msg("child.discloses", fields=names))


def _shows_unasked(process: Process, node: Node, field: str) -> bool:
    """Return whether the step shows the field or passes it on, although its settings do not name it."""
    if node.data.call:
        return node.data.call.inputs is None
    is_named = field in process.permissions_at(node) or field in process.form_fields(node)
    return bool(node.voting or node.data.informs) and not is_named and process.shows(node, field)


def _inputs(settings: Subprocess, parent: Process, own: DataShape, child: Process) -> Iterator[Fault]:
    inputs, theirs = settings.inputs or {}, DataShape(child.schema)
    if (takes := child.specification.input_type.kind) != "OBJECT":
        yield Fault("CHILD_INPUT", msg("child.single_value", takes=takes))
        return
    for name in _needed(theirs):
        if name not in inputs:
            yield Fault("CHILD_INPUT", msg("child.not_passed", name=name))
    for name, formula in inputs.items():
        if not theirs.declares((name,)):
            yield Fault("UNKNOWN_FIELD", msg("child.unknown_field", fault=unknown_field((name,), theirs)))
        elif not faults_of(formula.tree, None, own, parent.zone):
            faults = faults_of(formula.tree, _wanted(theirs, name), own, parent.zone)
            yield from (Fault(code, msg("child.input", name=name, fault=message)) for code, message in faults)


def _outputs(settings: Subprocess, own: DataShape, child: Process) -> Iterator[Fault]:
    theirs = data_shape(child)
    for name, formula in settings.outputs.items():
        # The offline checks have reported whatever is wrong without the child's schema.
        if not faults_of(formula.tree, None, DataShape(None), child.zone):
            faults = faults_of(formula.tree, _wanted(own, name), theirs, child.zone)
            yield from (Fault(code, msg("child.output", field=name, fault=text)) for code, text in faults)


def _needed(shape: DataShape) -> list[str]:
    """The required fields that no default fills in."""
    filled = schemas.with_defaults(shape.schema or {}, {})
    return [name for name in dict.fromkeys(shape.input.required_at(())) if name not in filled]


def _types(shape: DataShape, name: str) -> Types:
    return shape.domain((name,)).types & PRESENT.types


def _wanted(shape: DataShape, name: str) -> Types | None:
    """Null too, since it only leaves the field out."""
    return _types(shape, name) | {"null"} if _types(shape, name) else None
