"""Node settings that are missing, or that would have no effect."""

from signoff_core.checks import approvals
from signoff_core.checks.findings import Findings
from signoff_core.process.graph import Node, Process
from signoff_core.process.nodes import Approval, Copy, Subprocess, Timer, Work


def check(process: Process, node: Node, findings: Findings) -> None:
    match node.data:
        case Approval() as approval:
            approvals.check(process, node, approval, findings)
        case Copy(recipients=()):
            findings.refuse(node, "MISSING_SETTING", 'nobody gets the copy. Set recipients, such as ["role:audit"]')
        case Timer() as timer:
            _check_timer(process, node, timer, findings)
        case Subprocess(definition_id=None):
            findings.refuse(node, "MISSING_SETTING", "it calls nothing. Set definitionId to a published definition")
        case Work() as work:
            _check_work(node, work, findings)


def _check_timer(process: Process, node: Node, timer: Timer, findings: Findings) -> None:
    if timer.target_time is None:
        if timer.delay_minutes is None:
            findings.refuse(node, "MISSING_SETTING", "it waits for nothing. Set delayMinutes or targetTime")
    elif timer.delay_minutes is not None:
        findings.refuse(node, "CONFLICTING_SETTINGS", "delayMinutes and targetTime both set the time. Keep one")
    # A time zone that could not be read is already reported.
    elif process.zone or not process.specification.settings.timezone:
        try:
            process.moment(timer.target_time)
        except (ValueError, OverflowError) as error:
            message = f"targetTime is invalid: {str(error)[:200]}. Write it like 2030-01-31T09:00:00+01:00"
            findings.refuse(node, "INVALID_SETTING", message)


def _check_work(node: Node, work: Work, findings: Findings) -> None:
    if work.queue is None:
        findings.refuse(node, "MISSING_SETTING", "no worker could find the task. Set queue")
    if work.max_attempts == 1 and work.retry_delay_seconds:
        findings.idle(node, ("retryDelaySeconds",), "with maxAttempts 1. Remove it, or allow more attempts")
