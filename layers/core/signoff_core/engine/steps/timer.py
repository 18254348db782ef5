"""`wf-timer`."""

from signoff_core import conditions
from signoff_core.engine import deadlines, moves
from signoff_core.engine.events.waits import TimerSet
from signoff_core.engine.run import Failure, Run
from signoff_core.engine.state import Token
from signoff_core.model.messages import msg
from signoff_core.process.nodes import Timer


def perform(run: Run, token: Token, settings: Timer) -> None:
    node, delay = run.node_at(token), settings.delay_minutes
    due = deadlines.end_of(run, node, delay, run.now) if delay else _target(run, settings)
    if due <= run.now:
        moves.go_on(run, token)
    else:
        run.emit(TimerSet(token=token.id, node_id=node.id, due=due))


def _target(run: Run, settings: Timer) -> int:
    formula = settings.target_formula
    stated = conditions.evaluate(formula.tree, run.scope()) if formula else settings.target_time
    try:
        return run.process.moment(stated if isinstance(stated, str) else "")
    except (ValueError, OverflowError):
        raise Failure("BAD_TIME", msg("deadline.bad_target")) from None
