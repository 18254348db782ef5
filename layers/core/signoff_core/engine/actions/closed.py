"""A task that has closed. The state no longer holds it, so whoever calls the engine looks it up."""

from typing import NamedTuple

from signoff_core.model.errors import StateConflict
from signoff_core.model.messages import msg

_WHY_CANCELLED = {
    "decided": msg("task.closed_decided"),
    "timeout": msg("task.closed_timeout"),
    "escalated": msg("task.closed_escalated"),
    "returned": msg("task.closed_returned"),
    "removed": msg("task.closed_removed"),
    "handover": msg("task.closed_handover"),
    "signer-rejected": msg("task.closed_signer_rejected"),
    "replaced": msg("task.closed_replaced"),
    "ended": msg("task.closed_ended"),
}


class ClosedTask(NamedTuple):
    assignee: str
    outcome: str
    closed_by: str | None
    reason: str | None

    def refusal(self) -> StateConflict:
        if self.reason:
            message = msg("task.closed_because", outcome=self.outcome, reason=_WHY_CANCELLED[self.reason])
        else:
            message = msg(
                "task.closed_by" if self.closed_by else "task.closed_by_manager",
                outcome=self.outcome,
                user=self.closed_by,
            )
        return StateConflict(message, outcome=self.outcome, closed_by=self.closed_by, reason=self.reason)
