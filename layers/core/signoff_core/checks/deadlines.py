"""Ladders of deadlines, and the calendars that a process counts in."""

from itertools import pairwise

from signoff_core.checks import formulas
from signoff_core.checks.findings import Findings
from signoff_core.conditions import tree
from signoff_core.model.messages import msg
from signoff_core.process.graph import Node, Process
from signoff_core.process.nodes import Approval
from signoff_core.process.spans import Span


def calendars_used(process: Process) -> dict[str, str | None]:
    """Return each calendar's name, with a node that uses it."""
    counted = {name: use.node_id for use in formulas.uses(process) for name in tree.calendars(use.formula.tree)}
    own = {node.data.calendar_name: node.id for node in process.nodes.values() if node.data.calendar_name}
    default = process.specification.settings.calendar
    return counted | own | ({default: None} if default else {})


def check_node(process: Process, node: Node, findings: Findings) -> None:
    spans = node.data.spans
    if node.data.calendar_name and all(span.unit == "day" for span in spans):
        findings.refuse(node, "NO_EFFECT", msg("deadline.idle_calendar"))
    if process.calendar_of(node) is None and any(span.unit == "workday" for span in spans):
        findings.refuse(node, "MISSING_SETTING", msg("deadline.no_calendar"))
    if step := node.voting:
        _check_ladder(node, step, findings, in_working_time=process.calendar_of(node) is not None)


def _check_ladder(node: Node, step: Approval, findings: Findings, *, in_working_time: bool) -> None:
    if step.deadlines and step.timeout_minutes:
        findings.refuse(node, "CONFLICTING_SETTINGS", msg("deadline.two_forms"))
    if step.times_out_to("approve") and any(span.formula and tree.fields(span.formula.tree) for span in step.spans):
        findings.refuse(node, "CONFLICTING_SETTINGS", msg("deadline.approval_from_data"))
    for number, rung in enumerate(step.deadlines, 1):
        if (rung.action == "escalate") != (rung.to is not None):
            code = "NO_EFFECT" if rung.to else "MISSING_SETTING"
            findings.refuse(node, code, msg("deadline.to_with_escalate", number=number))
    for number, (before, rung) in enumerate(pairwise(step.deadlines), 2):
        if before.action in ("approve", "reject"):
            findings.refuse(node, "NO_EFFECT", msg("deadline.after_decision", number=number))
        elif _comparable(before.after, rung.after, in_working_time) and rung.after.minutes <= before.after.minutes:
            findings.refuse(node, "INVALID_SETTING", msg("deadline.not_later", number=number))
        elif in_working_time and rung.action != "remind" and _may_overtake(rung.after, before.after):
            findings.refuse(node, "INVALID_SETTING", msg("deadline.may_overtake", number=number))


def _may_overtake(later: Span, earlier: Span) -> bool:
    """Return whether the later deadline could come first. Over a weekend, 2 workdays can be longer than 3 days."""
    if later.formula or earlier.formula or later.unit == earlier.unit:
        return False
    if earlier.unit == "day":
        return later.minutes <= earlier.minutes
    return later.unit == "day" or earlier.unit == "workday"


def _comparable(one: Span, other: Span, in_working_time: bool) -> bool:
    is_same_clock = not in_working_time or one.unit == other.unit or {one.unit, other.unit} == {"minute", "hour"}
    return is_same_clock and not (one.formula or other.formula)
