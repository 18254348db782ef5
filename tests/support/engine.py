"""The pure engine, driven with no store."""

from decimal import Decimal

import msgspec

from signoff_core.engine import actions, lifecycle, timers
from signoff_core.engine.actions import returning
from signoff_core.engine.actions.command import Act
from signoff_core.engine.effects import FireTimer
from signoff_core.engine.history import Entry, replay
from signoff_core.engine.run import Run
from signoff_core.engine.state import Header, Instance, State
from signoff_core.model import exact
from signoff_core.model.calendars import PLAIN_WEEK, Calendar
from signoff_core.model.people import Department, User
from signoff_core.process.graph import Process
from tests.support import company
from tests.support.graphs import Graph, compiled

NOW = 1_800_000_000_000


class KnownFacts:
    def __init__(self, submitted=None):
        self.people = {user["id"]: msgspec.convert(user, User) for user in company.USERS}
        self.departments = {each["id"]: msgspec.convert(each, Department) for each in company.DEPARTMENTS}
        self.input = submitted
        self.calendar = lambda _: Calendar(PLAIN_WEEK)

    def update(self, user_id, **changes):
        self.people[user_id] = msgspec.structs.replace(self.people.get(user_id) or User(user_id, user_id), **changes)

    def users(self, ids):
        return {user_id: self.people[user_id] for user_id in ids if user_id in self.people}

    def members(self, kind, name):
        for user_id, user in sorted(self.people.items()):
            held = {"role": user.roles, "post": user.posts, "group": user.groups, "dept": [user.department]}
            if user.active and name in held[kind]:
                yield user_id

    def department(self, department_id):
        return self.departments.get(department_id)

    def subtrees(self, department_ids):
        found = list(department_ids)
        for above in found:
            found += [each.id for each in self.departments.values() if each.parent == above]
        return found

    def newest(self, state):
        return None

    def managers(self):
        return ["ceo"]

    def submitted(self):
        return self.input


def through_json(record, kind):
    return msgspec.json.Decoder(kind, float_hook=Decimal).decode(exact.dumps(record))


class Case:
    """One request. Its state goes through JSON between commands, and a refused command changes nothing."""

    def __init__(self, source, data=None, *, starter="stu", assignees=None, facts=None, frozen=None, **keys):
        source = source.specification(**keys) if isinstance(source, Graph) else source
        self.process = source if isinstance(source, Process) else compiled(source, frozen)
        self.facts = facts or KnownFacts()
        self.now, self.history, self.effects = NOW, [], []
        templated = bool(self.process.specification.settings.title_template)
        header = Header("0" * 32, "1" * 32, "test", "1", "Test", starter, templated_title=templated)
        run = lifecycle.admit(self.process, header, {} if data is None else data, self.now, self.facts)
        self.facts.input = run.instance.data
        lifecycle.start(run, assignees)
        self._keep(run)

    def run(self):
        return Run(self.process, Instance(through_json(self.state, State), self.data), self.now, self.facts)

    def command(self, apply):
        run = self.run()
        result = apply(run)
        self._keep(run)
        return result

    def act(self, actor, action, node=None, **arguments):
        number = arguments.pop("task", None) or self.task_of(actor, node).number
        self.command(lambda run: actions.act(run, Act(action, number, actor, **arguments)))
        return number

    def do(self, actor, action, **arguments):
        self.act(actor, action, **arguments)
        return self

    def recall(self, actor):
        """Their latest approval."""
        approvals = [event.task for event in self.events("task.approved") if event.assignee == actor]
        return self.do(actor, "recall", task=approvals[-1])

    def offered(self, user):
        return actions.offered(self.run(), self.task_of(user))

    def targets(self, user):
        return list(returning.targets(self.run(), self.task_of(user)))

    def approve(self, *actors, **arguments):
        for actor in actors:
            self.act(actor, "approve", **arguments)
        return self

    def reject(self, actor, **arguments):
        self.act(actor, "reject", **arguments)
        return self

    def pass_minutes(self, minutes):
        self.now += minutes * 60_000
        for timer in [effect for effect in self.effects if isinstance(effect, FireTimer)]:
            self.command(lambda run, timer=timer: timers.fire(run, timer))
        return self

    def task_of(self, user, node=None):
        tasks = [task for task in self.state.tasks.values() if task.assignee == user and node in (None, task.node)]
        assert tasks, f"{user} has no task; open: {self.open}"
        return max(tasks, key=lambda task: task.open)

    @property
    def status(self):
        return self.state.status

    @property
    def open(self):
        """`node:user` for each open task."""
        return sorted(f"{task.node}:{task.assignee}" for task in self.state.tasks.values() if task.open)

    @property
    def incidents(self):
        return [token.incident for token in self.state.tokens if token.incident]

    @property
    def codes(self):
        return [incident.code for incident in self.incidents]

    def events(self, kind):
        return [event for entry in self.history for event in entry.events if event.type == kind]

    def replayed(self):
        return replay(self.history, self.facts.input)

    def _keep(self, run):
        self.state, self.data = run.state, run.instance.data
        self.effects += run.effects()
        if run.events:
            self.history.append(through_json(run.entry(), Entry))
        if self.state.moving:
            self.command(timers.catch_up)
