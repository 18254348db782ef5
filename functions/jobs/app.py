"""One page of a job, for its state machine. With an `error`, the machine has run out of retries."""

import os
from typing import Any

import msgspec

from signoff_core.model.messages import msg
from signoff_core.ports.messaging import JobRef
from signoff_core.services.jobs import pacing, running
from signoff_core.store.session import Session
from signoff_core.wiring import runtime_for


def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    """The machine passes each reply back as `page`, and pauses after one that says `wait`."""
    runtime, job = runtime_for(context), msgspec.convert(event, JobRef)
    # The embedded host sets no limit, since it runs one page at a time.
    turns = pacing.Turns(runtime, int(os.environ.get("SIGNOFF_JOB_CONCURRENCY") or 0))
    number = event.get("page", {}).get("number", 0) + 1
    if "error" in event:
        running.give_up(
            Session(runtime, job.namespace), job, msg("job.kept_failing", error=event["error"].get("Error"))
        )
    elif number >= pacing.PAGES_PER_RUN:
        running.continue_in_new_run(Session(runtime, job.namespace), job)
    elif not turns.take(job):
        return {"done": not running.is_current(runtime, job), "number": number, "wait": True}
    elif not running.run_page(runtime, job):
        return {"done": False, "number": number, "wait": False}
    turns.release(job)
    return {"done": True}
