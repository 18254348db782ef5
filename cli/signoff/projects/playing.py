"""Playing one scenario on the real engine."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from signoff.client import models
from signoff.client.errors import ApiError, NotFound
from signoff.host.in_memory import InMemory
from signoff.projects.scenario_files import Act, Expectation, Result, Scenario, Start, Step
from signoff_core.conditions import lookup
from signoff_core.engine.events import AnyEvent
from signoff_core.engine.events.controls import TableMatched
from signoff_core.engine.events.lifecycle import InstanceFailed
from signoff_core.engine.events.movement import NodeLeft
from signoff_core.engine.events.tasks import AssigneeLeftOut, TaskApproved, TaskCreated
from signoff_core.engine.events.waits import IncidentOpened
from signoff_core.engine.state import Header, State, Task
from signoff_core.model import exact
from signoff_core.model.exact import Json
from signoff_core.model.times import MINUTE
from signoff_core.services.instances.ids import part_id

_MOST_MOVES = 2000
_WHY_LEFT_OUT = {
    "inactive": "being inactive or unknown",
    "starter": "being the starter",
    "separation": "to keep duties separate",
    "ineligible": "not being eligible",
    "holder": "holding the task already",
}


class Failed(Exception):
    def __init__(self, *lines: str) -> None:
        super().__init__(*lines)
        self.lines = list(lines)


class Play:
    def __init__(self, offline: InMemory, process: str) -> None:
        self._offline, self._client, self._process = offline, offline.client, process
        self._id: str | None = None
        self.step: int | None = None
        """The step that is being played, or None during the start."""

    def run(self, scenario: Scenario) -> None:
        for earlier in scenario.earlier:
            self._attempt(partial(self._start, earlier), None)
        self._id = None
        self._attempt(partial(self._start, scenario), scenario.refused)
        for number, step in enumerate(scenario.steps):
            self.step = number
            self._attempt(partial(self._do, step), step.refused)

    def history(self) -> Iterator[tuple[Header, AnyEvent]]:
        return ((each.header, event) for each in self._states() for event in self._offline.events(each.header.id))

    def reasons(self) -> Iterator[str]:
        """Yield why the request went where it did."""
        for header, event in self.history():
            at = event.node_id if header.id == self._id else f"{header.definition}/{event.node_id}"
            match event:
                case TaskCreated(deputy_for=str(absent)):
                    yield f"{at}: {event.assignee} was asked as the deputy of {absent}"
                case TaskCreated():
                    yield f"{at}: {event.assignee} was asked " + (
                        f"by the rule {event.rule}" if event.rule else "by name"
                    )
                case AssigneeLeftOut():
                    yield f"{at}: {event.user} was left out, {_WHY_LEFT_OUT[event.reason]}"
                case NodeLeft() if event.edges:
                    yield f"{at}: went on by {', '.join(event.edges)}"
                case TableMatched():
                    yield f"table {event.table}: row {', '.join(map(str, event.rows))} matched"
                case IncidentOpened() | InstanceFailed():
                    yield f"{at}: {event.code}. {event.message}"

    def _states(self) -> list[State]:
        """Return the request and its sub-processes."""
        found = [self._offline.instance(self._id).state] if self._id else []
        for each in found:
            found += (self._offline.instance(child).state for child in each.children)
        return found

    def _tasks(self) -> list[tuple[str, Task]]:
        """Return the unfinished tasks with their ids, the open ones first."""
        tasks = [
            (part_id(each.header.id, task.number), task) for each in self._states() for task in each.tasks.values()
        ]
        return sorted(tasks, key=lambda each: not each[1].open)

    def _incidents(self) -> list[str]:
        return sorted(token.incident.code for each in self._states() for token in each.tokens if token.incident)

    def _attempt(self, work: Callable[[], None], refused: str | None) -> None:
        expected = f"Expected: a refusal, {refused}" if refused else "Expected: that it is accepted"
        try:
            work()
        except ApiError as error:
            # A mistyped starter would otherwise pass for the refusal that was meant.
            if error.details.get("message_id") == "auth.act_as_unknown":
                raise Failed("Expected: one of the people in people.yaml", f"Happened: {error.message}") from None
            named = (error.code, error.details.get("message_id"), str(error.status))
            if not refused or not (refused in named or refused.casefold() in error.message.casefold()):
                raise Failed(expected, f"Happened: refused with {error.code}. {error.message}") from None
        else:
            if refused:
                raise Failed(expected, "Happened: it was accepted")
        self._offline.settle()

    def _start(self, start: Start) -> None:
        client = self._client.acting_as(start.starter) if start.starter else self._client
        self._id = client.instances.start(self._process, start.input, assignees=start.assignees).instance.id

    def _do(self, step: Step) -> None:
        if step.expect:
            self._expect(step.expect)
        elif step.advance:
            self._offline.advance(step.minutes * MINUTE)
        elif step.finish:
            self._finish()
        elif step.withdraw:
            self._client.acting_as(step.withdraw.by).instances.withdraw(self._id or "", reason=step.withdraw.comment)
        elif result := step.complete or step.fail:
            self._report(result, failed=step.fail is not None)
        elif step.action:
            self._act(*step.action)

    def _act(self, action: models.Action, act: Act) -> None:
        if action == "recall":
            votes = [(part_id(header.id, e.task), e) for header, e in self.history() if isinstance(e, TaskApproved)]
            ids = [
                each for each, vote in reversed(votes) if vote.assignee == act.by and act.step in (None, vote.node_id)
            ]
        else:
            ids = [each for each, task in self._tasks() if task.assignee == act.by and act.step in (None, task.node)]
        if not ids:
            waiting = _listed(self._waiting())
            raise NotFound(f"{act.by} has no task to {action}. Waiting: {waiting}", code="NO_TASK")
        details: Any = {key: value for key, value in act.stated().items() if key not in ("by", "step")}
        self._client.acting_as(act.by).tasks.act(ids[0], action, **details)

    def _lease(self, queue: str) -> models.Work | None:
        """Work of the earlier requests is passed over."""
        own = {each.header.id for each in self._states()}
        while (work := self._client.queues.lease(queue)) and work.instance_id not in own:
            pass
        return work

    def _report(self, result: Result, *, failed: bool) -> None:
        if (work := self._lease(result.queue)) is None:
            raise NotFound(f"No work is available in the queue {result.queue}", code="NO_WORK")
        if failed:
            self._client.queues.fail(work, result.message, retry=result.retry)
        else:
            self._client.queues.complete(work, result.output)

    def _finish(self) -> None:
        for _ in range(_MOST_MOVES):
            states, tasks = self._states(), self._tasks()
            if not states[0].running:
                return
            queues = (self._lease(token.work.queue) for each in states for token in each.tokens if token.work)
            if tasks and tasks[0][1].open:
                task_id, task = tasks[0]
                self._client.acting_as(task.assignee).tasks.approve(task_id, comment="Approved in a scenario")
            elif work := next(filter(None, queues), None):
                self._client.queues.complete(work, {})
            elif not self._incidents() and (due := self._offline.next_due()):
                self._offline.advance(due - self._offline.clock.now)
            else:
                return
            self._offline.settle()

    def _waiting(self) -> list[str]:
        return sorted({task.assignee for _, task in self._tasks() if task.open})

    def _asked(self) -> dict[str, list[str]]:
        asked = defaultdict(set)
        for event in self._offline.events(self._id or ""):
            if isinstance(event, TaskCreated):
                asked[event.node_id or ""].add(event.assignee)
        return {node: sorted(people) for node, people in asked.items()}

    def _expect(self, expected: Expectation) -> None:
        instance = self._offline.instance(self._id or "")
        facts: dict[str, Callable[[], Json]] = {
            "waiting": self._waiting,
            "status": lambda: instance.state.status,
            "data": lambda: {key: lookup(instance.data, key.split(".")) for key in expected.data or ()},
            "incidents": self._incidents,
            "asked": self._asked,
        }
        for key, stated in expected.stated().items():
            wanted = sorted(stated) if isinstance(stated, list) else stated
            if key == "asked":
                wanted = {node: sorted(people) for node, people in stated.items()}
            if (found := facts[key]()) != wanted:
                raise Failed(f"Expected: {key} {_listed(wanted)}", f"Happened: {key} {_listed(found)}")


def _listed(value: Json) -> str:
    if isinstance(value, list):
        return f"[{', '.join(value)}]"
    return value if isinstance(value, str) else exact.dumps(value).decode()
