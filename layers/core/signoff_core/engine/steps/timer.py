"""`wf-timer`."""

import math

from signoff_core.engine import moves
from signoff_core.engine.events.waits import TimerSet
from signoff_core.engine.run import Run
from signoff_core.engine.state import Token
from signoff_core.model.exact import Number
from signoff_core.model.times import MINUTE
from signoff_core.process.nodes import Timer


def perform(run: Run, token: Token, settings: Timer) -> None:
    target = settings.target_time
    due = run.process.moment(target) if target else minutes_on(run, settings.delay_minutes or 0)
    if due <= run.now:
        moves.go_on(run, token)
    else:
        wait_until(run, token, due)


def minutes_on(run: Run, minutes: Number) -> int:
    return run.now + math.ceil(minutes * MINUTE)


def wait_until(run: Run, token: Token, due: int) -> None:
    run.emit(TimerSet(token=token.id, node_id=run.node_at(token).id, due=due))
