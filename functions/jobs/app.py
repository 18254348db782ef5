"""One page of a job, for its state machine. With an `error`, the machine has run out of retries."""

from typing import Any

import msgspec

from signoff_core.model.messages import msg
from signoff_core.ports.messaging import JobRef
from signoff_core.services.jobs import running
from signoff_core.wiring import runtime_for


def handler(event: dict[str, Any], context: Any) -> dict[str, bool]:
    runtime, job = runtime_for(context), msgspec.convert(event, JobRef)
    if "error" in event:
        running.give_up(runtime, job, msg("job.kept_failing", error=event["error"].get("Error")))
        return {"done": True}
    return {"done": running.run_page(runtime, job)}
