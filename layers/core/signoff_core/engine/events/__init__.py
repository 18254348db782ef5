"""Everything that can happen to an instance. Each event knows how it changes the state."""

from typing import TypeAlias, get_args

from signoff_core.engine.events import controls, lifecycle, migration, movement, tasks, waits

AnyEvent: TypeAlias = (
    lifecycle.InstanceStarted
    | lifecycle.InstanceApproved
    | lifecycle.InstanceRejected
    | lifecycle.InstanceCancelled
    | lifecycle.InstanceFailed
    | lifecycle.DataChanged
    | lifecycle.ApprovalsVoided
    | lifecycle.AssigneesChosen
    | lifecycle.DecidersNoted
    | lifecycle.InstanceCopied
    | lifecycle.CommentAdded
    | lifecycle.AttachmentAdded
    | lifecycle.AttachmentRemoved
    | controls.TableMatched
    | controls.TotalReserved
    | migration.InstanceMigrated
    | movement.NodeEntered
    | movement.NodeLeft
    | movement.JoinReached
    | movement.NodeApproved
    | movement.NodeRejected
    | movement.InstanceReturned
    | tasks.TaskCreated
    | tasks.TaskOpened
    | tasks.TaskSuspended
    | tasks.TaskClaimed
    | tasks.TaskReleased
    | tasks.TaskDelegated
    | tasks.SignersAdded
    | tasks.SignersRemoved
    | tasks.TaskReminded
    | tasks.TaskUrged
    | tasks.TaskApproved
    | tasks.TaskRejected
    | tasks.TaskTransferred
    | tasks.TaskReassigned
    | tasks.TaskResolved
    | tasks.TaskReturned
    | tasks.TaskResubmitted
    | tasks.TaskCancelled
    | tasks.TaskRecalled
    | tasks.VoteSkipped
    | tasks.VotesKept
    | tasks.AssigneeLeftOut
    | tasks.StepEscalated
    | tasks.StepSequenced
    | tasks.EligibilityOverridden
    | tasks.ApprovalPending
    | waits.TimerSet
    | waits.TimerFired
    | waits.ChildStarted
    | waits.ChildEnded
    | waits.WorkQueued
    | waits.WorkLeased
    | waits.WorkExtended
    | waits.WorkCompleted
    | waits.WorkFailed
    | waits.IncidentOpened
    | waits.IncidentClosed
)

ANNOUNCED_TYPES = frozenset(
    str(kind.__struct_config__.tag) for kind in get_args(AnyEvent) if kind.announced or "hook" in kind.__struct_fields__
)
"""Those that subscribers can hear of."""
