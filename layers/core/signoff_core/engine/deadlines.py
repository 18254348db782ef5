"""When a length of time is up, and which rung of a step's ladder comes next."""

import math
from decimal import Decimal

from signoff_core import conditions
from signoff_core.engine.events.waits import TimerSet
from signoff_core.engine.run import Failure, Run
from signoff_core.engine.state import Token
from signoff_core.model.messages import msg
from signoff_core.model.times import MINUTE
from signoff_core.process import spans
from signoff_core.process.graph import Node
from signoff_core.process.nodes import Approval
from signoff_core.process.spans import Span


def end_of(run: Run, node: Node, span: Span, start: int) -> int:
    """With a calendar, minutes and hours are working time. Days are always 24 hours."""
    minutes = conditions.evaluate(span.formula.tree, run.scope()) if span.formula else span.minutes
    if type(minutes) not in (int, Decimal) or not spans.is_allowed(minutes, zero=not node.voting):
        raise Failure("BAD_TIME", msg("deadline.bad_minutes"))
    name, milliseconds = run.process.calendar_of(node), math.ceil(minutes * MINUTE)
    if name is None or span.unit == "day":
        return start + int(milliseconds)
    calendar = run.facts.calendar(name)
    try:
        if span.unit == "workday":
            return calendar.after_workdays(start, int(span.amount))
        return calendar.after_working(start, milliseconds)
    except OverflowError:
        raise Failure("BAD_TIME", msg("calendar.too_far")) from None


def first(run: Run, token: Token, settings: Approval) -> TimerSet | None:
    """Return the timer for people who are about to be asked."""
    visit, node, ladder = run.state.visit(token.visit), run.node_at(token), settings.ladder
    number = visit.escalation + 1 if visit.escalated else 0
    if number >= len(ladder) or (visit.escalated and not settings.deadlines):
        return None
    start = visit.asked_at if visit.escalated and visit.asked_at else run.now
    # Every rung is worked out now, so that a bad one stops the step before anyone is asked.
    ends = [end_of(run, node, span, start) for span in settings.spans]
    due = ends[number]
    if number and due <= run.now:
        # The escalation came late. Its people still get the time that the ladder meant them to have.
        due = run.now + max(due - ends[number - 1], MINUTE)
    return TimerSet(token=token.id, node_id=node.id, due=due, rung=number, is_due_date=True)


def following(run: Run, token: Token, settings: Approval) -> TimerSet | None:
    """Return the timer for the rung after a reminder."""
    visit, node = run.state.visit(token.visit), run.node_at(token)
    number = token.rung + 1 if settings.deadlines else token.reminders
    if number >= len(settings.ladder):
        return None
    start = visit.asked_at if settings.deadlines and visit.asked_at else run.now
    try:
        due = end_of(run, node, settings.ladder[number].after, start)
    except (Failure, conditions.EvaluationError):
        # The data has changed since the ladder began. The people keep their tasks, and nothing is decided for them.
        return None
    return TimerSet(token=token.id, node_id=node.id, due=max(due, run.now), rung=number)
