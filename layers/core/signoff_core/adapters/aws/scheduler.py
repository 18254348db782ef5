"""Timers as one-time schedules of EventBridge Scheduler, which put their message on the step queue."""

from collections.abc import Callable
from datetime import UTC, datetime

from msgspec import Struct

from signoff_core.adapters.aws.delivery import delivering
from signoff_core.adapters.aws.queue import SqsQueue
from signoff_core.adapters.aws.service import Service

# A schedule in the past may be refused or never fire, so what is this close goes on the queue with a delay.
_TOO_CLOSE_MS = 30_000


class EventBridgeScheduler(Struct, frozen=True):
    service: Service
    queue: SqsQueue
    clock: Callable[[], int]
    group: str
    role_arn: str
    queue_arn: str
    failure_queue_arn: str

    def schedule(self, name: str, due: int, message: str) -> None:
        wait = due - self.clock()
        if wait <= _TOO_CLOSE_MS:
            self.queue.send([message], max(0, _whole(wait, 1000)))
            return
        # Scheduler works in minutes, and nothing promises that it will not fire early within one.
        at = datetime.fromtimestamp(_whole(due, 60_000) * 60, UTC)
        with delivering(harmless="ConflictException"):
            self.service.client.create_schedule(
                Name=name,
                GroupName=self.group,
                ScheduleExpression=f"at({at:%Y-%m-%dT%H:%M:%S})",
                ScheduleExpressionTimezone="UTC",
                FlexibleTimeWindow={"Mode": "OFF"},
                ActionAfterCompletion="DELETE",
                Target={
                    "Arn": self.queue_arn,
                    "RoleArn": self.role_arn,
                    "Input": message,
                    "DeadLetterConfig": {"Arn": self.failure_queue_arn},
                },
            )

    def cancel(self, name: str) -> None:
        with delivering(harmless="ResourceNotFoundException"):
            self.service.client.delete_schedule(Name=name, GroupName=self.group)


def _whole(milliseconds: int, unit: int) -> int:
    """How many units, rounded up."""
    return -(-milliseconds // unit)
