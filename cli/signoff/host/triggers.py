"""What event source mappings and state machines do on AWS: each method hands one batch to its function."""

from collections.abc import Callable, Sequence
from typing import Any

import msgspec

from signoff_core.adapters.embedded import EmbeddedRuntime
from signoff_core.adapters.embedded.messaging import MemoryOutboundQueue, MemoryQueue
from signoff_core.ports.table import Key

STREAM_BATCH = 100


def stream_event(keys: Sequence[Key]) -> dict[str, Any]:
    return {
        "Records": [
            {
                "eventID": str(number),
                "eventName": "INSERT",
                "eventSource": "aws:dynamodb",
                "dynamodb": {
                    "Keys": {"pk": {"S": key.pk}, "sk": {"S": key.sk}},
                    "SequenceNumber": str(number),
                    "StreamViewType": "KEYS_ONLY",
                },
            }
            for number, key in enumerate(keys, 1)
        ]
    }


def queue_event(messages: Sequence[str]) -> dict[str, Any]:
    return {
        "Records": [
            {"messageId": str(number), "body": message, "eventSource": "aws:sqs", "attributes": {}}
            for number, message in enumerate(messages, 1)
        ]
    }


class Triggers:
    """Each says whether it had anything to hand over. What a function fails at keeps its row, for the sweep."""

    def __init__(self, runtime: EmbeddedRuntime, invoke: Callable[[str, Any], Any]) -> None:
        self._runtime = runtime
        self._invoke = invoke

    def relay(self) -> bool:
        with self._runtime.stream.take(STREAM_BATCH) as keys:
            if keys:
                self._invoke("relay", stream_event(keys))
            return bool(keys)

    def step(self) -> bool:
        return self._step_from(self._runtime.steps)

    def outbound(self) -> bool:
        return self._step_from(self._runtime.outbound)

    def _step_from(self, queue: MemoryQueue | MemoryOutboundQueue) -> bool:
        with queue.take(1) as messages:
            if messages:
                self._invoke("step", queue_event(messages))
            return bool(messages)

    def job_page(self) -> bool:
        with self._runtime.jobs.take(1) as jobs:
            for job in jobs:
                if not self._invoke("jobs", msgspec.to_builtins(job))["done"]:
                    self._runtime.jobs.start(job)
            return bool(jobs)

    def fire_schedules(self) -> None:
        self._runtime.scheduler.fire(self._runtime.clock())

    def sweep(self, grace_ms: int = 0) -> bool:
        return bool(self._invoke("sweep", {"grace_ms": grace_ms})["redriven"])

    def drain(self) -> None:
        """Deliver all that memory holds, without looking in the table for what it has lost."""
        while True:
            while self.relay() or self.step() or self.outbound() or self.job_page():
                pass
            self.fire_schedules()
            if not self.step():
                return
