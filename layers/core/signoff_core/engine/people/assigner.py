"""The people of one visit, and the only place where a task is given to someone."""

from collections.abc import Collection, Iterable, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from signoff_core.engine.events.tasks import EligibilityOverridden, TaskCreated
from signoff_core.engine.people.gate import BY_HAND, Gate, passed_on
from signoff_core.engine.run import Failure, Run
from signoff_core.engine.state import Task
from signoff_core.engine.visits import Candidate, Visit
from signoff_core.model import limits
from signoff_core.model.errors import InvalidArgument, PermissionDenied
from signoff_core.model.messages import msg
from signoff_core.model.people import User

_USER = attrgetter("user")


class Override(NamedTuple):
    """A manager's decision to give a vote to someone who is not eligible."""

    reason: str
    actor: str | None
    own_ids: Collection[str | None]
    """Who the manager is: the user they act as, and the owner of their token."""


def active_users(run: Run, ids: Sequence[str]) -> list[User]:
    """Return the people whom a caller names by hand, refusing any who is unknown, inactive or named twice."""
    users = run.facts.users(ids)
    for user_id in ids:
        if user_id not in users or not users[user_id].active:
            raise InvalidArgument(
                msg("directory.inactive_user" if user_id in users else "directory.unknown_user", user=user_id)
            )
    if len(users) < len(ids):
        raise InvalidArgument(msg("people.twice"))
    return [users[user_id] for user_id in ids]


class TaskAssigner:
    def __init__(self, run: Run, visit: Visit) -> None:
        self.run = run
        self.visit = visit
        self.gate = Gate(run, visit)
        self.settings = self.gate.settings
        self.taken = {
            task.assignee for task in run.state.tasks.values() if task.visit == visit.id and task.kind != "loan"
        }
        """Those who have a vote here already, or have signed."""
        self.taken.update(map(_USER, visit.votes), visit.signers)
        self.met_ineligible = False

    def admits(self, user: User, rule: str = BY_HAND) -> bool:
        """Return whether the user can be given a vote here now."""
        return user.id not in self.taken and not self.gate.objection(user, rule)

    def admitted(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        users = self.run.facts.users([each.user for each in candidates])
        return [each for each in candidates if each.user in users and self.admits(users[each.user], each.rule)]

    def require(self, ids: Sequence[str], override: Override | None = None, rule: str = BY_HAND) -> list[Candidate]:
        """Refuse anyone named by hand who may not have a vote here."""
        for user in active_users(self.run, ids):
            objection = self.gate.objection(user, rule)
            if objection and objection.reason == "ineligible" and override:
                self._override(user, override)
            elif objection:
                raise objection.error()
            if user.id in self.taken:
                raise InvalidArgument(msg("people.has_vote", user=user.id))
        return [Candidate(user_id, rule) for user_id in ids]

    def assign(self, candidates: Sequence[Candidate], *, beside: Task | None = None, **details: Any) -> None:
        """Give each a task, or their deputy if they are away. `details` are fields of `TaskCreated`."""
        run = self.run
        if not details.get("replaces"):
            self.require_room(len(candidates))
        self.taken.update(ids := list(map(_USER, candidates)))
        users = run.facts.users(ids)
        for each in candidates:
            holder = (
                self.stand_in(users[each.user], passed_on(each.rule))
                if self.gate.is_approval and each.user in users
                else each.user
            )
            self.taken.add(holder)
            place = {"place": (*beside.place, run.state.last_task + 1)} if beside else {}
            self._create(
                holder, rule=each.rule, deputy_for=None if holder == each.user else each.user, **place, **details
            )

    def succeed(self, closed: Task, candidate: Candidate) -> None:
        """Put someone in a closed task's place. An approval that was waiting for signers does not pass on."""
        self.assign([candidate], **_inherited(closed))

    def renew(self, closed: Task) -> None:
        """Give the holder of a closed task a new one in its place."""
        self._create(closed.assignee, rule=closed.rule, **_inherited(closed))

    def lend(self, task: Task, user_id: str) -> None:
        """A borrower gets no vote, so anyone will do whom separation allows and who is not already a lender."""
        if objection := self.gate.separation_objection(active_users(self.run, [user_id])[0]):
            raise objection.error()
        if user_id in (each.assignee for each in lineage(self.run, task)):
            raise InvalidArgument(msg("people.already_waiting", user=user_id))
        self.require_room(1)
        self._create(user_id, kind="loan", parent=task.number)

    def require_room(self, count: int) -> None:
        state = self.run.state
        if len(state.tasks) + count > limits.UNFINISHED_TASKS:
            raise Failure("TOO_MANY_TASKS", msg("people.too_many_tasks", most=limits.UNFINISHED_TASKS))
        if len(state.tasks_at(self.visit.id)) + len(self.visit.votes) + count > limits.ASSIGNEES_PER_VISIT:
            raise Failure("TOO_MANY_ASSIGNEES", msg("people.too_many", most=limits.ASSIGNEES_PER_VISIT))

    def _override(self, user: User, override: Override) -> None:
        if user.id in override.own_ids:
            message = msg("people.own_exception")
            raise PermissionDenied(message)
        visit, reason = self.visit, override.reason
        self.run.emit(
            EligibilityOverridden(actor=override.actor, node_id=visit.node, visit=visit.id, user=user.id, reason=reason)
        )

    def _create(self, assignee: str, **details: Any) -> None:
        number, visit = self.run.state.last_task + 1, self.visit
        self.run.emit(TaskCreated(task=number, assignee=assignee, node_id=visit.node, visit=visit.id, **details))

    def stand_in(self, user: User, rule: str) -> str:
        """Follow out-of-office rules as far as the last deputy who may have the vote."""
        run, passed = self.run, {user.id}
        while user.absences:
            deputies = (
                absence.deputy
                for absence in user.absences
                if absence.starts_at <= run.now < absence.ends_at
                and (not absence.definitions or run.state.header.definition_id in absence.definitions)
            )
            deputy = run.user(next(deputies, None))
            if deputy is None or deputy.id in passed or not self.admits(deputy, rule):
                break
            passed.add(deputy.id)
            user = deputy
        return user.id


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


def _inherited(closed: Task) -> dict[str, Any]:
    kept = ("open", "kind", "parent", "place", "added_by", "claimed")
    return {"replaces": closed.number, **{name: getattr(closed, name) for name in kept}}
