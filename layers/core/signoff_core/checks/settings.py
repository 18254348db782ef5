"""Node settings that are missing, or that would have no effect."""

from signoff_core.checks import approvals, deadlines
from signoff_core.checks.findings import Findings
from signoff_core.model.messages import msg, reason_of
from signoff_core.process.graph import Node, Process
from signoff_core.process.nodes import Approval, Copy, Subprocess, Timer, Work


def check(process: Process, node: Node, findings: Findings) -> None:
    deadlines.check_node(process, node, findings)
    match node.data:
        case Approval() as approval:
            approvals.check(process, node, approval, findings)
        case Copy(recipients=()):
            findings.refuse(node, "MISSING_SETTING", msg("check.no_recipients"))
        case Timer() as timer:
            _check_timer(process, node, timer, findings)
        case Subprocess(definition_id=None):
            findings.refuse(node, "MISSING_SETTING", msg("check.no_child"))
        case Work() as work:
            _check_work(node, work, findings)


def _check_timer(process: Process, node: Node, timer: Timer, findings: Findings) -> None:
    if timer.target_time is None:
        if timer.delay_minutes is None:
            findings.refuse(node, "MISSING_SETTING", msg("check.no_wait"))
    elif timer.delay_minutes is not None:
        findings.refuse(node, "CONFLICTING_SETTINGS", msg("check.two_waits"))
    # A time zone that could not be read is already reported.
    elif not timer.target_formula and (process.zone or not process.specification.settings.timezone):
        try:
            process.moment(timer.target_time)
        except (ValueError, OverflowError) as error:
            message = msg("check.bad_target_time", reason=reason_of(error))
            findings.refuse(node, "INVALID_SETTING", message)


def _check_work(node: Node, work: Work, findings: Findings) -> None:
    if work.queue is None:
        findings.refuse(node, "MISSING_SETTING", msg("check.no_queue"))
    if work.max_attempts == 1 and work.retry_delay_seconds:
        findings.idle(node, ("retryDelaySeconds",), msg("check.idle_one_attempt"))
