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
from signoff_core.model import exact
from signoff_core.model.exact import Json
from signoff_core.model.times import MINUTE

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

    def requests(self) -> list[models.Instance]:
        """Return the request and its sub-processes."""
        found = [self._client.instances.get(self._id)] if self._id else []
        for each in found:
            found += map(self._client.instances.get, each.children)
        return found

    def history(self) -> Iterator[tuple[models.Instance, models.HistoryEvent]]:
        return ((each, event) for each in self.requests() for event in self._client.instances.history(each.id))

    def reasons(self) -> Iterator[str]:
        """Yield why the request went where it did."""
        for request, event in self.history():
            at = event.node_id if request.id == self._id else f"{request.definition}/{event.node_id}"
            if event.type == "task.created":
                why = (
                    f"as the deputy of {event.deputy_for}"
                    if event.deputy_for
                    else f"by the rule {event.rule}"
                    if event.rule
                    else "by name"
                )
                yield f"{at}: {event.assignee} was asked {why}"
            elif event.type == "assignee.left_out":
                yield f"{at}: {event.user} was left out, {_WHY_LEFT_OUT[event.reason or '']}"
            elif event.type == "node.left" and event.edges:
                yield f"{at}: went on by {', '.join(event.edges)}"
            elif event.type == "table.matched":
                yield f"table {event.table}: row {', '.join(map(str, event.rows or ()))} matched"
            elif event.type in ("incident.opened", "instance.failed"):
                yield f"{at}: {event.code}. {event.message}"

    def _attempt(self, work: Callable[[], None], refused: str | None) -> None:
        expected = f"Expected: a refusal, {refused}" if refused else "Expected: that it is accepted"
        try:
            work()
        except ApiError as error:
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
            own = [e for _, e in self.history() if e.type == "task.approved" and e.assignee == act.by]
            ids = [each.task_id or "" for each in reversed(own) if act.step in (None, each.node_id)]
        else:
            tasks = [task for request in self.requests() for task in request.tasks if task.assignee == act.by]
            ids = [task.id for task in sorted(tasks, key=lambda task: task.state) if act.step in (None, task.node_id)]
        if not ids:
            waiting = _listed(self._waiting())
            raise NotFound(f"{act.by} has no task to {action}. Waiting: {waiting}", code="NO_TASK")
        details: Any = {key: value for key, value in act.stated().items() if key not in ("by", "step")}
        self._client.acting_as(act.by).tasks.act(ids[0], action, **details)

    def _lease(self, queue: str) -> models.Work | None:
        """Work of the earlier requests is passed over."""
        own = {each.id for each in self.requests()}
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
            requests = self.requests()
            if requests[0].status != "running":
                return
            queues = (self._lease(each.name) for each in self._client.queues.list())
            if task := next((task for each in requests for task in each.tasks if task.state == "open"), None):
                self._client.acting_as(task.assignee).tasks.approve(task.id, comment="Approved in a scenario")
            elif work := next(filter(None, queues), None):
                self._client.queues.complete(work, {})
            elif not any(each.incidents for each in requests) and (due := self._offline.next_due()):
                self._offline.advance(due - self._offline.clock.now)
            else:
                return
            self._offline.settle()

    def _waiting(self) -> list[str]:
        return sorted({task.assignee for each in self.requests() for task in each.tasks if task.state == "open"})

    def _asked(self) -> dict[str, list[str]]:
        asked = defaultdict(set)
        for request, event in self.history():
            if event.type == "task.created" and request.id == self._id:
                asked[event.node_id or ""].add(event.assignee or "")
        return {node: sorted(people) for node, people in asked.items()}

    def _expect(self, expected: Expectation) -> None:
        requests = self.requests()
        facts: dict[str, Callable[[], Json]] = {
            "waiting": self._waiting,
            "status": lambda: requests[0].status,
            "data": lambda: {key: lookup(requests[0].data, key.split(".")) for key in expected.data or ()},
            "incidents": lambda: sorted(incident.code for each in requests for incident in each.incidents),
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
