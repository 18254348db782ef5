"""Timer events."""

import re

from signoff_core.convert import waits
from signoff_core.convert.bpmn.document import Element
from signoff_core.convert.report import Unsupported
from signoff_core.convert.sketch import TIMER, Sketch, Step
from signoff_core.model.messages import msg


def is_timer(event: Element) -> bool:
    return [trigger.tag for trigger in event.triggers] == ["timerEventDefinition"]


def make_timer(sketch: Sketch, step: Step, event: Element, usual_zone: str) -> None:
    step.shape, timer = TIMER, event.triggers[0]
    if moment := timer.child_text("timeDate"):
        step.data |= waits.until(sketch, step.id, moment, usual_zone)
    else:
        step.data["delayMinutes"] = waits.minutes(interval_of(event)[0])


def interval_of(event: Element) -> tuple[str, int]:
    """The duration, and how often it repeats."""
    timer = event.triggers[0]
    if cycle := re.fullmatch(r"R(\d{0,9})/(P[^/]+)", timer.child_text("timeCycle")):
        return cycle[2], min(int(cycle[1] or waits.MOST_REMINDERS), waits.MOST_REMINDERS)
    if duration := timer.child_text("timeDuration"):
        return duration, 1
    raise Unsupported(msg("convert.timer_not_fixed"))
