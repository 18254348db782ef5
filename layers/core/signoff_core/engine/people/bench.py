"""The people of one visit, and the only place where a task is given to someone."""

from collections.abc import Iterable, Sequence
from typing import Any

from signoff_core.engine.events.tasks import TaskCreated
from signoff_core.engine.people.separation import Separation
from signoff_core.engine.run import Failure, Run
from signoff_core.engine.state import Seat, Task, Visit
from signoff_core.model import limits
from signoff_core.model.errors import InvalidArgument, PermissionDenied
from signoff_core.model.people import User
from signoff_core.process.nodes import Approval
from signoff_core.process.rules import Strategy


def active_users(run: Run, ids: Sequence[str]) -> list[User]:
    """People whom a caller names by hand."""
    users = run.facts.users(ids)
    for user_id in ids:
        if user_id not in users or not users[user_id].active:
            raise InvalidArgument(f"The user {user_id!r} is {'inactive' if user_id in users else 'unknown'}")
    if len(users) < len(ids):
        raise InvalidArgument("A user is named twice")
    return [users[user_id] for user_id in ids]


class Bench:
    def __init__(self, run: Run, visit: Visit) -> None:
        self.run = run
        self.visit = visit
        data = run.process.nodes[visit.node].data
        self.settings = data if isinstance(data, Approval) else Approval(self_approval="allow")
        self.separation = Separation(run, visit.node) if isinstance(data, Approval) else None
        holders = (task.assignee for task in run.state.tasks_at(visit.id) if task.kind != "loan")
        self.seated = {*holders, *(vote.user for vote in visit.votes), *visit.signers}

    def objection(self, user: User) -> str | None:
        return self.separation.objection(user) if self.separation else None

    def bars_as_starter(self, user_id: str) -> bool:
        if user_id != self.run.state.header.starter:
            return False
        if self.settings.self_approval == "exclude":
            asked_for = (*self.settings.rules, self.settings.fallback_rule, self.settings.escalate_to)
            return not any(rule and rule.strategy is Strategy.STARTER for rule in asked_for)
        return self.settings.self_approval == "leader"

    def admits(self, user: User) -> bool:
        free = user.active and user.id not in self.seated
        return free and not self.bars_as_starter(user.id) and not self.objection(user)

    def admitted(self, seats: Sequence[Seat]) -> list[Seat]:
        users = self.run.facts.users([seat.user for seat in seats])
        return [seat for seat in seats if seat.user in users and self.admits(users[seat.user])]

    def require_separation(self, user: User) -> None:
        if objection := self.objection(user):
            raise PermissionDenied(f"Separation of duties bars {user.id!r} from this step: {objection}")

    def require(self, ids: Sequence[str]) -> list[Seat]:
        """Refuse anyone named by hand who may not have a vote here."""
        for user in active_users(self.run, ids):
            self.require_separation(user)
            if self.bars_as_starter(user.id):
                raise PermissionDenied(f"{user.id!r} started this request, and this step excludes the starter")
            if user.id in self.seated:
                raise InvalidArgument(f"{user.id!r} already has a vote at this step")
        return [Seat(user_id, "") for user_id in ids]

    def seat(self, seats: Sequence[Seat], *, beside: Task | None = None, **details: Any) -> list[Task]:
        """Give each a task, or their deputy if they are away. `details` are fields of `TaskCreated`."""
        run = self.run
        if not details.get("replaces"):
            self.require_room(len(seats))
        self.seated.update(seat.user for seat in seats)
        users = run.facts.users([seat.user for seat in seats])
        made = []
        for seat in seats:
            holder = self._stand_in(users[seat.user]) if self.separation and seat.user in users else seat.user
            self.seated.add(holder)
            number = run.state.last_task + 1
            place = {"place": (*beside.place, number)} if beside else {}
            deputy_for = None if holder == seat.user else seat.user
            made.append(self._create(holder, rule=seat.rule, deputy_for=deputy_for, **place, **details))
        return made

    def lend(self, task: Task, user_id: str) -> None:
        """A borrower gets no vote, so anyone will do whom separation allows and who is not already a lender."""
        self.require_separation(active_users(self.run, [user_id])[0])
        if user_id in (each.assignee for each in lineage(self.run, task)):
            raise InvalidArgument(f"{user_id!r} is already waiting for this task")
        self.require_room(1)
        self._create(user_id, kind="loan", parent=task.number)

    def _create(self, assignee: str, **details: Any) -> Task:
        number, visit = self.run.state.last_task + 1, self.visit
        self.run.emit(TaskCreated(task=number, assignee=assignee, node_id=visit.node, visit=visit.id, **details))
        return self.run.state.tasks[number]

    def require_room(self, count: int) -> None:
        state = self.run.state
        if len(state.tasks) + count > limits.UNFINISHED_TASKS:
            raise Failure("TOO_MANY_TASKS", f"The request passes the limit of {limits.UNFINISHED_TASKS} tasks")
        if len(state.tasks_at(self.visit.id)) + len(self.visit.votes) + count > limits.ASSIGNEES_PER_VISIT:
            raise Failure("TOO_MANY_ASSIGNEES", f"The step passes the limit of {limits.ASSIGNEES_PER_VISIT} people")

    def _stand_in(self, user: User) -> str:
        """Follow out-of-office rules as far as the last deputy who may have the vote."""
        run, passed = self.run, {user.id}
        while True:
            deputies = (
                absence.deputy
                for absence in user.absences
                if absence.starts_at <= run.now < absence.ends_at
                and (not absence.definitions or run.state.header.definition_id in absence.definitions)
            )
            deputy = run.user(next(deputies, None))
            if deputy is None or deputy.id in passed or not self.admits(deputy):
                return user.id
            passed.add(deputy.id)
            user = deputy


def lineage(run: Run, task: Task) -> list[Task]:
    """The task, and each that waits for it, up to the one that holds the vote."""
    chain = [task]
    while chain[-1].parent:
        chain.append(run.state.tasks[chain[-1].parent])
    return chain


def dependants(run: Run, tasks: Iterable[Task]) -> list[Task]:
    """The signers and borrowers that the tasks wait for, however indirectly."""
    roots = {task.number for task in tasks}
    lent = [task for task in run.state.tasks.values() if task.parent]
    return [task for task in lent if any(each.number in roots for each in lineage(run, task)[1:])]
