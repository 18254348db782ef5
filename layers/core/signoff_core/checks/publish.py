"""Every check, in an order that keeps one fault from being reported as several."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from msgspec import UNSET

from signoff_core.checks import (
    approvals,
    blanks,
    controls,
    edges,
    fields,
    formulas,
    gaps,
    literals,
    policies,
    settings,
    soundness,
    structure,
    tables,
    values,
)
from signoff_core.checks.analysis import analyse
from signoff_core.checks.findings import Findings
from signoff_core.model import limits
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.problems import Analysis, Problem
from signoff_core.model.specification import Frozen, read_specification
from signoff_core.process.compiler import compile_process
from signoff_core.process.graph import Edge, Node, Process
from signoff_core.process.tables.table import Table

_NOTHING_FROZEN = Frozen()
_ROUTING_KEYS = frozenset(("actions", "approveType", "delayMinutes", "outcome", "rejectPolicy", "skipWhen"))


@dataclass(frozen=True, slots=True)
class Report:
    problems: list[Problem]
    """Any of these stops publishing."""
    warnings: list[Problem]
    analysis: Analysis | None
    """None when there are problems."""
    process: Process
    """What could be read of the specification. It can run only when there are no problems."""


def check_specification(
    document: JsonObject, frozen: Frozen = _NOTHING_FROZEN, used_tables: Sequence[Table] = ()
) -> Report:
    """Check a normalised specification. Raises `InvalidArgument` when it is not a specification at all."""
    process, unread = compile_process(read_specification(document), frozen)
    findings = Findings(list(unread))
    if not values.check_type(process.specification.input_type, "input_type", findings):
        process = replace(process, schema=None)
    _check_graph(process, unread, findings)
    _check_misplaced(process, findings)
    can_run = not findings.problems
    data = formulas.data_shape(process)
    fields.check(process, data, findings)
    values.check_output(process, data, findings)
    for check in (formulas.check, literals.check, gaps.check, controls.check):
        findings.add(check(process))
    if not findings.problems:
        findings.problems += [problem for table in used_tables for problem in tables.check(process, table)]
    # A policy is a claim about runs, so the graph must first be one that can run.
    if not findings.problems:
        findings.add(policies.check(process))
    if can_run:
        blanks.check(process, findings, used_tables)
    _doubt_samples(process, findings)
    if findings.problems:
        return Report(findings.problems, findings.warnings, None, process)
    analysis = analyse(process)
    if analysis.max_concurrency > limits.LIVE_TOKENS:
        message = msg("check.many_branches", count=analysis.max_concurrency, most=limits.LIVE_TOKENS)
        findings.warn(None, "MANY_BRANCHES", message)
    return Report([], findings.warnings, analysis, process)


def _doubt_samples(process: Process, findings: Findings) -> None:
    """An input proves nothing while the form that may rule it out has not been looked up, as when offline."""
    stated = process.specification.input_type
    if process.schema is None and (stated.form or stated.collection):
        note = msg("check.form_not_read")
        doubted = [problem for problem in findings.problems if problem.sample is not UNSET]
        findings.problems = [problem for problem in findings.problems if problem.sample is UNSET]
        findings.warnings += [problem.noted(note) for problem in doubted]


def _check_graph(process: Process, unread: list[Problem], findings: Findings) -> None:
    shape = structure.check(process, findings)
    # A value that could not be read has been replaced by its default, about which nothing should be said.
    misread = {p.node_id or p.edge_id for p in unread if p.code in ("INVALID_SETTING", "INVALID_CONDITION")}
    unclear = set(shape.stranded | shape.cut)
    for node in process.nodes.values():
        edges.check_settings(node, findings)
        before = len(findings.problems)
        mistyped = any(edge.id in misread and "edgeType" in edge.stated for edge in node.outgoing)
        if node.id not in shape.cut and not mistyped:
            edges.check_routes(node, findings)
        if shape.rooted:
            approvals.check_return(process, node, findings)
        if mistyped or len(findings.problems) > before:
            unclear.add(node.id)
        before = len(findings.problems)
        if node.id not in misread:
            settings.check(process, node, findings)
        if (node.id in misread or len(findings.problems) > before) and _routes_by_settings(node):
            unclear.add(node.id)
    if shape.rooted:
        findings.problems += soundness.check(process, frozenset(unclear))


def _check_misplaced(process: Process, findings: Findings) -> None:
    """A cell may hold any key for its drawing, so a setting that has slipped out of `data` would go unnoticed."""
    graph = process.specification.body.graph or {}
    parts: dict[str, Node | Edge] = {**process.nodes, **process.edges}
    for cell in (*graph.get("nodes", ()), *graph.get("edges", ())):
        if part := parts.get(str(cell.get("id"))):
            stated = cell["data"] if isinstance(cell.get("data"), dict) else {}
            for key in part.data.__struct_encode_fields__:
                if cell.get(key) is not None and key not in stated:
                    findings.refuse(part, "UNKNOWN_KEY", msg("setting.beside_data", key=key))


def _routes_by_settings(node: Node) -> bool:
    return node.data.shape == "wf-timer" or not _ROUTING_KEYS.isdisjoint(node.stated)
